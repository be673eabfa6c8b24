//! Kernels compiled by clang.

use std::fs;
use std::process::Command;

use wavelibc_host::CodeObject;

use crate::support::*;

fn print_c(arguments: &str) -> Command {
    let mut command = wavelibc(&format!(
        "{arguments} print.c --c-flag -DFACTOR=100 --quiet"
    ));
    command.current_dir(repository("host/cli/tests/c"));
    command
}

#[test]
fn scalars_strings_and_vectors() {
    if !has_tools("scalars_strings_and_vectors", &["clang-22"]) {
        return;
    }
    let first = "7 1099511627776 0.125 z|constant|abc   |\n";
    for gpu in ["gfx1100", "gfx942:xnack-"] {
        let finished = print_c(&format!(
            "run --backend emulator --gpu {gpu} --arg i32:7 --arg str:abc"
        ))
        .ends_with(0);
        assert_eq!(
            finished.stdout,
            format!("{first}1.0,2.5,-3.0,7.0 -1,700\nLds:abc Ld\n")
        );
        assert_eq!(finished.stderr, format!("{} from thread 0\n", first.len()));
    }
    let failed = print_c("run --backend emulator --arg i32:13 --arg str:abc").ends_with(1);
    assert_holds(
        &failed.stderr,
        &[
            "n != 13",
            &format!("print.c:{}", line_of("host/cli/tests/c/print.c", "assert(")),
        ],
    );

    let dir = folder(&[]);
    print_c("build --gpu gfx1100")
        .arg("-o")
        .arg(dir.path().join("k.elf"))
        .prints();
    let code = CodeObject::read(dir.path().join("k.elf")).unwrap();
    let kernel = code.kernel(None).unwrap();
    assert!(!kernel.dynamic_stack && kernel.lds >= 16, "{kernel:?}");
    assert!(
        !format!("{:?}", kernel.hidden_args).contains("hostcall"),
        "{kernel:?}"
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn changes_and_mistakes_are_noticed() {
    if !has_tools("changes_and_mistakes_are_noticed", &["clang-22"]) {
        return;
    }
    let source = b"#include \"word.h\"\nint printf(const char *, ...);\n\
        __attribute__((amdgpu_kernel)) void k(void) { printf(WORD); }";
    let dir = folder(&[("k.c", source)]);
    let run = |header: &str| {
        fs::write(dir.path().join("word.h"), header).unwrap();
        let mut command = wavelibc("run k.c --backend emulator");
        command.current_dir(&dir);
        command
    };
    assert_eq!(run("#define WORD \"one\"").prints(), "one");
    assert_eq!(run("#define WORD \"two\"").prints(), "two");
    assert_holds(
        &run("").ends_with(2).stderr,
        &["k.c:3:", "undeclared identifier 'WORD'"],
    );
    run("")
        .env("WAVELIBC_CLANG", "no-such-clang")
        .is_refused(&["no-such-clang", "clang 22"]);
    wavelibc("build k.c --gpu sm_90 -o k.ptx")
        .current_dir(&dir)
        .is_refused(&["AMD GPUs only"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn linked_objects_must_agree_on_the_target() {
    if !has_tools("linked_objects_must_agree_on_the_target", &["clang-22"]) {
        return;
    }
    let dir = outside_crate(&kernel_printing("rust"), "");
    fs::write(
        dir.path().join("c.c"),
        "__attribute__((amdgpu_kernel)) void c(int *p) { *p = 1; }",
    )
    .unwrap();
    let link = |object: &str, gpu: &str| {
        let flags = format!("--target=amdgcn-amd-amdhsa -nogpulib -c c.c -o c.o -mcpu={object}");
        Command::new("clang-22")
            .args(flags.split(' '))
            .current_dir(&dir)
            .prints();
        let mut command = wavelibc(&format!("build . -q --link c.o --gpu {gpu} -o k.elf"));
        command.current_dir(&dir);
        command
    };
    for kind in ["", " -flto"] {
        let on = format!("gfx942:xnack+{kind}");
        link(&on, "gfx942:xnack-")
            .is_refused(&["c.o is for gfx942:xnack+", "`outside` is for gfx942:xnack-"]);
        // The linker is content with this one, and only the ELF flags show it.
        assert_holds(
            &link(&on, "gfx942").ends_with(2).stderr,
            &["asked for gfx942 ", "gfx942:xnack+"],
        );
        assert_holds(
            &link(&format!("gfx1100{kind}"), "gfx942")
                .ends_with(2)
                .stderr,
            &["gfx1100", "gfx942"],
        );
        assert!(!dir.path().join("k.elf").exists());
    }

    link("gfx942", "gfx942:xnack-").prints();
    assert_holds(
        &wavelibc("inspect k.elf").current_dir(&dir).prints(),
        &["gfx942:xnack-", " c(buffer)", " k()"],
    );
}
