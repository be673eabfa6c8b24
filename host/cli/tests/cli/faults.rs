//! Programs that the compilers get wrong on their own, against gcc. `docs/internals/faults.md` lists the faults.

use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use wavelibc_build::Builder;

use crate::support::*;

/// Each file of `tests/faults`, with the cure that it needs, if that has a name.
const CASES: &[(&str, Option<&str>)] = &[
    ("absolute_differences", Some("absolute-differences")),
    ("atomic_floats", Some("plain-atomics")),
    ("byte_products", Some("plain-selection")),
    ("byte_shuffles", Some("plain-selection")),
    ("carries", Some("plain-selection")),
    ("computed_goto", None),
    ("division", Some("division")),
    ("far_jumps", Some("far-jumps")),
    ("float_choices", Some("float-choices")),
    ("fractions", Some("plain-preparation")),
    ("frame_addresses", Some("frame-addresses")),
    ("free_casts", Some("free-casts")),
    ("half_ranges", Some("half-ranges")),
    ("integer_formats", None),
    ("long_constants", Some("no-peephole")),
    ("pointer_masks", Some("pointer-masks")),
    ("scaled_sums", Some("scaled-sums")),
    ("shared_conditions", Some("no-sharing")),
    ("unfused", None),
    ("unions", Some("padding")),
    ("variable_arrays", Some("variable-locals")),
    ("wide_or", Some("wide-or")),
    ("zero_sums", Some("zero-sums")),
];

fn source(case: &str) -> PathBuf {
    repository(&format!("host/cli/tests/faults/{case}.c"))
}

fn on_cpu(case: &str) -> String {
    let dir = folder(&[]);
    let mut gcc = Command::new("gcc");
    gcc.arg(source(case))
        .args(["-w", "-ffp-contract=off", "-frounding-math", "-lm"]);
    gcc.current_dir(&dir).prints();
    Command::new(dir.path().join("a.out")).prints()
}

fn builder(gpu: &str) -> Builder {
    Builder::new(repository("examples/hello"))
        .gpu(gpu)
        .c_flag("-w")
}

fn on_gpu(file: &std::path::Path, case: &str) -> Finished {
    let flags = "--backend emulator --block 4 --arg i32:0 --sort --timeout 20";
    let mut run = wavelibc(&format!("run --kernel {case} {flags}"));
    run.arg(file).output().unwrap().into()
}

#[test]
fn each_case_prints_what_the_cpu_prints() {
    if !has_tools("each_case_prints_what_the_cpu_prints", &["clang-22", "gcc"]) {
        return;
    }
    let expected: Vec<_> = CASES.iter().map(|(case, _)| on_cpu(case)).collect();
    for gpu in processors() {
        let sources = CASES.iter().map(|(case, _)| source(case));
        let built = sources.fold(builder(gpu), Builder::link).build().unwrap();
        for ((case, _), expected) in CASES.iter().zip(&expected) {
            let finished = on_gpu(built.path(), case);
            assert_eq!(
                finished.stdout, *expected,
                "{case}, {gpu}: {}",
                finished.stderr
            );
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn cc_has_every_cure_at_any_level_of_optimisation() {
    if !has_tools(
        "cc_has_every_cure_at_any_level_of_optimisation",
        &["clang-22", "gcc"],
    ) {
        return;
    }
    for flags in [
        "-mcpu=gfx1100 -O3",
        "-mcpu=gfx942",
        "-mcpu=gfx1100 -O0 -g",
        "-mcpu=gfx942 -Os -fno-lto",
    ] {
        let dir = folder(&[]);
        let sources = CASES.iter().map(|(case, _)| source(case));
        wavelibc(&format!("cc -w {flags}"))
            .args(sources)
            .current_dir(&dir)
            .prints();
        for (case, _) in CASES {
            let finished = on_gpu(&dir.path().join("a.out"), case);
            assert_eq!(
                finished.stdout,
                on_cpu(case),
                "{case}, {flags}: {}",
                finished.stderr
            );
        }
    }
}

/// A folder whose `a.out` is a HIP or OpenMP program that runs every case.
pub fn whole_program(compiler: impl Fn() -> Command, extension: &str) -> TempDir {
    let dir = folder(&[]);
    let part = |name| repository(&format!("host/cli/tests/faults/offload/{name}.{extension}"));
    let run = |command: &mut Command| {
        command
            .args(["-w", "-Wno-narrowing", "-ffp-contract=off"])
            .current_dir(&dir)
            .prints()
    };
    for (case, _) in CASES {
        let file = format!("-DCASE_FILE={:?}", source(case));
        run(compiler()
            .args([&file, "-c", "-o", &format!("{case}.o")])
            .arg(part("case")));
    }
    let list = String::from_iter(CASES.iter().map(|(case, _)| format!("EACH({case})")));
    run(compiler()
        .arg(format!("-DCASES={list}"))
        .arg("-c")
        .arg(part("main")));
    run(compiler()
        .arg("main.o")
        .args(CASES.iter().map(|(case, _)| format!("{case}.o"))));
    dir
}

/// Checks what such a program has printed under `--json`.
#[track_caller]
pub fn assert_all_right(printed: &str) {
    let parts: Vec<&str> = printed.split("== ").skip(1).collect();
    assert_eq!(parts.len(), CASES.len());
    for ((case, _), part) in CASES.iter().zip(parts) {
        let call = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
        let mut calls = Vec::from_iter(part.lines().skip(1).map(call));
        calls.sort_by_key(|call| call["thread"][0].as_u64());
        let text = String::from_iter(calls.iter().map(|call| call["text"].as_str().unwrap()));
        assert_eq!(text, on_cpu(case), "{case}");
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn each_case_fails_without_its_cure() {
    if !has_tools("each_case_fails_without_its_cure", &["clang-22", "gcc"]) {
        return;
    }
    let is_right_without = |case: &str, cure: &str| {
        let expected = on_cpu(case);
        ["gfx942", "gfx1100"].into_iter().all(|gpu| {
            let built = builder(gpu).link(source(case)).without_cure(cure).build();
            if let Err(error @ wavelibc_build::Error::Unsupported(_)) = &built {
                panic!("{error}");
            }
            built.is_ok_and(|built| on_gpu(built.path(), case).stdout == expected)
        })
    };
    let right: Vec<_> = (CASES.iter())
        .filter(|(case, cure)| cure.is_some_and(|cure| is_right_without(case, cure)))
        .collect();
    assert!(right.is_empty(), "{right:?}");
}

#[test]
fn code_that_the_back_end_fails_on_is_generated_with_spills_to_memory() {
    if !has_tools("code_that_the_back_end_fails_on", &["clang-22"]) {
        return;
    }
    let dir = folder(&[]);
    let finished = wavelibc("run --backend emulator --arg out:4:sum.bin")
        .arg(repository("host/cli/tests/c/spill_with_no_room.c"))
        .current_dir(&dir)
        .ends_with(0);
    assert_holds(&finished.stderr, &["spilled to memory", "failed"]);
    let sum = std::fs::read(dir.path().join("sum.bin")).unwrap();
    assert_eq!(sum, (0..16).sum::<u32>().to_le_bytes());
}
