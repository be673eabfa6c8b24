//! How a program meets the libc: its own functions, its own declarations, and other kinds of file.

use std::fs;
use std::process::Command;

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use super::{Program, has_clang, run_c};
use crate::support::*;

#[test]
fn a_programs_own_functions_come_first() {
    if !has_clang("a_programs_own_functions_come_first") {
        return;
    }
    let source = r#"#include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static char arena[64];
        void *malloc(size_t size) { return arena + size; }
        double sin(double x) { return 7; }
        int main(void) { printf("%td %g %g", strdup("abc") - arena, sin(0), cos(0)); }"#;
    let (_dir, mut run) = run_c(source, "");
    assert_eq!(run.prints(), "4 7 1");
}

#[test]
fn a_strict_program_may_use_the_names_of_other_standards() {
    if !has_clang("a_strict_program_may_use_the_names_of_other_standards") {
        return;
    }
    let source = r#"#include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static int index = 1, getline = 2, round = 3, va_list = 4;
        int main(void) { printf("%g %d", 2 * atof("2.5"), index + getline + round + va_list); return 0; }"#;
    let (_dir, mut run) = run_c(source, "--c-flag -std=c89 --c-flag -pedantic-errors");
    assert_eq!(run.prints(), "5 10");
}

#[test]
fn a_program_is_compiled_once_in_its_own_dialect() {
    if !has_clang("a_program_is_compiled_once_in_its_own_dialect") {
        return;
    }
    let undeclared = r#"main() {
            char *text = memset(malloc(4), 'a', 4);
            printf("%.3s %g %d", text, pow(sqrt(text[0] - 88.0), 3.0), (int)strlen("four"));
            return 0;
        }"#;
    let (_dir, mut run) = run_c(undeclared, "--c-flag -std=gnu89 --c-flag -w");
    assert_eq!(run.prints(), "aaa 27 4");

    // Only a hosted `main` returns 0 at its end.
    let source = "#include <string.h>\nint index = 7; int main(int argc, char **argv) { if (argc > 1) return index; }";
    run_c(source, "--c-flag -std=c11").1.ends_with(0);
    assert_holds(&run_c(source, "").1.ends_with(2).stderr, &["'index'"]);
}

#[test]
fn mistakes_name_their_cause() {
    if !has_clang("mistakes_name_their_cause") {
        return;
    }
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) {
            int n;
            if (!fopen("k.c", "r")) perror("k.c");
            return sscanf("1", argv[1], &n) + (malloc(1 << 20) ? 10 : 20);
        }"#;
    let (dir, mut run) = run_c(source, "--heap 64KiB -- %y");
    let causes = [
        "--allow-read",
        "k.c: Permission denied",
        "bad scanf format \"%y\"",
        "1048576 bytes",
        "--heap",
    ];
    assert_holds(&run.ends_with(19).stderr, &causes);
    let again = |flags: &str| {
        let mut command = wavelibc(&format!("run k.c --backend emulator {flags}"));
        command.current_dir(&dir);
        command
    };
    assert_eq!(again("--allow-read . -- %d").ends_with(11).stderr, "");
    again("--allow-read absent").is_refused(&["absent"]);
    again("--heap 1").is_refused(&["a heap of 1 bytes"]);
    again("--env =x").is_refused(&["name of a variable"]);
    crate::support::run("ids")
        .args(["--", "word"])
        .is_refused(&["`main`", "--arg"]);
}

#[test]
fn a_fault_in_the_libc_names_the_programs_line() {
    if !has_clang("a_fault_in_the_libc_names_the_programs_line") {
        return;
    }
    let source =
        "#include <string.h>\nint main(int argc, char **argv) {\nreturn strlen(argv[argc]); }";
    let (_dir, mut run) = run_c(source, "");
    assert_holds(&run.ends_with(1).stderr, &[" at k.c:3:", "null pointer"]);
}

#[test]
fn constructors_run_once_before_any_kernel() {
    if !has_clang("constructors_run_once_before_any_kernel") {
        return;
    }
    let source = r#"#include <stdio.h>
        static volatile int value;
        __attribute__((constructor)) static void set(void) { value += 7; }
        __attribute__((amdgpu_kernel)) void k(void) { printf("%d", value); }"#;
    let (_dir, mut run) = run_c(source, "--block 2");
    assert_eq!(run.prints(), "77");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn machine_code_can_call_the_libc_but_has_no_errno() {
    if !has_clang("machine_code_can_call_the_libc_but_has_no_errno") {
        return;
    }
    let dir = outside_crate("use wavelibc as _;", "");
    let run = |expression: &str| {
        let source = format!(
            "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
             __attribute__((amdgpu_kernel)) void k(void) {{ printf(\"%d\", {expression}); }}"
        );
        fs::write(dir.path().join("k.c"), source).unwrap();
        Command::new("clang-22")
            .args("--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -nostdlibinc -fno-builtin -O2 -c k.c -isystem".split(' '))
            .arg(repository("host/build/c"))
            .current_dir(&dir)
            .prints();
        let mut command = wavelibc("run . --link k.o --backend emulator");
        command.current_dir(&dir);
        command
    };
    assert_eq!(run("atoi(strdup(\"42\")) + getc(stdin)").prints(), "41");
    assert_holds(&run("errno").ends_with(2).stderr, &["errno", "-flto"]);
}

#[test]
fn rust_has_thread_locals_a_main_and_its_own_allocator() {
    let source = r#"#![feature(thread_local)]
        extern crate alloc;
        use core::alloc::{GlobalAlloc, Layout};
        use wavelibc::libc::{aligned_alloc, free, sin};
        struct Own;
        unsafe impl GlobalAlloc for Own {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
                unsafe { COUNT += 1 };
                aligned_alloc(layout.align(), layout.size()).cast()
            }
            unsafe fn dealloc(&self, block: *mut u8, _: Layout) { unsafe { free(block.cast()) } }
        }
        #[global_allocator] static OWN: Own = Own;
        #[thread_local] static mut COUNT: u32 = 10;
        #[unsafe(export_name = "sin")] extern "C" fn own_sine(_: f64) -> f64 { 7.0 }
        #[unsafe(no_mangle)] extern "C" fn main() -> i32 {
            let id = wavelibc::gpu::thread_id().x;
            (0..id).for_each(|_| drop(core::hint::black_box(alloc::boxed::Box::new(id))));
            wavelibc::println!("{} {}", unsafe { COUNT }, sin(0.0));
            id as i32 / 2 * 9
        }"#;
    let dir = outside_crate(source, "");
    let finished = wavelibc("run . --backend emulator --block 3 --sort")
        .current_dir(&dir)
        .ends_with(9);
    assert_eq!(finished.stdout, "10 0\n11 0\n12 0\n");
    let ptx = Builder::new(&dir).gpu("sm_90").build().unwrap();
    assert!(CodeObject::parse(ptx.bytes()).unwrap().is_program());
}

#[test]
fn a_program_is_one_threads_life() {
    if has_clang("a_program_is_one_threads_life") {
        let program = Program::build("lifetime.c", "gfx1100", &[]);
        program.assert_agrees(&[], &[]);
        program.assert_agrees(&["exit"], &[]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn large_locals_work_in_a_program() {
    if !has_clang("large_locals_work_in_a_program") {
        return;
    }
    for processor in processors() {
        let program = Program::build("large_locals.c", processor, &[]);
        let run = |flags: &str| {
            program.on_gpu(wavelibc(&format!("run --backend emulator {flags}")), &["1"])
        };
        let expected = program.on_cpu(&["1"]).prints();
        assert_eq!(run("--heap 4M").prints(), expected, "{processor}");
        assert_eq!(
            run("--block 3 --heap 12M --sort").prints(),
            expected.repeat(3)
        );
        assert_holds(
            &run("--heap 1M").ends_with(1).stderr,
            &["--heap", "stack overflow"],
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_kernel_that_builds_can_be_launched() {
    if !has_clang("a_kernel_that_builds_can_be_launched") {
        return;
    }
    let source = r#"#include <stdio.h>
        __attribute__((amdgpu_kernel)) void k(int n) {
            volatile char one[SIZE], other[SIZE];
            one[n] = other[n] = 7, printf("%d", one[n] + other[n]);
        }"#;
    let run = |size: u32| {
        run_c(
            source,
            &format!("--gpu gfx1201 --arg i32:199999 --c-flag=-DSIZE={size}"),
        )
    };
    assert_eq!(run(1 << 20).1.prints(), "14");
    assert_holds(
        &run(200_000).1.ends_with(2).stderr,
        &["could not build", "`k` needs a stack"],
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn every_spelling_of_cpp_works_and_static_objects_end_with_a_kernel() {
    if !has_clang("every_spelling_of_cpp_works_and_static_objects_end_with_a_kernel") {
        return;
    }
    let source = br#"#include <stdio.h>
        static struct Log { ~Log() { puts("closed"); } } log;
        extern "C" __attribute__((amdgpu_kernel)) void k() { puts("used"); }"#;
    let dir = folder(&["k.C", "k.CPP", "k.c++", "k.f90"].map(|name| (name, &source[..])));
    let run = |words: &str| {
        let mut command = wavelibc(words);
        command.current_dir(&dir);
        command
    };
    for name in ["k.C", "k.CPP", "k.c++"] {
        assert_eq!(
            run(&format!("run {name} --backend emulator")).prints(),
            "used\nclosed\n"
        );
    }
    for words in [
        "run k.f90",
        "build k.f90 -o k.elf",
        "build k.C --link k.f90 -o k.elf --gpu gfx1100",
    ] {
        run(words).is_refused(&["k.f90", ".c .cc", ".c++", ".hip .cl"]);
    }
}
