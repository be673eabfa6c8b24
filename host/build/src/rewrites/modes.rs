//! Asks for the xnack and sramecc modes of a target ID.
//!
//! LLVM 22 takes them as target features. Later releases take the module flags `amdgpu.xnack` and
//! `amdgpu.sramecc` and refuse the features (llvm-project pull requests 204595 and 212792).

use wavelibc_wire::target::TargetId;

use super::target_features;
use crate::llvm::Module;

const NAMES: [&str; 2] = ["sramecc", "xnack"];

/// Such as `-xnack`, for each mode that `gpu` fixes.
pub fn as_features(gpu: TargetId) -> Vec<String> {
    (gpu.features().into_iter())
        .filter_map(|(name, mode)| Some(format!("{}{name}", mode.sign()?)))
        .collect()
}

/// Sets the module flags. An LLVM that does not know them ignores them.
pub fn set_flags(module: &Module, gpu: TargetId) {
    for (name, mode) in gpu.features() {
        let flag = format!("amdgpu.{name}");
        if let (Some(sign), None) = (mode.sign(), module.flag(&flag)) {
            module.add_flag(&flag, u32::from(sign == '+'));
        }
    }
}

/// The modes that a compiler fixed in either form, as the end of a target ID: `:xnack-`.
pub fn of(module: &Module) -> String {
    let features: Vec<String> = module.functions().flat_map(target_features::of).collect();
    let sign = |name: &str| match module.flag(&format!("amdgpu.{name}")) {
        Some(0) => Some('-'),
        Some(_) => Some('+'),
        None => (features.iter()).find_map(|feature| feature.strip_suffix(name)?.parse().ok()),
    };
    (NAMES.into_iter())
        .filter_map(|name| Some(format!(":{name}{}", sign(name)?)))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::llvm::Context;
    use crate::toolchain::Toolchain;

    /// No LLVM that reads the flags could be tried, so this looks at the module.
    #[test]
    fn the_flags_are_set_for_fixed_modes_only() {
        let toolchain = Toolchain::new(Path::new("."), None).unwrap();
        let context = Context::new(toolchain.llvm().unwrap().api);
        let flags = |gpu: &str| {
            let module = context.parse("empty", b"").unwrap();
            set_flags(&module, gpu.parse().unwrap());
            ["amdgpu.sramecc", "amdgpu.xnack"].map(|name| module.flag(name))
        };
        assert_eq!(flags("gfx942:sramecc+:xnack-"), [Some(1), Some(0)]);
        assert_eq!(flags("gfx942:xnack+"), [None, Some(1)]);
    }
}
