//! Stacks of unknown depth. The emulator faults on any access beyond one, so it sees a missed check.

use wavelibc_build::Builder;
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, Ending, Gpu, Launch, Options};

use crate::support::*;

const UNBOUNDED: [&str; 9] = [
    "direct",
    "mutual",
    "with_leaf",
    "pointer",
    "variadic",
    "by_value",
    "array",
    "loop",
    "own_array",
];

fn built(gpu: &str) -> CodeObject {
    let builder = Builder::new(repository("examples/hello")).gpu(gpu);
    let builder = builder.link(repository("host/cli/tests/c/stacks.c"));
    CodeObject::parse(builder.build().unwrap().bytes()).unwrap()
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn every_depth_either_fits_or_is_reported_by_the_kernel() {
    if !has_tools(
        "every_depth_either_fits_or_is_reported_by_the_kernel",
        &["clang-22"],
    ) {
        return;
    }
    for processor in processors() {
        let code = built(processor);
        let gpu = Gpu::builder()
            .backend(BackendKind::Emulator)
            .code(&code)
            .open()
            .unwrap();
        let capture = Capture::new();
        let mut module = gpu
            .load(&code, Options::new().sink(capture.clone()))
            .unwrap();
        for name in UNBOUNDED {
            let mut fits = |depth: u32, stack: u32| {
                capture.clear();
                let launch = Launch::kernel(format!("{name}_kernel")).block(3).arg(depth);
                let Err(error) = module.launch(&launch.stack(stack)) else {
                    assert_eq!(
                        capture.stdout(),
                        format!("{depth}\n"),
                        "{name}, {processor}"
                    );
                    return true;
                };
                let ending = error.outcome().and_then(|outcome| outcome.report.ending);
                assert_eq!(
                    ending,
                    Some(Ending::StackOverflow),
                    "{name}, {processor}: {error}"
                );
                assert_holds(
                    &capture.reports().concat(),
                    &["thread 2,0,0 had a stack overflow", "--stack"],
                );
                false
            };
            // The search ends with the last depth that fits, and the first that does not.
            let depths = Vec::from_iter(1..4000);
            let too_deep = depths[depths.partition_point(|&depth| fits(depth, 0))];
            assert!(too_deep > 10, "{name}, {processor}");
            assert!(fits(too_deep, 100_000), "{name}, {processor}");
            assert!(!fits(1 << 24, 0), "{name}, {processor}");
        }
    }
}

#[test]
fn a_kernel_of_known_depth_pays_nothing_beside_the_others() {
    if !has_tools(
        "a_kernel_of_known_depth_pays_nothing_beside_the_others",
        &["clang-22"],
    ) {
        return;
    }
    let code = built("gfx1100");
    let bounded = code.kernel(Some("bounded_kernel")).unwrap();
    assert!(
        !bounded.dynamic_stack && bounded.scratch < 6200,
        "{bounded:?}"
    );
    assert!(bounded.code_size < code.kernel(Some("direct_kernel")).unwrap().code_size);
}

#[test]
fn large_frames_behind_pointers_fit_by_default() {
    if !has_tools("large_frames_behind_pointers_fit_by_default", &["clang-22"]) {
        return;
    }
    let source = r#"
        #include <stdio.h>
        static int inner(int n) { volatile char bytes[30000]; return bytes[n] = n; }
        static int (*volatile second)(int) = inner;
        static int outer(int n) { volatile char bytes[20000]; bytes[n] = 1; return second(n) + bytes[n]; }
        static int (*volatile first)(int) = outer;
        int main(int count, char **words) { printf("%d\n", first(count)); }"#;
    let dir = folder(&[("frames.c", source.as_bytes())]);
    assert_eq!(
        wavelibc("run frames.c --backend emulator")
            .current_dir(&dir)
            .prints(),
        "2\n"
    );
}

#[test]
fn a_kernel_that_calls_through_pointers_fits_its_largest_block() {
    if !has_tools(
        "a_kernel_that_calls_through_pointers_fits_its_largest_block",
        &["clang-22"],
    ) {
        return;
    }
    // From AMD's manual: four SIMDs share a workgroup's waves, and each has 512 registers a lane.
    let excess = |builder: Builder| {
        let bytes = builder.gpu("gfx942").build().unwrap().bytes().to_vec();
        let code = CodeObject::parse(bytes).unwrap();
        let kernels = code.kernels().iter();
        (kernels.filter(|each| each.vgprs * each.max_block.div_ceil(4 * 64) > 512)).count()
    };
    let source = repository("host/cli/tests/c/many_registers.c");
    let builder = || Builder::new(repository("examples/hello")).link(&source);
    assert_eq!(excess(builder()), 0);
    assert_ne!(excess(builder().without_cure("matrix-registers")), 0);
}

#[test]
fn a_program_with_a_trillion_chains_of_calls_builds() {
    if !has_tools(
        "a_program_with_a_trillion_chains_of_calls_builds",
        &["clang-22"],
    ) {
        return;
    }
    let mut source = "#define APART __attribute__((noinline)) static long\n\
        APART a0(long way) { return 0; } APART b0(long way) { return way; }\n"
        .to_owned();
    for (level, below) in (1..=40).zip(0..) {
        for (name, step) in [("a", 1), ("b", 2)] {
            source += &format!(
                "APART {name}{level}(long way) {{ return {step} + (way & 1 ? a{below}(way / 2) : 3 * b{below}(way / 2) / 3); }}\n"
            );
        }
    }
    source += "int main(int count, char **words) { return a40(count); }";
    let dir = folder(&[("k.c", source.as_bytes())]);
    wavelibc("run k.c --backend emulator")
        .current_dir(&dir)
        .ends_with(2 + 38 * 2);
}
