//! `wavelibc selftest`.

use std::fs;

use wavelibc_build::Builder;

use crate::support::*;

const ON_THE_EMULATOR: &str = "selftest --backend emulator --workgroups 4";

#[test]
fn it_passes_on_the_emulator() {
    assert_holds(
        &wavelibc(ON_THE_EMULATOR).prints(),
        &[
            "device: emulator 0",
            "C functions: ok, 384 lines",
            "flood: ok, 6144 lines",
            "a panic: ok, 96 lines",
            "result: passed",
        ],
    );
}

#[test]
fn it_takes_the_build_flags_and_runs_what_it_built_without_rust() {
    let dir = folder(&[]);
    wavelibc("selftest --gpu gfx942 --code-object-version 6 -o test.elf")
        .current_dir(&dir)
        .prints();
    // EI_ABIVERSION is 4 for version 6.
    assert_eq!(fs::read(dir.path().join("test.elf")).unwrap()[8], 4);
    let run = |flags: &str| {
        let mut command = wavelibc(&format!("{ON_THE_EMULATOR} test.elf {flags}"));
        command.current_dir(&dir).env("PATH", "");
        command
    };
    assert_holds(&run("").prints(), &["built for: gfx942", "result: passed"]);
    run("--debug-assertions").is_refused(&["built already"]);
    wavelibc(ON_THE_EMULATOR)
        .arg(KERNELS.path())
        .is_refused(&["selftest -o"]);
}

/// The report on the self-test's own kernels, after one change to their source.
fn report_with(old: &str, new: &str) -> String {
    let source = fs::read_to_string(repository("host/cli/kernels/selftest.rs")).unwrap();
    assert!(source.contains(old));
    let dir = outside_crate("", "");
    fs::write(dir.path().join("src/lib.rs"), source.replacen(old, new, 1)).unwrap();
    let artifact = Builder::new(&dir).build().unwrap();
    let finished = wavelibc(ON_THE_EMULATOR).arg(artifact.path()).ends_with(1);
    assert!(!finished.stdout.contains("passed"));
    finished.stdout
}

#[test]
fn it_fails_on_damage_even_if_every_line_came() {
    // The client's epoch, which no macro reads.
    let scribble = r#"unsafe extern "C" { static mut __wavelibc_client: [u32; 2]; }
        unsafe { (&raw mut __wavelibc_client[1]).write_volatile(99) };
        print_rounds(rounds);"#;
    assert_holds(
        &report_with("print_rounds(rounds);", scribble),
        &[
            "one workgroup: FAILED: the kernel has written over",
            "C functions: ok",
        ],
    );
}

#[test]
fn it_fails_if_the_panic_does_not_come() {
    let report = report_with("assert!(thread_id().x + 1 <", "assert!(thread_id().x <");
    assert_holds(
        &report,
        &["flood: ok", "a panic: FAILED: the panic was not reported"],
    );
}
