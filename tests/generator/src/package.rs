//! Writes kernels out as a crate for the GPU and a program for the CPU.

use std::fs;
use std::path::Path;

use crate::{BLOCKS, Error, Kernel, THREADS};

/// The root of the CPU's program. Cargo does not look at it.
pub(crate) const CPU_ROOT: &str = "src/on_cpu.rs";

/// The same versions as the other kernel crates have, so that their builds are shared.
const LOCK: &str = include_str!("../../../examples/hello/Cargo.lock");
const DEVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../device");

/// Writes a kernel crate with a module for each kernel into `folder`.
///
/// Its `src/on_cpu.rs` is a program for plain `rustc` that launches the same modules, and shows
/// their arguments.
pub fn write_crate(folder: &Path, kernels: &[Kernel]) -> Result<(), Error> {
    let sources = folder.join("src");
    fs::create_dir_all(&sources).map_err(Error::io(&sources))?;
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        fs::write(&path, text).map_err(Error::io(&path))
    };
    write("Cargo.toml", &manifest())?;
    write("Cargo.lock", LOCK)?;
    write("src/both.rs", include_str!("../support/both.rs"))?;
    write("src/gpu.rs", include_str!("../support/gpu.rs"))?;
    write("src/cpu.rs", include_str!("../support/cpu.rs"))?;
    write("src/lib.rs", &gpu_root(kernels))?;
    write(CPU_ROOT, &cpu_root(kernels))?;
    kernels
        .iter()
        .try_for_each(|kernel| write(&format!("src/{}.rs", kernel.name()), &kernel.source))
}

fn manifest() -> String {
    format!(
        "[package]\nname = \"generated\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\nwavelibc.path = {DEVICE:?}\n\n[workspace]\n"
    )
}

fn gpu_root(kernels: &[Kernel]) -> String {
    "#![no_std]\n#![feature(abi_gpu_kernel)]\n".to_owned() + &modules("gpu.rs", kernels)
}

fn cpu_root(kernels: &[Kernel]) -> String {
    let launch = |kernel: &Kernel| {
        let name = kernel.name();
        let arguments: String = (kernel.arguments.iter())
            .map(|value| format!(", {value}"))
            .collect();
        format!("    side::launch(|shared| {name}::{name}(shared{arguments}));\n")
    };
    let launches: String = kernels.iter().map(launch).collect();
    format!(
        "{}\nfn main() {{\n{launches}}}\n",
        modules("cpu.rs", kernels)
    )
}

fn modules(side: &str, kernels: &[Kernel]) -> String {
    let kernels: String = kernels
        .iter()
        .map(|kernel| format!("mod {};\n", kernel.name()))
        .collect();
    format!(
        "#![allow(warnings)]\n\n\
         const BLOCKS: u32 = {BLOCKS};\nconst THREADS: u32 = {THREADS};\n\n\
         #[macro_use]\nmod both;\n#[macro_use]\n#[path = {side:?}]\nmod side;\n\n{kernels}"
    )
}
