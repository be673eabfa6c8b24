//! Plain `#[test]`s under `wavelibc test`, against `cargo test`.

use std::path::Path;
use std::process::Command;

use crate::std_programs::package;
use crate::support::*;

/// Each test's line in libtest's report, but for doctests.
fn results(stdout: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(
        stdout
            .lines()
            .filter(|line| line.starts_with("test ") && line.contains(" ... ")),
    );
    lines.sort_unstable();
    lines
}

/// Gives the GPU's report.
fn assert_as_on_the_cpu(dir: &Path, skipped: &[&str], status: i32) -> String {
    let skips = || skipped.iter().flat_map(|name| ["--skip", name]);
    let expected = cargo("test --tests --no-fail-fast --", dir)
        .args(skips())
        .output()
        .unwrap()
        .stdout;
    let expected = String::from_utf8(expected).unwrap();
    let mut test = wavelibc("test --backend emulator --timeout 600");
    let stdout = test.arg(dir).args(skips()).ends_with(status).stdout;
    assert!(!results(&stdout).is_empty());
    assert_eq!(results(&stdout), results(&expected));
    stdout
}

#[test]
fn units_and_integration_tests_end_as_on_the_cpu() {
    let library = r#"
        pub fn half(number: u32) -> u32 { assert!(number % 2 == 0, "{number} is odd"); number / 2 }
        #[test] fn passes() { assert_eq!(half(helper::four()), 2) }
        #[test] fn fails() { println!("before"); assert_eq!(vec![half(2)], [3]) }
        #[test] fn overflows() { let _ = std::hint::black_box(255u8) + 1; }
        #[test] fn gives_an_error() -> Result<(), String> { Err("why".into()) }
        #[test] #[should_panic(expected = "3 is odd")] fn panics() { half(3); }
        #[test] #[should_panic(expected = "other")] fn panics_otherwise() { half(3); }
        #[test] #[should_panic] fn does_not_panic() {}
        #[test] #[ignore = "slow"] fn is_ignored() {}"#;
    let dir = package(
        &[
            ("src/lib.rs", library),
            (
                "tests/outside.rs",
                "#[test] fn from_outside() { assert_eq!(ordinary::half(8), 4) }",
            ),
            (
                "helper/Cargo.toml",
                "package = { name = 'helper', edition = '2024' }",
            ),
            ("helper/src/lib.rs", "pub fn four() -> u32 { 4 }"),
            (
                "timer/Cargo.toml",
                "package = { name = 'timer', edition = '2024' }",
            ),
            ("timer/src/lib.rs", "pub use std::os::unix;"),
        ],
        "[dev-dependencies]\nhelper.path = 'helper'\ntimer.path = 'timer'",
    );
    let stdout = assert_as_on_the_cpu(dir.path(), &[], 1);
    assert_holds(
        &stdout,
        &[
            "before\n",
            "left: [1]\n right: [3]",
            "Error: \"why\"",
            "attempt to add with overflow",
        ],
    );
    let listed = wavelibc("test --list --quiet --test outside")
        .arg(dir.path())
        .prints();
    assert_eq!(listed, "from_outside: test\n");
}

fn assert_passes(name: &str, version: &str, skipped: &[&str]) {
    // Cargo writes a lock file there.
    let dir = folder(&[]);
    Command::new("cp")
        .arg("-r")
        .arg(published(name, version).join("."))
        .arg(dir.path())
        .prints();
    assert_as_on_the_cpu(dir.path(), skipped, 0);
}

macro_rules! published {
    ($($name:ident $version:literal $skipped:expr;)*) => {$(
        #[test]
        #[ignore = "part of `cargo xtask test-all`"]
        fn $name() {
            assert_passes(stringify!($name), $version, &$skipped);
        }
    )*};
}

// What is skipped needs unwinding.
published! {
    arrayvec "0.7.6" ["test_drop_panics"];
    either "1.15.0" [];
    heck "0.5.0" [];
    semver "1.0.27" [];
    strsim "0.11.1" [];
}
