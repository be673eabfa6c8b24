//! Every compiler setting of a device build.

use wavelibc_wire::target::{TargetId, Vendor};

/// The cargo profile of device builds. It is defined on the command line.
pub const PROFILE: &str = "wavelibc";

/// `alloc` is for kernels that bring an allocator. amdgcn has no libc to supply `memcmp`.
pub const STANDARD_LIBRARY: [&str; 2] = [
    "-Zbuild-std=core,alloc",
    "-Zbuild-std-features=compiler-builtins-mem",
];

/// What `core` and the builtins are compiled for. Bitcode that LLVM has not optimised is the same for all.
pub const ANY_AMD_PROCESSOR: &str = "generic-hsa";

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
pub fn all_crates(processor: &str) -> Vec<String> {
    let fixed = [
        // A per-package profile overrides ours, but not these. Unoptimised, `core` does not
        // compile for amdgcn.
        "-Copt-level=3",
        NO_DEBUG_INFO,
        // Compiles a library's functions only where they are used, which few of `core`'s are.
        "-Zhint-mostly-unused",
        // This pass copies calls, barriers among them (rust-lang/rust issue 137086).
        "-Zmir-enable-passes=-JumpThreading",
        // Bitcode that LLVM has not optimised: it would copy them too, until a rewrite forbids it.
        "-Clinker-plugin-lto",
        "-Cno-prepopulate-passes",
        // rustc gives `llvm.used` the wrong type on amdgcn, and this pass happens to mend it.
        "-Cpasses=globalopt",
    ];
    let processor = format!("-Ctarget-cpu={processor}");
    fixed
        .map(String::from)
        .into_iter()
        .chain([processor])
        .collect()
}

/// Tells the device library to export what the builtins need of it.
pub const WITH_BUILDER: &str = "--cfg=wavelibc_builder";

/// For the builtins' crate. The builder must see which of its functions call `malloc`, or use `errno`.
pub const KEEP_CALLS: &str = "-Zinline-mir=no";

/// Comes after [`all_crates`]. `core` does without: nearly all of it is compiled where it is used.
pub const LINE_TABLES: &str = "-Cdebuginfo=line-tables-only";
/// What all crates get unless that follows.
pub const NO_DEBUG_INFO: &str = "-Cdebuginfo=0";
/// For `rust-lld`.
pub const DROP_LINE_TABLES: &str = "--strip-debug";

/// Flags for the kernel crate alone.
pub fn kernel_crate(debug_assertions: bool) -> [String; 2] {
    let checks = if debug_assertions { "on" } else { "off" };
    [
        format!("-Cdebug-assertions={checks}"),
        format!("-Coverflow-checks={checks}"),
    ]
}

/// Clang's flags for every language.
pub const CLANG: &[&str] = &[
    // Otherwise clang turns `printf` into a call to OpenCL's runtime.
    "-fno-builtin",
    "-nogpulib",
    "-nostdlibinc",
    // Bitcode to be optimised later, so that each call still has its arguments' types.
    "-O2",
    "-emit-llvm",
    "-c",
    "-Xclang",
    "-disable-llvm-passes",
    "-gline-tables-only",
    // A request for no remarks gives calls their lines even after a `-g0` of the user's.
    "-Rpass=^$",
    // Outside OpenCL clang knows no vector conversions. The builder's own check does.
    "-Wno-format-invalid-specifier",
    "-Wno-format-extra-args",
    // Formats that differ from their arguments in name only, such as `%ld` for `long long`, are
    // no reason for `-Werror` to stop.
    "-Wno-error=format",
];

/// For a C file that declares a function of the libc in its own way. The first release allowed that
/// by declaring few.
pub const FIRST_HEADERS: [&str; 2] = ["-ffreestanding", "-DWAVELIBC_FIRST_HEADERS"];

/// Target features that every function gets.
pub fn target_features(gpu: TargetId) -> Vec<String> {
    let processor = gpu.processor().to_string();
    let number = |prefix| processor.strip_prefix(prefix)?.parse::<u32>().ok();
    let features = [
        // With registers of 16 bits, LLVM can lose a uniform value that is widened.
        (
            "-real-true16",
            processor.starts_with("gfx11") || processor.starts_with("gfx12"),
        ),
        // Below sm_75 the default version of PTX has no `activemask` and no `nanosleep`.
        ("+ptx63", number("sm_").is_some_and(|number| number < 75)),
    ];
    let needed = features.into_iter().filter(|&(_, needed)| needed);
    needed.map(|(feature, _)| feature.to_owned()).collect()
}

/// LLVM's options, for the optimiser and the code generator.
pub fn llvm(gpu: TargetId, code_object_version: Option<u32>, major: u32) -> Vec<String> {
    let mut flags = vec![format!("-mcpu={}", gpu.processor())];
    if gpu.vendor() == Vendor::Amd {
        flags.extend(amd_cures(major));
    }
    flags.extend(code_object_version.map(|n| format!("-amdhsa-code-object-version={n}")));
    flags
}

/// The options that work around faults of AMD's back end.
pub fn amd_cures(major: u32) -> Vec<String> {
    let mut flags = Vec::new();
    // LLVM otherwise fears that a trap calls back, so that any kernel which can panic might
    // recurse and gets a dynamic stack.
    flags.push("-force-attribute=llvm.trap:nocallback".into());
    // This pass drops the sign extension of a byte whose bits then serve as a float. Its own
    // switch also takes away the clean-up after it, but an LLVM that renames it will say so.
    flags.push(match major {
        22 => "-opt-disable=si-peephole-sdwa".into(),
        _ => "-amdgpu-sdwa-peephole=false".into(),
    });
    // With this, a lane that leaves a loop early can get a value from a later trip
    // (llvm-project pull request 203256).
    flags.push("-disable-adv-copy-opt".into());
    if major <= 22 {
        // A 24-bit product that is added to loses its masks (llvm-project pull request 198729).
        flags.push("-amdgpu-codegenprepare-mul24=false".into());
    }
    flags
}

/// `rust-lld`'s flags for an AMD code object.
pub const LLD_FOR_ELF: &[&str] = &[
    "-flavor",
    "gnu",
    "-shared",
    "--lto-O3",
    "--lto-CGO3",
    "--gc-sections",
    "--threads=1",
];

/// `rust-lld`'s flags for PTX. It stops before it makes a library for Windows.
pub const LLD_FOR_PTX: &[&str] = &[
    "-flavor",
    "link",
    "/dll",
    "/noentry",
    "/machine:x64",
    "/force:unresolved",
    "/opt:lldlto=3",
    "/opt:lldltocgo=3",
    "/threads:1",
];

/// The least that shows how LLVM treats a setting, in its assembly language.
pub fn empty_amd_kernel(gpu: TargetId) -> String {
    format!(
        "target triple = \"{}\"\ntarget datalayout = \"A5\"\n\
         define amdgpu_kernel void @empty() {{ ret void }}",
        gpu.triple()
    )
}
