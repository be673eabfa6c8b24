//! Builds the peers, under `target/`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{output, root};

const RUST_PEER_MANIFEST: &str = r#"
package = { name = "peer", edition = "2024" }
lib = { crate-type = ["cdylib"], path = "lib.rs" }
dependencies.amdgpu-device-libs = "=0.2.0"
build-dependencies.amdgpu-device-libs-build = "=0.2.0"
profile.release.lto = true
workspace = {}
"#;

pub fn work_folder() -> Result<PathBuf> {
    let folder = root().join("target/bench");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The folder of AMD's device libraries.
fn bitcode() -> Result<PathBuf> {
    let folder = output(Command::new(root().join("tests/gpu/hip-sdk")).arg("--device-libs"))?;
    Ok(folder.trim_end().into())
}

/// Builds a file of `bench/peers` with these further flags.
pub fn hip(source: &str, gpu: &str, flags: &[&str]) -> Result<PathBuf> {
    let file = work_folder()?.join(format!("{source}-{gpu}{}.elf", flags.concat()));
    output(
        Command::new("clang-22")
            .args("-x hip -O3 --offload-device-only --no-gpu-bundle-output -nogpuinc".split(' '))
            .arg(format!("--offload-arch={gpu}"))
            .arg(format!("--rocm-device-lib-path={}", bitcode()?.display()))
            .args(flags)
            .arg(root().join("bench/peers").join(source))
            .arg("-o")
            .arg(&file),
    )?;
    Ok(file)
}

/// The reference call with `amdgpu-device-libs`.
pub fn rust(gpu: &str) -> Result<PathBuf> {
    let folder = work_folder()?.join(format!("device-libs-{gpu}"));
    fs::create_dir_all(&folder)?;
    for (name, text) in [
        ("Cargo.toml", RUST_PEER_MANIFEST),
        (
            "build.rs",
            "fn main() { amdgpu_device_libs_build::build() }",
        ),
        ("lib.rs", include_str!("../peers/device_libs.rs")),
    ] {
        // Writing the same text again would make cargo build again.
        if fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
            fs::write(folder.join(name), text)?;
        }
    }
    output(
        Command::new("cargo")
            .args("build --release --target amdgcn-amd-amdhsa -Zbuild-std=core,alloc --target-dir target".split(' '))
            .current_dir(&folder)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("HIP_DEVICE_LIB_PATH", bitcode()?)
            .env("RUSTFLAGS", format!("-Ctarget-cpu={gpu} -Clinker-plugin-lto")),
    )?;
    Ok(folder.join("target/amdgcn-amd-amdhsa/release/peer.elf"))
}
