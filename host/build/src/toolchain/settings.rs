//! Every compiler setting of a device build.

use wavelibc_wire::target::{TargetId, Vendor};

use crate::passes::Cures;

/// The cargo profile of device builds. It is defined on the command line.
pub const PROFILE: &str = "wavelibc";

/// Has cargo build it. `alloc` is for kernels that bring an allocator.
pub fn standard_library(has_std: bool) -> [&'static str; 2] {
    let crates = if has_std {
        "-Zbuild-std=std,panic_abort"
    } else {
        "-Zbuild-std=core,alloc"
    };
    [crates, "-Zbuild-std-features="]
}

/// Flags for the crates that find `std`. The layer has the back end that the second one asks for.
pub const WITH_STD: [&str; 2] = ["--cfg=wavelibc_std", "--cfg=getrandom_backend=\"custom\""];

/// What `core` and the intrinsics are compiled for. Bitcode that LLVM has not optimised is the same for all.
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
        "-Cdebuginfo=0",
        // Compiles a library's functions only where they are used, which few of `core`'s are.
        "-Zhint-mostly-unused",
        // This pass copies calls, barriers among them (rust-lang/rust issue 137086).
        "-Zmir-enable-passes=-JumpThreading",
        // Bitcode that LLVM has not optimised: it would copy them too, until a rewrite forbids it.
        "-Clinker-plugin-lto",
        "-Cno-prepopulate-passes",
        // rustc gives `llvm.used` the wrong type on amdgcn, and this pass happens to mend it.
        "-Cpasses=globalopt",
        // Only their names tell the halves of a kernel's struct from two parameters.
        "-Zfewer-names=no",
    ];
    let processor = format!("-Ctarget-cpu={processor}");
    fixed
        .map(String::from)
        .into_iter()
        .chain([processor])
        .collect()
}

/// Without it, the device library stops the build.
pub const WITH_LINK_STEP: &str = "--cfg=wavelibc_link_step";

/// Comes after [`all_crates`]. `core` does without: nearly all of it is compiled where it is used.
pub const LINE_TABLES: &str = "-Cdebuginfo=line-tables-only";
/// For `rust-lld`.
pub const DROP_LINE_TABLES: &str = "--strip-debug";

/// Cargo's flags for `debug_assert!` and overflow checks in one package.
pub fn checks(package: &str, are_on: bool) -> Vec<String> {
    let keys = ["debug-assertions", "overflow-checks"]
        .into_iter()
        .filter(|_| are_on);
    Vec::from_iter(
        keys.map(|key| format!("--config=profile.{PROFILE}.package.'{package}'.{key}=true")),
    )
}

/// Cargo's flags that make a package's library empty on the GPU. Its build script lacks the `cfg`, and stays.
pub fn emptied(package: &str) -> [String; 2] {
    let flags = "['-Zcrate-attr=cfg(not(wavelibc_std))']";
    [
        "-Zprofile-rustflags".into(),
        format!("--config=profile.{PROFILE}.package.'{package}'.rustflags={flags}"),
    ]
}

/// Target features that every function gets, with the modes that the target ID fixes.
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
    let modes = (gpu.features().into_iter())
        .filter_map(|(name, mode)| Some(format!("{}{name}", mode.sign()?)));
    (needed.map(|(feature, _)| feature.to_owned()).chain(modes)).collect()
}

/// The optimiser's options for both vendors.
pub const OPTIMISER: &[&str] = &[
    // The back ends multiply these by 11, which brings them near a CPU's. With the defaults nearly
    // everything is inlined, into functions of megabytes.
    "-inline-threshold=25",
    "-inlinehint-threshold=50",
    // A lane has no vector unit, and the few packed instructions have been wrong too often.
    "-vectorize-slp=false",
    "-vectorize-loops=false",
];

/// A program with more instructions than this, before it is optimised, is a large one.
pub const LARGE_PROGRAM: usize = 100_000;
/// It nearly halves the code of such a program. Functions that ask to be inlined still are.
pub const FOR_LARGE_PROGRAMS: &str = "-inline-threshold=5";

const OPTIMISER_FOR_AMD: &[&str] = &[
    // No bonus for passing a pointer to the stack, as nearly every call of Rust's does.
    "-amdgpu-inline-arg-alloca-cost=0",
    // Otherwise whatever is called once is inlined, up to 1,100 blocks.
    "-amdgpu-inline-max-bb=300",
];

/// LLVM's options, for the optimiser and the code generator.
pub fn llvm(gpu: TargetId, code_object_version: Option<u32>, cures: &Cures) -> Vec<String> {
    let mut flags = vec![format!("-mcpu={}", gpu.processor())];
    flags.extend(OPTIMISER.iter().map(|&flag| flag.to_owned()));
    if gpu.vendor() == Vendor::Amd {
        flags.extend(OPTIMISER_FOR_AMD.iter().map(|&flag| flag.to_owned()));
    }
    flags.extend(cures.options(gpu.vendor()));
    flags.extend(code_object_version.map(|n| format!("-amdhsa-code-object-version={n}")));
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
