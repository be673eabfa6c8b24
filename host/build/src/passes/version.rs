//! Gives all modules one code object version.
//!
//! Version 6 loads only from ROCm 6.2 on, and adds nothing but generic targets. So 5 is the default.
//! The two have the same bitcode, and clang's module flag can be changed to either.

use wavelibc_wire::target::{TargetId, Vendor};

use crate::link::input::Input;
use crate::llvm::Module;

const FLAG: &str = "amdhsa_code_object_version";

/// The lowest version that suits `gpu` and the machine code that is linked in. NVIDIA has none.
pub fn default(gpu: TargetId, objects: &[&Input]) -> Option<u32> {
    const EI_ABIVERSION: usize = 8;
    const ABI_OF_VERSION_6: u8 = 4;
    let is_6 = |object: &&Input| object.bytes.get(EI_ABIVERSION) == Some(&ABI_OF_VERSION_6);
    let needs_6 = gpu.is_generic() || objects.iter().any(is_6);
    (gpu.vendor() == Vendor::Amd).then_some(if needs_6 { 6 } else { 5 })
}

pub fn apply(module: &mut Module, version: Option<u32>) {
    if let (Some(version), Some(500 | 600)) = (version, module.flag(FLAG)) {
        module.replace_flag(FLAG, 100 * version);
    }
}
