//! `wavelibc cc`, by hand and under other build systems.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

/// A copy of `tests/projects/words`.
fn project() -> TempDir {
    let dir = folder(&[]);
    for entry in fs::read_dir(repository("host/cli/tests/projects/words")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), dir.path().join(entry.file_name())).unwrap();
    }
    dir
}

/// A shell's command in `dir`, with `wavelibc` on the path.
fn shell(dir: &TempDir, line: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", line])
        .env("PATH", path_with_wavelibc())
        .current_dir(dir);
    command
}

const RUN: &str = "wavelibc run --backend emulator --allow-read .";

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn configure_and_make_build_a_project() {
    if !has_tools(
        "configure_and_make_build_a_project",
        &["clang-22", "autoconf", "make"],
    ) {
        return;
    }
    let (ours, gccs) = (project(), project());
    let expected = shell(
        &gccs,
        "(autoconf && ./configure && make) >&2 && ./words input.txt",
    )
    .prints();
    shell(
        &ours,
        "autoconf && ./configure --host=amdgcn-amd-amdhsa CC='wavelibc cc'",
    )
    .prints();
    assert_eq!(shell(&ours, "make").ends_with(0).stderr, "");
    assert_eq!(
        shell(&ours, &format!("{RUN} words -- input.txt")).prints(),
        expected
    );
    // Only the dependency files know of the header.
    shell(&ours, "make -q").ends_with(0);
    shell(&ours, "touch words.h && make -q").ends_with(1);
}

#[test]
fn cmake_builds_a_project_and_ctest_runs_it() {
    if !has_tools(
        "cmake_builds_a_project_and_ctest_runs_it",
        &["clang-22", "cmake", "make"],
    ) {
        return;
    }
    let dir = project();
    let configure = "cmake -B build --toolchain \"$(wavelibc flags --cmake --gpu gfx942)\"";
    shell(&dir, &format!("{configure} && cmake --build build")).prints();
    assert_holds(
        &shell(&dir, "ctest --test-dir build").prints(),
        &["100% tests passed", "out of 3"],
    );
    assert_holds(
        &shell(&dir, "wavelibc inspect build/words").prints(),
        &["gfx942"],
    );
    let again = shell(&dir, "cmake build && cmake --build build").prints();
    assert!(!again.contains("Building"), "{again}");
}

fn with_library() -> TempDir {
    folder(&[
        ("main.c", b"#include <stdio.h>\nint word(void); int main(void) { printf(\"%d\\n\", word() + MORE); }"),
        ("word.c", b"int part(void) { return 1; } int word(void) { return 40 + part(); }"),
        ("own.c", b"int part(void) { return 100; }"),
        ("start.c", b"int puts(const char *); __attribute__((constructor)) static void f(void) { puts(\"first\"); }"),
        ("all flags", "\u{feff}-DMORE=1\r\n'-mcpu=gfx942' @inner\r\n".as_bytes()),
        ("inner", b"-o \"the program\" main.c word.c"),
    ])
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn libraries_of_each_kind_are_linked() {
    if !has_tools(
        "libraries_of_each_kind_are_linked",
        &["clang-22", "gcc", "ar"],
    ) {
        return;
    }
    let ways = [
        "ar rcT libword.a word.o start.o && $CC main.o -L . -lword -lm",
        "ar rc libword.a word.o start.o && $CC main.o -Wl,--whole-archive -L. -l:libword.a -Wl,--no-whole-archive",
        "$CC -shared -Wl,-soname,libword.so -o libword.so word.o && $CC main.o own.o -L. -lword -Wl,-rpath,.",
        "$CC -r -o both.o word.o start.o && $CC -s main.o both.o",
    ];
    for way in ways {
        let run = |compiler: &str, runner: &str| {
            let line =
                format!("CC='{compiler}'; $CC -fPIC -DMORE=1 -c *.c && {way} && {runner} ./a.out");
            shell(&with_library(), &line).prints()
        };
        assert_eq!(run("wavelibc cc", RUN), run("gcc", ""), "{way}");
    }
}

#[test]
fn response_files_are_read_and_mistakes_are_named() {
    if !has_tools(
        "response_files_are_read_and_mistakes_are_named",
        &["clang-22"],
    ) {
        return;
    }
    let dir = with_library();
    assert_eq!(
        shell(
            &dir,
            &format!("wavelibc cc '@all flags' && {RUN} 'the program'")
        )
        .prints(),
        "42\n"
    );
    let mistakes = [
        ("main.c", "undefined symbol: word"),
        ("word.c", "undefined symbol: main"),
        ("main.c -lword", "cannot find the library -lword"),
        ("main.c word.c -Wl,--wrap=word", "no option --wrap=word"),
        ("main.c -mcpu=sm_90", "AMD GPUs only"),
        (
            "-c word.c -mcpu=gfx942 && wavelibc cc -DMORE=1 main.c word.o -mcpu=gfx1100",
            "word.o is for gfx942",
        ),
    ];
    for (arguments, message) in mistakes {
        let finished = Finished::from(
            shell(&dir, &format!("wavelibc cc -DMORE=1 {arguments}"))
                .output()
                .unwrap(),
        );
        assert_holds(&finished.stderr, &[message]);
        assert!(
            finished.status != Some(0) && !dir.path().join("a.out").exists(),
            "{arguments}"
        );
    }
}
