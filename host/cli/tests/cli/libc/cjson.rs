//! cJSON's own tests, from Debian's source package.

use std::path::Path;
use std::process::Command;

use super::has_clang;
use crate::support::*;

const OTHERS: &str = "parse_number parse_hex4 parse_string parse_array parse_object parse_value \
    print_string print_number print_array print_object print_value misc_tests parse_with_opts \
    compare_tests cjson_add readme_examples minify_tests json_patch_tests old_utils_tests \
    misc_utils_tests";

/// Each program must pass, and print what it does on the CPU.
fn assert_pass(test: &str, programs: &str, gpus: &[&str]) {
    if !has_clang(test) || !has_tools(test, &["gcc", "apt-get", "dpkg-source"]) {
        return;
    }
    let mut unpack = Command::new(repository("tests/debian"));
    let tests = Path::new(unpack.args(["source", "cjson"]).prints().trim_end()).join("tests");
    let dir = folder(&[]);
    let on_cpu = dir.path().join("on-cpu");
    // With this, a failed check returns from its test.
    let flags = ["-DUNITY_EXCLUDE_SETJMP_H"];
    for program in programs.split(' ') {
        let source = format!("{program}.c");
        let linked = ["unity/src/unity.c", "../cJSON_Utils.c"];
        let mut gcc = Command::new("gcc");
        gcc.args(linked)
            .args(flags)
            .args([&source, "-w", "-lm", "-o"]);
        gcc.arg(&on_cpu).current_dir(&tests).prints();
        let expected = Command::new(&on_cpu).current_dir(&tests).prints();
        assert_holds(&expected, &[" 0 Failures"]);
        for gpu in gpus {
            // One test nests 1,000 levels of about 200 bytes. Where a wave has 64 lanes that cannot fit,
            // so cJSON's own setting for small stacks halves it.
            let (stack, nesting) = match gpu.starts_with("gfx9") {
                true => (131_056, Some("-DCJSON_NESTING_LIMIT=500")),
                false => (262_112, None),
            };
            let mut run = wavelibc(&format!(
                "run {source} --backend emulator --gpu {gpu} --stack {stack} --allow-read ."
            ));
            run.args(
                flags
                    .into_iter()
                    .chain(nesting)
                    .map(|flag| format!("--c-flag={flag}")),
            );
            run.args(linked.map(|file| format!("--link={file}")));
            assert_eq!(run.current_dir(&tests).prints(), expected, "{gpu}");
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cjson_reads_its_examples() {
    assert_pass("cjson_reads_its_examples", "parse_examples", processors());
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cjson_passes_its_other_tests() {
    assert_pass("cjson_passes_its_other_tests", OTHERS, &processors()[..2]);
}
