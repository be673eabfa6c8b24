//! `wavelibc.h` and its examples.

use super::*;

#[test]
fn the_examples_get_the_text() {
    if !is_ready() {
        return;
    }
    let hello = Builder::new(repository("examples/hello"))
        .gpu("gfx1100")
        .build()
        .unwrap();
    let lines = wavelibc("run --backend emulator --block 2 --sort")
        .arg(hello.path())
        .prints();
    assert_holds(&lines, &["thread 0", "thread 1"]);

    let linking = flags("--c-api") + " -Wall -Wextra -Werror -lamdhip64";
    let program = compile(
        "clang++-22",
        &repository("examples/c-api/launch.cpp"),
        &linking,
    );
    let labelled: String = lines
        .lines()
        .flat_map(|line| ["GPU: ", line, "\n"])
        .collect();
    for mut launcher in [on("gfx1100"), exec_on("gfx1100", "")] {
        assert_eq!(
            launcher
                .arg(&program)
                .arg(hello.path())
                .arg("hello")
                .prints(),
            labelled
        );
    }

    let mut python = on("gfx1100");
    python
        .arg("python3")
        .arg(repository("examples/c-api/capture.py"))
        .arg(flags("--library"));
    let captured = python.arg(hello.path()).arg("hello").prints();
    assert_eq!(captured, format!("'{}'\n", lines.replace('\n', "\\n")));
}

#[test]
fn an_address_serves_as_a_module_does_and_mistakes_are_named() {
    if !is_ready() {
        return;
    }
    let program = compile(
        "cc",
        &source("c_api.c"),
        &(flags("--c-api") + " -lamdhip64"),
    );
    let code = code_for("gfx942");
    let trapped = Finished::from(
        on("gfx942")
            .arg(&program)
            .args([&code, "trap"])
            .output()
            .unwrap(),
    );
    // HIP 7 does not abort, and describes the queue first.
    assert!(trapped.stdout.ends_with("first 4 0 0\n"), "{trapped:?}");
    assert_eq!(trapped.stdout.matches("first").count(), 1);
    assert_ne!(trapped.status, Some(0));

    let old = old_code();
    let printed = on("gfx1100")
        .arg(&program)
        .arg(old.path().join("old.elf"))
        .prints();
    for way in ["by address", "no module"] {
        let line = printed.lines().find(|line| line.starts_with(way));
        assert_holds(line.unwrap(), &OLD_CODE_REFUSED);
    }

    let printed = on("gfx942").arg(program).arg(code).prints();
    let expected: [&[&str]; 12] = [
        &["no setup", "null"],
        &["no code", "code object"],
        &["bad flag", "--bufer", "--buffer"],
        &["no module", "null"],
        &["no address", "cannot be the address"],
        &["no server", "null"],
        &["by address: ok"],
        &["first 1 0 0"],
        &["drain: ok"],
        &["first 2 0 0"],
        &["detach: ok"],
        &["refused", "the callback returned 5"],
    ];
    assert_eq!(printed.lines().count(), expected.len(), "{printed}");
    for (line, words) in printed.lines().zip(expected) {
        assert_holds(line, words);
    }
}
