//! Clang's float builtins, against the same source on the CPU with glibc.

use std::process::Command;

use crate::support::*;

const SOURCE: &str = "host/cli/tests/c/builtins.c";

/// Whether two lines differ by no more than they allow.
fn agree(expected: &str, got: &str) -> bool {
    let [(head, expected), (got_head, got)] = [expected, got].map(|line| {
        let (head, value) = line.rsplit_once(' ').unwrap();
        (head, value.parse::<f64>().unwrap())
    });
    let number = |index| head.split(' ').nth(index).unwrap().parse::<f64>().unwrap();
    let unit = (expected.abs().log2().floor() + 1.0 - number(2)).exp2();
    let close = expected.is_normal() && (expected - got).abs() <= number(3) * unit;
    let same = expected.to_bits() == got.to_bits() || expected.is_nan() && got.is_nan();
    head == got_head && (same || close)
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn every_builtin_gives_the_cpus_result() {
    if !has_tools("every_builtin_gives_the_cpus_result", &["clang-22"]) {
        return;
    }
    let dir = folder(&[]);
    let program = dir.path().join("on-cpu");
    Command::new("clang-22")
        .arg(repository(SOURCE))
        .args(["-fno-math-errno", "-lm", "-o"])
        .arg(&program)
        .prints();
    let expected = Command::new(program).prints();
    assert!(expected.lines().count() > 2000);

    for gpu in processors() {
        let got = wavelibc(&format!(
            "run --backend emulator --gpu {gpu} --block 16 --sort"
        ))
        .arg(repository(SOURCE))
        .prints();
        let pairs = expected.lines().zip(got.lines());
        let wrong: Vec<_> = pairs
            .filter(|(cpu, gpu)| !agree(cpu, gpu))
            .take(40)
            .collect();
        assert_eq!(wrong, [], "{gpu}");
        assert_eq!(got.lines().count(), expected.lines().count(), "{gpu}");
    }
}

#[test]
fn a_kernels_own_sine_may_be_built_on_the_builtin() {
    if !has_tools(
        "a_kernels_own_sine_may_be_built_on_the_builtin",
        &["clang-22"],
    ) {
        return;
    }
    let source = b"#include <stdio.h>
        __attribute__((noinline)) double sin(double x) { return __builtin_sin(x) + 10; }
        __attribute__((amdgpu_kernel)) void k(double x) {
            printf(\"%.6f %.6f\", sin(x), __builtin_sin(x));
        }";
    let dir = folder(&[("k.c", source)]);
    let printed = wavelibc("run k.c --backend emulator --arg f64:1")
        .current_dir(&dir)
        .prints();
    assert_eq!(
        printed,
        format!("{:.6} {:.6}", 1f64.sin() + 10.0, 1f64.sin())
    );
}

/// A function that is called from several places stays out of line, and may then have registers to save.
#[test]
fn math_needs_no_scratch_out_of_line_either() {
    if !has_tools("math_needs_no_scratch_out_of_line_either", &["clang-22"]) {
        return;
    }
    let mut source = "#define _GNU_SOURCE\n#include <math.h>\n".to_owned();
    let names = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 \
        log10 log1p cbrt erf erfc lgamma tgamma atan2 pow hypot fmod";
    for (index, name) in names.split_whitespace().enumerate() {
        for (real, suffix) in [("float", "f"), ("double", "")] {
            let call = |at| {
                format!(
                    "{name}{suffix}(x[{at}]{})",
                    if index < 25 { "" } else { ", x[2]" }
                )
            };
            source += &format!(
                "__attribute__((amdgpu_kernel)) void use_{name}{suffix}({real} *x) {{
                    x += 3 * __builtin_amdgcn_workitem_id_x(); x[0] = {} * {};
                }}\n",
                call(0),
                call(1)
            );
        }
    }
    let dir = folder(&[("k.c", source.as_bytes())]);
    for gpu in processors() {
        let mut build = wavelibc(&format!("build k.c --gpu {gpu} -o k.elf"));
        build.current_dir(&dir).prints();
        for kernel in wavelibc_host::CodeObject::read(dir.path().join("k.elf"))
            .unwrap()
            .kernels()
        {
            assert!(kernel.scratch == 0 && kernel.lds == 0, "{gpu}: {kernel:?}");
        }
    }
}
