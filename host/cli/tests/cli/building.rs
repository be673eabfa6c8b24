//! The builder, on crates and in surroundings that work against it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, thread};

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::support::*;

const HOSTILE_PROFILES: &str = "
[profile.dev]
opt-level = 0
[profile.release]
opt-level = 0
lto = 'off'
strip = true
debug = true
panic = 'unwind'
codegen-units = 64
incremental = true
[profile.release.package.outside]
opt-level = 0
strip = true
";

const HOSTILE_CONFIG: &str = "
[build]
target = 'wasm32-unknown-unknown'
rustflags = ['-Copt-level=0']
rustc-wrapper = '/no/such/wrapper'
[target.amdgcn-amd-amdhsa]
rustflags = ['-Ctarget-cpu=gfx900']
[term]
color = 'always'
verbose = true
";

#[test]
fn a_hostile_crate_in_a_hostile_environment_runs() {
    let dir = outside_crate(&kernel_printing("still right"), HOSTILE_PROFILES);
    fs::create_dir(dir.path().join(".cargo")).unwrap();
    fs::write(dir.path().join(".cargo/config.toml"), HOSTILE_CONFIG).unwrap();
    let mut command = wavelibc("run . --backend emulator");
    command.current_dir(&dir).envs([
        ("RUSTFLAGS", "-Ctarget-cpu=native"),
        ("CARGO_ENCODED_RUSTFLAGS", "-Cstrip=symbols"),
        ("RUSTC_WORKSPACE_WRAPPER", "false"),
        ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
        ("CARGO_INCREMENTAL", "1"),
        ("RUSTC_BOOTSTRAP", "-1"),
    ]);
    assert_eq!(command.prints(), "still right\n");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn builds_at_once_get_their_own_code_and_stay_cached() {
    let source = "#[cfg(feature = \"a\")] ".to_owned()
        + &kernel_printing("a")
        + "#[cfg(not(feature = \"a\"))] "
        + &kernel_printing("plain");
    let first = outside_crate(&source, "[features]\na = []\n[lib]\nname = 'twin'");
    let namesake = outside_crate(&kernel_printing("namesake"), "[lib]\nname = 'twin'");
    let builds = [
        (Builder::new(&first), "gfx1100", "plain\n"),
        (Builder::new(&first), "gfx942:xnack+", "plain\n"),
        (Builder::new(&first).features(["a"]), "gfx1100", "a\n"),
        (Builder::new(&namesake), "gfx1100", "namesake\n"),
    ];
    let build_all = || {
        thread::scope(|scope| {
            let threads = builds.each_ref().map(|(builder, gpu, _)| {
                scope.spawn(move || builder.clone().gpu(gpu).build().unwrap())
            });
            threads.map(|thread| thread.join().unwrap())
        })
    };
    let check = |artifacts: [wavelibc_build::Artifact; 4]| {
        for (artifact, (_, gpu, format)) in artifacts.iter().zip(&builds) {
            let code = CodeObject::read(artifact.path()).unwrap();
            assert_eq!(
                (code.target().to_string(), code.bytes()),
                (gpu.to_string(), artifact.bytes())
            );
            let own = code
                .sites()
                .iter()
                .filter(|site| site.file() == "src/lib.rs");
            assert_eq!(
                own.map(|site| site.format()).collect::<Vec<_>>(),
                [format.as_bytes()]
            );
        }
    };
    check(build_all());

    let compiled = outputs_of("twin");
    assert!(compiled.len() >= 4);
    check(build_all());
    assert_eq!(outputs_of("twin"), compiled);
}

/// Each library that rustc has written for crates of this name, with its time.
fn outputs_of(name: &str) -> BTreeMap<PathBuf, SystemTime> {
    let target_dir = KERNELS.path().ancestors().nth(2).unwrap();
    let folder = "cargo/amdgcn-amd-amdhsa/amdgcn-amd-amdhsa/wavelibc/deps";
    let entries = fs::read_dir(target_dir.join(folder)).unwrap();
    (entries.map(Result::unwrap))
        .filter(|entry| entry.file_name().to_string_lossy().contains(name))
        .map(|entry| (entry.path(), entry.metadata().unwrap().modified().unwrap()))
        .collect()
}

#[test]
fn compiler_and_linker_errors_are_shown_as_they_are() {
    let wrong = outside_crate("use wavelibc as _;\npub fn f() -> u32 { \"text\" }", "");
    let finished = wavelibc("build . -o k.elf --gpu gfx1100")
        .current_dir(&wrong)
        .ends_with(2);
    assert_holds(
        &finished.stderr,
        &["error[E0308]: mismatched types\n", "--> src/lib.rs:4:21"],
    );
    assert!(!wrong.path().join("k.elf").exists());

    let source = "use wavelibc as _; unsafe extern \"C\" { safe fn absent(); }
        #[unsafe(no_mangle)] pub extern \"gpu-kernel\" fn k() { absent() }";
    let dir = outside_crate(source, "");
    for gpu in ["gfx1100", "sm_90"] {
        let error = Builder::new(&dir).gpu(gpu).build().unwrap_err();
        assert_holds(&error.to_string(), &["undefined symbol: absent"]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn build_flags_reach_the_kernel() {
    let run = |flags: &str| {
        wavelibc(&format!("run --backend emulator {flags}"))
            .arg(repository("kernels/command"))
            .prints()
    };
    assert_eq!(run("--kernel volume"), "quiet\n");
    assert_eq!(
        run("--kernel chosen_format --arg bool:true"),
        "odd 11 ok\n10 0.5 text 0\n"
    );
    let other = "--features loud --debug-assertions --code-object-version 6";
    assert_eq!(run(&format!("--kernel volume {other}")), "LOUD\n");
    assert_eq!(
        run(&format!("--kernel chosen_format --arg bool:false {other}")),
        "even 11 ok\n11 0.5 text 1\n"
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_code_object_version_is_the_lowest_that_will_do() {
    // EI_ABIVERSION is 3 for version 5, and 4 for version 6.
    let version = |builder: Builder| builder.build().unwrap().bytes()[8] + 2;
    let hello = || Builder::new(repository("examples/hello"));
    assert_eq!(version(hello()), 5);
    assert_eq!(version(hello().code_object_version(6)), 6);
    assert_eq!(version(hello().gpu("gfx11-generic")), 6);

    if !has_tools(
        "the_code_object_version_is_the_lowest_that_will_do",
        &["clang-22"],
    ) {
        return;
    }
    // Clang's own default is 6.
    let dir = folder(&[("c.c", b"__attribute__((amdgpu_kernel)) void c(void) {}")]);
    for flags in ["-emit-llvm -o c.bc", "-o c.o"] {
        let flags =
            format!("--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 -c c.c {flags}");
        std::process::Command::new("clang-22")
            .args(flags.split(' '))
            .current_dir(&dir)
            .prints();
    }
    let linking = |file| version(hello().link(dir.path().join(file)));
    assert_eq!(["c.c", "c.bc", "c.o"].map(linking), [5, 5, 6]);
}

fn with_dependency_printing(word: &str) -> tempfile::TempDir {
    let kernel = r#"#[unsafe(no_mangle)]
        pub extern "gpu-kernel" fn k() { wavelibc::printf!("first %d\n", 1); second::print() }"#;
    let dir = outside_crate(kernel, "second.path = 'second'");
    let library =
        format!(r#"#![no_std] pub fn print() {{ wavelibc::printf!("{word} %s\n", "x"); }}"#);
    let manifest = fs::read_to_string(dir.path().join("Cargo.toml")).unwrap();
    let manifest = manifest
        .replace("second.path = 'second'", "")
        .replace("outside", "second");
    fs::create_dir_all(dir.path().join("second/src")).unwrap();
    fs::write(dir.path().join("second/Cargo.toml"), manifest).unwrap();
    fs::write(dir.path().join("second/src/lib.rs"), library).unwrap();
    dir
}

#[test]
fn linked_crates_keep_their_own_formats_and_projects_their_own_dependencies() {
    // Both exist before either is built, so by the times of their files they look alike.
    for (dir, word) in ["red", "blue"].map(|word| (with_dependency_printing(word), word)) {
        let printed = wavelibc("run Cargo.toml --backend emulator")
            .current_dir(&dir)
            .prints();
        assert_eq!(printed, format!("first 1\n{word} x\n"));
    }
}

#[test]
fn first_mistakes_get_advice() {
    let dir = outside_crate("", "");
    let error = || Builder::new(&dir).build().unwrap_err().to_string();
    assert_holds(&error(), &["use wavelibc as _;"]);
}

const OWN_RUNTIME: &str = r#"
extern crate alloc;
use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering};

static mut HEAP: [u128; 256] = [0; 256];
static USED: AtomicUsize = AtomicUsize::new(0);

struct Bump;
#[global_allocator]
static BUMP: Bump = Bump;
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = USED.fetch_add(layout.size().next_multiple_of(16), Ordering::Relaxed);
        unsafe { (&raw mut HEAP).cast::<u8>().add(start) }
    }
    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    wavelibc::println!("own handler");
    wavelibc::exit(7)
}

#[unsafe(no_mangle)]
pub extern "C" fn puts(_: *const u8) -> i32 { 5 }

#[unsafe(no_mangle)]
pub extern "gpu-kernel" fn k(n: usize) {
    let squares: alloc::vec::Vec<usize> = (0..n).map(|i| i * i).collect();
    wavelibc::println!("{:?} {}", &squares[..], puts(core::ptr::null()));
    wavelibc::println!("{}", squares[9]);
}
"#;

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_crate_may_bring_its_own_allocator_panic_handler_and_libc() {
    let dir = outside_crate(OWN_RUNTIME, "wavelibc.default-features = false");
    let finished = wavelibc("run . --backend emulator --arg usize:4")
        .current_dir(&dir)
        .ends_with(7);
    assert_eq!(finished.stdout, "[0, 1, 4, 9] 5\nown handler\n");
}
