//! Tells the crate whether it is built for a GPU, and what that GPU needs.

use std::env;

/// LLVM 22.1 can drop the wait after the L2 write-back on these (llvm-project pull request 178316).
const BROKEN_RELEASE_FENCE: [&str; 4] = ["gfx90a", "gfx942", "gfx950", "gfx9-4-generic"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rustc-check-cfg=cfg(gpu, gfx9, llvm_rpc, broken_release_fence, wavelibc_link_step, wavelibc_std)"
    );
    let arch = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    if arch == "amdgpu" || arch == "nvptx64" {
        println!("cargo::rustc-cfg=gpu");
        let has_feature = |name| env::var_os(format!("CARGO_FEATURE_{name}")).is_some();
        if has_feature("LLVM_RPC") && !has_feature("NO_PRINT") {
            println!("cargo::rustc-cfg=llvm_rpc");
        }
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let processor = flags
        .rsplit('\x1f')
        .find_map(|flag| Some(flag.split_once("target-cpu=")?.1));
    if processor.is_some_and(|name| name.starts_with("gfx9")) {
        println!("cargo::rustc-cfg=gfx9");
    }
    // The extra wait is harmless, so an unknown processor gets it too.
    if arch == "amdgpu" && processor.is_none_or(|name| BROKEN_RELEASE_FENCE.contains(&name)) {
        println!("cargo::rustc-cfg=broken_release_fence");
    }
}
