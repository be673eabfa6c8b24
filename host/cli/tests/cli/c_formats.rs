//! C formats are checked when the kernel is built.

use crate::support::*;

/// Runs a kernel with this body, which starts on line 4 at column 1.
fn run_c(test: &str, body: &str, flags: &str, status: i32) -> Option<Finished> {
    let source = format!(
        "#include <stdio.h>\n\
         typedef float float4 __attribute__((ext_vector_type(4))); void note(const char *, ...);\n\
         __attribute__((amdgpu_kernel)) void k(long long wide) {{ char text[40];\n{body}\n}}"
    );
    let note = "#include <stdarg.h>\n#include <stdio.h>\nvoid note(const char *format, ...) {\n\
        va_list list; va_start(list, format); vprintf(format, list); va_end(list); }";
    let dir = folder(&[("k.c", source.as_bytes()), ("note.c", note.as_bytes())]);
    let command = format!("run k.c --link note.c --backend emulator --arg i64:7 {flags}");
    has_tools(test, &["clang-22"]).then(|| wavelibc(&command).current_dir(&dir).ends_with(status))
}

/// The line and column of each message of this level.
fn places(finished: &Finished, level: &str) -> Vec<String> {
    let lines = finished.stderr.lines();
    let heads = lines.filter_map(|line| line.strip_prefix("k.c:")?.split_once(level));
    heads
        .map(|(place, _)| place.trim_end_matches([':', ' ']).to_owned())
        .collect()
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_mismatch_that_shifts_later_arguments_is_an_error_at_the_argument() {
    let body = r#"printf("%d %d\n", 1.0, 2);
fprintf(stderr, "%s %f %d", "a, b",
        1, 2);
snprintf(text, 40, "%x %*d", 0.25, 1, 2);
note("%v4hlf %d", 1.0, 2);
#define SAY(...) printf(__VA_ARGS__)
SAY("%2$d %1$f", 1, 2);"#;
    let Some(finished) = run_c("a_mismatch_that_shifts_later_arguments", body, "", 2) else {
        return;
    };
    let mut found = places(&finished, "error");
    found.sort();
    assert_eq!(found, ["10:1", "4:19", "6:9", "7:30", "8:19"]);
    let first = "the format takes a 32-bit integer, but argument 1 is a 64-bit float";
    assert_holds(&finished.stderr, &["could not build k.c", first]);
}

#[test]
fn any_other_mismatch_is_one_warning() {
    let body = r#"printf("%d\n", wide);
snprintf(text, 40, "%f %d", wide, 2);
printf("%d\n", 1, 2);
if (!wide) printf("%d %d", 1);
if (!wide) printf("%y");
note("%u %d\n", wide, 8);"#;
    let Some(finished) = run_c("any_other_mismatch_is_one_warning", body, "", 0) else {
        return;
    };
    let places = places(&finished, "warning");
    let mut lines: Vec<u32> = (places.iter())
        .map(|place| place.split(':').next().unwrap().parse().unwrap())
        .collect();
    lines.sort();
    assert_eq!(lines, [4, 5, 6, 7, 8, 9], "{}", finished.stderr);
    assert_eq!(finished.stdout, "7\n1\n7 8\n");
}

#[test]
fn right_formats_get_no_warning() {
    let body = r#"float4 v = {1, 2, 3, wide};
printf("%.0v4hlf %hhd %lld %zu %.*f %s %c %lc\n", v, (char)1, wide, sizeof v, 1, 0.5f, "s", 'c', 100u);"#;
    let Some(finished) = run_c("right_formats_get_no_warning", body, "--c-flag -Werror", 0) else {
        return;
    };
    assert_eq!(finished.stdout, "1,2,3,7 1 7 16 0.5 s c d\n");
    assert!(!finished.stderr.contains("warning"), "{}", finished.stderr);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn rusts_calls_of_the_c_function_are_checked_too() {
    let source = r#"#[unsafe(no_mangle)] pub extern "gpu-kernel" fn shifted(wide: u64) {
        unsafe { wavelibc::printf(c"%u %u".as_ptr(), wide, 2u32) }; }"#;
    for features in [
        "",
        "wavelibc.default-features = false\nwavelibc.features = ['panic-handler']",
    ] {
        let dir = outside_crate(source, features);
        let built = wavelibc_build::Builder::new(&dir).build().unwrap();
        assert_holds(
            built.warnings(),
            &[
                "in `shifted`",
                "argument 1 is a 64-bit integer, which is converted",
            ],
        );
    }
}
