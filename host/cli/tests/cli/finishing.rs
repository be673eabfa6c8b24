//! What the builder does with the whole program: what it leaves out, takes in and refuses.

use std::fs;
use std::process::Command;

use object::{Object, ObjectSection};
use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::support::*;

fn parsed(builder: Builder) -> CodeObject {
    CodeObject::parse(builder.build().unwrap().bytes()).unwrap()
}

#[test]
fn a_file_holds_only_what_its_kernels_call() {
    let dir = folder(&[]);
    let mut build = wavelibc("build --gpu gfx1100 -o hello.elf");
    (build.arg(repository("examples/hello")).current_dir(&dir)).prints();
    let code = CodeObject::read(dir.path().join("hello.elf")).unwrap();
    assert!(code.bytes().len() < 16_000, "{}", code.bytes().len());
    assert!(!code.bytes().windows(7).any(|bytes| bytes == b"fprintf"));
}

/// The instructions, and the constants with the kernels' descriptors. Also whether there are line tables.
fn machine_code(builder: Builder) -> ([(u64, Vec<u8>); 2], bool) {
    let built = builder.build().unwrap();
    let file = object::File::parse(built.bytes()).unwrap();
    let sections = [".text", ".rodata"].map(|name| {
        let section = file.section_by_name(name).unwrap();
        (section.address(), section.data().unwrap().to_vec())
    });
    (sections, file.section_by_name(".debug_line").is_some())
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn line_tables_do_not_change_the_machine_code() {
    let has_clang = has_tools("line_tables_do_not_change_the_machine_code", &["clang-22"]);
    for (gpu, c_file) in [("gfx1100", "spill.c"), ("gfx942", "print.c")] {
        let mut builder = kernels().gpu(gpu).features(["faults"]);
        if has_clang {
            builder = builder
                .c_flag("-DFACTOR=2")
                .link(repository("host/cli/tests/c").join(c_file));
        }
        let (with, has_lines) = machine_code(builder.clone());
        assert!(has_lines && with[0].1.len() > 20_000);
        let never_made = builder.clone().rustc_flag("-Cdebuginfo=0").c_flag("-g0");
        for without in [builder.line_tables(false), never_made] {
            assert!(machine_code(without) == (with.clone(), false), "{gpu}");
        }
    }
    let ptx = |on| kernels().gpu("sm_90").line_tables(on).build().unwrap();
    let with = ptx(true);
    assert!(with.bytes() == ptx(false).bytes());
    assert!(!String::from_utf8_lossy(with.bytes()).contains(".loc\t"));
}

/// Each call passes a pointer to the stack, which tempts LLVM to inline kilobytes of the library.
#[test]
fn calls_share_one_copy_of_the_library() {
    let calls = "wavelibc::putchar(c); wavelibc::fflush(wavelibc::stdout());".repeat(10);
    let source =
        format!(r#"#[unsafe(no_mangle)] pub extern "gpu-kernel" fn k(c: i32) {{ {calls} }}"#);
    let dir = outside_crate(&source, "");
    let code = parsed(Builder::new(&dir));
    let elf = object::File::parse(code.bytes()).unwrap();
    let size = object::ObjectSymbol::size(&elf.symbol_by_name("k").unwrap());
    assert!(size < 20 * 250, "{size}");
}

fn services(code: &CodeObject, kernel: &str) -> Vec<&'static str> {
    let hidden = format!("{:?}", code.kernel(Some(kernel)).unwrap().hidden_args);
    let all = [
        "hostcall",
        "heap",
        "multigrid",
        "default_queue",
        "completion",
    ];
    all.into_iter()
        .filter(|name| hidden.contains(name))
        .collect()
}

#[test]
fn a_call_through_a_pointer_asks_the_runtime_for_nothing() {
    let source = r#"#[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() {
        core::hint::black_box::<fn()>(|| wavelibc::println!("called"))() }"#;
    let dir = outside_crate(source, "");
    let code = parsed(Builder::new(&dir));
    assert!(code.kernel(None).unwrap().dynamic_stack);
    assert_eq!(services(&code, "k"), [""; 0]);

    if !has_tools(
        "a_call_through_a_pointer_asks_the_runtime_for_nothing",
        &["clang-22"],
    ) {
        return;
    }
    // The hostcall buffer's address is the hidden argument at byte 80.
    let reader = "long hostcall(void) { return ((__attribute__((address_space(4))) long *)
            __builtin_amdgcn_implicitarg_ptr())[10]; }
        long (*volatile pointer)(void) = hostcall;
        __attribute__((amdgpu_kernel)) void c(long *out) {
            *out = pointer() + __builtin_amdgcn_workgroup_size_x(); }";
    fs::write(dir.path().join("c.c"), reader).unwrap();
    let code = parsed(Builder::new(&dir).link(dir.path().join("c.c")));
    assert_eq!(services(&code, "c"), ["hostcall"]);
}

/// The lines after "could not build".
fn refusal(builder: Builder) -> Vec<String> {
    let error = builder.build().unwrap_err().to_string();
    error.lines().skip(1).map(String::from).collect()
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn what_cannot_be_compiled_is_one_line_that_names_the_function() {
    let cases = [
        (
            "#[cold] fn culprit(x: f64) -> f64 { (x as f128 * 0.1) as f64 }",
            "128-bit floats",
        ),
        // An instruction that gfx1100 lacks, and that NVIDIA's back end does not know.
        (
            r#"unsafe extern "C" { #[link_name = "llvm.amdgcn.cvt.f32.fp8"]
                safe fn from_fp8(bits: u32, byte: u32) -> f32; }
               #[cold] fn culprit(x: f64) -> f64 { from_fp8(x as u32, 0).into() }"#,
            "LLVM cannot compile",
        ),
    ];
    for (item, cause) in cases {
        let dir = outside_crate("", "");
        let source = format!(
            "#![no_std]\n#![feature(abi_gpu_kernel, f128, link_llvm_intrinsics)]\n\
             {item}\n#[unsafe(no_mangle)] pub extern \"gpu-kernel\" fn k(x: f64) {{\
             wavelibc::println!(\"{{}}\", core::hint::black_box::<fn(_) -> _>(culprit)(x)) }}"
        );
        fs::write(dir.path().join("src/lib.rs"), source).unwrap();
        for gpu in ["gfx1100", "sm_90"] {
            let [line] = &refusal(Builder::new(&dir).gpu(gpu))[..] else {
                panic!("{:?}", refusal(Builder::new(&dir).gpu(gpu)));
            };
            assert_holds(line, &["`outside::culprit`", cause]);
            assert!(line.len() < 200, "{line}");
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn flags_reach_rustc_and_llvm() {
    let source = r#"#[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() {
        wavelibc::println!("{} {}", size_of::<Mixed>(), cfg!(flagged)) }
        struct Mixed(u8);"#;
    let dir = outside_crate(source, "");
    let run = |flags: &[&str]| {
        let mut command = wavelibc("run . --backend emulator --quiet");
        command.args(flags).current_dir(&dir);
        command
    };
    assert_eq!(run(&[]).prints(), "1 false\n");
    assert_eq!(run(&["--rustc-flag", "--cfg flagged"]).prints(), "1 true\n");

    let wave_size = |builder: Builder| parsed(builder).kernel(None).unwrap().wave_size;
    let wide = "-mattr=-wavefrontsize32,+wavefrontsize64";
    assert_eq!(wave_size(Builder::new(&dir)), 32);
    assert_eq!(wave_size(Builder::new(&dir).llvm_flag(wide)), 64);
    assert_eq!(
        wave_size(Builder::new(&dir).rustc_flag(format!("-Cllvm-args={wide}"))),
        64
    );

    let refused = run(&["--llvm-flag", "-no-such-option"]).ends_with(2);
    assert_holds(
        &refused.stderr,
        &["Unknown command line argument '-no-such-option'"],
    );
}

#[test]
fn archives_and_what_a_build_script_links_are_taken_in() {
    let test = "archives_and_what_a_build_script_links_are_taken_in";
    if !has_tools(test, &["clang-22", "llvm-ar-22"]) {
        return;
    }
    let source = r#"unsafe extern "C" {
            safe fn given() -> f64; safe fn bundled() -> f64; safe fn named() -> f64;
            safe fn machine(text: *const u8) -> f64;
        }
        #[unsafe(no_mangle)] pub extern "gpu-kernel" fn k() {
            wavelibc::println!("{} {} {} {}", given(), bundled(), named(), machine(b"four\0".as_ptr()))
        }"#;
    let dir = outside_crate(source, "");
    let script = r#"fn main() {
        let dir = std::env::var("CARGO_MANIFEST_DIR").unwrap();
        println!("cargo::rustc-link-search=native={dir}\ncargo::rustc-link-arg={dir}/given.o");
        println!("cargo::rustc-link-lib=static=bundled\ncargo::rustc-link-lib=named");
    }"#;
    fs::write(dir.path().join("build.rs"), script).unwrap();
    let commands = r#"
        c() { echo "$2" | clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 $3 -c -xc - -o $1.o; }
        c given 'volatile double x = 8; double given(void) { return __builtin_log2(x); }' -flto
        c bundled 'double bundled(void) { return 1; }' -flto
        c unused 'double given(void) { return -1; }' -flto
        c named 'double named(void) { return 2; }' -flto
        c machine 'unsigned long strlen(const char *); double machine(char *s) { return strlen(s); }'
        llvm-ar-22 rc libbundled.a bundled.o unused.o
        llvm-ar-22 rc libnamed.a named.o"#;
    Command::new("sh")
        .args(["-ec", commands])
        .current_dir(&dir)
        .prints();
    let printed = wavelibc("run . --backend emulator --link machine.o")
        .current_dir(&dir)
        .prints();
    assert_eq!(printed, "3 1 2 4\n");
}

#[test]
fn a_register_spilled_on_one_trip_of_a_loop_is_there_on_the_next() {
    let test = "a_register_spilled_on_one_trip_of_a_loop_is_there_on_the_next";
    if !has_tools(test, &["clang-22"]) {
        return;
    }
    let dir = folder(&[]);
    // The builder reads a listing of LLVM's, which a user's request for another must not disturb.
    let other_listing =
        "--llvm-flag=-print-changed=diff-quiet --llvm-flag=-filter-print-funcs=none";
    for flags in ["", other_listing] {
        let finished = wavelibc(&format!(
            "run --backend emulator --arg out:4:sum.bin {flags}"
        ))
        .arg(repository("host/cli/tests/c/spill.c"))
        .current_dir(&dir)
        .ends_with(0);
        let (trips, values) = (3u32, 32);
        assert_eq!(
            fs::read(dir.path().join("sum.bin")).unwrap(),
            (trips * values * (1 + 1000)).to_le_bytes()
        );
        assert_holds(&finished.stderr, &["spilled to memory", "`carry`"]);
        assert!(!finished.stderr.contains("Machine code"), "{finished:?}");
    }
}

#[test]
fn the_search_for_lost_spills_leaves_a_users_listing_whole() {
    let test = "the_search_for_lost_spills_leaves_a_users_listing_whole";
    if !has_tools(test, &["clang-22"]) {
        return;
    }
    let source = "#include <gpuintrin.h>\n\
        __gpu_kernel void straight(int *out) { *out = 1; }\n\
        __gpu_kernel void looping(volatile int *flag) { while (*flag) {} }\n";
    let dir = folder(&[("two.c", source.as_bytes())]);
    let finished = wavelibc("build two.c --gpu gfx1100 -o two.elf")
        .arg("--llvm-flag=-print-after=si-lower-sgpr-spills")
        .current_dir(&dir)
        .ends_with(0);
    assert_holds(
        &finished.stderr,
        &["code for function straight:", "code for function looping:"],
    );
}
