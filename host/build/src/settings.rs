//! Every compiler setting of a device build.

use std::path::Path;

use wavelibc_wire::target::{TargetId, Vendor};

/// The cargo profile of device builds. It is defined on the command line.
pub const PROFILE: &str = "wavelibc";

/// `alloc` is for kernels that bring an allocator. amdgcn has no libc to supply `memcmp`.
pub const STANDARD_LIBRARY: [&str; 2] = [
    "-Zbuild-std=core,alloc",
    "-Zbuild-std-features=compiler-builtins-mem",
];

pub const PROFILE_SETTINGS: &[&str] = &[
    "inherits='release'",
    "opt-level=3",
    "lto='fat'",
    "codegen-units=1",
    "panic='abort'",
    "debug=false",
    "strip='none'",
    "debug-assertions=false",
    "overflow-checks=false",
    "incremental=false",
    "build-override.opt-level=0",
    "build-override.codegen-units=16",
    "build-override.debug=false",
];

/// Flags for every crate, `core` included: each distinct list costs one build of `core`.
pub fn all_crates(gpu: TargetId) -> Vec<String> {
    vec![
        format!("-Ctarget-cpu={}", gpu.processor()),
        // A per-package profile overrides ours, but not these. Unoptimised, `core` does not
        // compile for amdgcn; stripped, a code object has no kernel that ROCr can find.
        "-Copt-level=3".into(),
        "-Cdebuginfo=0".into(),
        "-Cstrip=none".into(),
        // Compiles a library's functions only where they are used, which few of `core`'s are.
        "-Zhint-mostly-unused".into(),
        // LLVM otherwise fears that a trap calls back, so that any kernel which can panic might
        // recurse and gets a dynamic stack.
        "-Cllvm-args=--force-attribute=llvm.trap:nocallback".into(),
    ]
}

/// Flags for the kernel crate alone, where link-time optimisation generates all machine code.
pub fn kernel_crate(
    gpu: TargetId,
    debug_assertions: bool,
    code_object_version: Option<u32>,
) -> Vec<String> {
    let checks = if debug_assertions { "on" } else { "off" };
    let mut flags = vec![
        format!("-Cdebug-assertions={checks}"),
        format!("-Coverflow-checks={checks}"),
        // Two kernels with the same code would become one, and the other would lose its descriptor.
        "-Zmerge-functions=disabled".into(),
    ];
    flags.extend(target_id_modes(gpu));
    if let Some(version) = code_object_version {
        let option = format!("--amdhsa-code-object-version={version}");
        flags.extend([
            format!("-Cllvm-args={option}"),
            format!("-Clink-arg=--plugin-opt={option}"),
        ]);
    }
    flags.push(match gpu.vendor() {
        Vendor::Nvidia => "--emit=asm".into(),
        // A missing function would otherwise show only when a runtime refuses to load the code.
        _ => "-Clink-arg=--no-undefined".into(),
    });
    flags
}

/// Clang's flags for a C file.
pub fn c_file(gpu: TargetId) -> Vec<String> {
    let mut flags = vec![format!("--target={}", gpu.triple()), format!("-mcpu={gpu}")];
    // Unless freestanding, clang turns `printf` into a call to OpenCL's runtime.
    let fixed = [
        "-ffreestanding",
        "-nogpulib",
        "-nostdlibinc",
        "-O2",
        "-flto",
        "-c",
    ];
    flags.extend(fixed.map(String::from));
    flags
}

/// More flags for a kernel crate that is linked with C. The linker then compiles both as one
/// module, so that a call into the library needs no dynamic stack.
pub fn foreign_link(exports: &Path) -> Vec<String> {
    vec![
        "-Clinker-plugin-lto".into(),
        // A kernel's descriptor symbol does not exist until the linker has generated its code.
        "-Clink-arg=--undefined-version".into(),
        format!("-Clink-arg=--version-script={}", exports.display()),
    ]
}

/// rustc's version script hides all that Rust does not define, C's kernels too. This outranks it.
pub const FOREIGN_EXPORTS: &str = "{ global: [A-Za-z_]*; };\n";

/// PTX is the assembly of a static library, which needs no bitcode linker.
pub fn crate_type(gpu: TargetId) -> &'static str {
    match gpu.vendor() {
        Vendor::Nvidia => "staticlib",
        _ => "cdylib",
    }
}

/// Asks for the xnack and sramecc modes. LLVM 22 takes them as target features; later releases
/// take the module flags `amdgpu.xnack` and `amdgpu.sramecc`, and only this function will change.
fn target_id_modes(gpu: TargetId) -> Option<String> {
    let features: Vec<String> = gpu
        .features()
        .into_iter()
        .filter_map(|(name, mode)| Some(format!("{}{name}", mode.sign()?)))
        .collect();
    (!features.is_empty()).then(|| format!("-Ctarget-feature={}", features.join(",")))
}

/// Whether a warning is about the flags above rather than about the user's code.
pub fn is_own_warning(message: &str) -> bool {
    message.contains("-Ctarget-feature")
        && (message.contains("xnack") || message.contains("sramecc"))
}
