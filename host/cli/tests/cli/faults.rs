//! Programs that the compilers get wrong on their own, against gcc. `docs/faults.md` lists the faults.

use std::path::PathBuf;
use std::process::Command;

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

/// LLVM 22 crashes on this one under the cure `spill-registers`.
#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn code_that_crashes_the_back_end_is_generated_with_spills_to_memory() {
    let builder = Builder::new(repository("kernels/workloads")).gpu("gfx942");
    let built = builder.features(["llvm-rpc"]).build().unwrap();
    assert_holds(built.warnings(), &["spilled to memory", "failed"]);
}
