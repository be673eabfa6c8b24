//! What a print costs a kernel, in the counts that are exact.

use wavelibc_emulator::disassemble;
use wavelibc_gpu_tests::{Finished, Variant, assert_same_lines, examples, load, run_on};
use wavelibc_host::code_object::Kernel;
use wavelibc_host::{CodeObject, Launch, Options};

use crate::{WORKLOADS, build, emulated};

const MEASURED: [&str; 2] = ["gfx1100", "gfx942"];

/// The kernels that keep a call's arguments on the stack.
const WITH_A_BLOCK: [&str; 5] = [
    "c_two_strings",
    "c_run_time_strings",
    "c_result_used",
    "c_result_used_in_a_loop",
    "c_run_time_format",
];

fn kernel(processor: &str, name: &str) -> Kernel {
    build(WORKLOADS, processor)
        .kernel(Some(name))
        .unwrap()
        .clone()
}

/// Runs one full wave.
fn run_wave(processor: &str, name: &str) -> (Finished, u64) {
    let (gpu, lanes) = (
        emulated(processor, |_| {}),
        kernel(processor, name).wave_size,
    );
    let values = gpu.buffer_from(&vec![0.5f32; lanes as usize]).unwrap();
    let launch = Launch::kernel(name).block(lanes).arg(&values);
    let finished = run_on(&gpu, &build(WORKLOADS, processor), Options::new(), launch);
    assert_eq!(values.to_vec().unwrap(), vec![1.5; lanes as usize]);
    (finished, lanes.into())
}

#[test]
fn the_reference_call_is_small() {
    for processor in MEASURED {
        for (name, bytes) in [("reference", 976), ("c_reference", 976)] {
            let kernel = kernel(processor, name);
            assert!(
                kernel.vgprs <= 12 && kernel.code_size <= bytes,
                "{processor}: {kernel:?}"
            );
        }
    }
}

#[test]
fn twenty_calls_are_small() {
    for (processor, bytes) in MEASURED.into_iter().zip([18_000, 16_732]) {
        let kernel = kernel(processor, "twenty_sites");
        assert!(kernel.code_size <= bytes, "{processor}: {kernel:?}");
    }
}

#[test]
fn an_untaken_print_stays_within_its_budget() {
    for processor in MEASURED {
        let (with, without) = (
            kernel(processor, "never_taken"),
            kernel(processor, "no_print"),
        );
        assert!(
            with.vgprs - without.vgprs <= 14 && with.sgprs - without.sgprs <= 30,
            "{processor}: {with:?}"
        );
    }
}

#[test]
fn no_macro_needs_scratch_lds_or_hidden_arguments() {
    for processor in MEASURED {
        for kernel in build(WORKLOADS, processor).kernels() {
            assert!(
                !kernel.dynamic_stack && kernel.lds == 0 && kernel.hidden_args.is_empty(),
                "{processor}: {kernel:?}"
            );
            assert!(
                kernel.scratch == 0 || WITH_A_BLOCK.contains(&&*kernel.name),
                "{processor}: {kernel:?}"
            );
        }
    }
}

#[test]
fn other_calls_and_a_panic_take_few_registers() {
    let limits = [
        ("c_puts", 33),
        ("c_two_strings", 47),
        ("c_result_used", 32),
        ("c_run_time_format", 42),
        ("in_a_loop", 16),
        ("bounds_check", 34),
    ];
    for processor in MEASURED {
        for (name, vgprs) in limits {
            let kernel = kernel(processor, name);
            assert!(kernel.vgprs <= vgprs, "{processor}: {kernel:?}");
        }
    }
    let listing = disassemble(build(WORKLOADS, "gfx1100").bytes()).unwrap();
    assert!(
        listing
            .iter()
            .all(|instruction| !instruction.function.contains("4core3fmt"))
    );
}

#[test]
fn c_calls_take_few_trips_and_instructions() {
    // The round trips of the first launch and the second, and the second's instructions on each processor.
    // Whether the first poll finds an answer changes those by up to 8.
    let calls = [
        ("c_two_strings", (0, 0), [495, 421]),
        ("c_run_time_strings", (0, 0), [488, 420]),
        ("c_result_used", (1, 1), [281, 263]),
        ("c_result_used_in_a_loop", (1, 1), [336, 320]),
        ("c_run_time_format", (2, 1), [1008, 900]),
    ];
    for (name, trips, limits) in calls {
        for (processor, instructions) in MEASURED.into_iter().zip(limits) {
            let (gpu, lanes) = (
                emulated(processor, |_| {}),
                kernel(processor, name).wave_size,
            );
            let values = gpu.buffer::<f32>(lanes as usize).unwrap();
            let (mut module, _) = load(&gpu, &build(WORKLOADS, processor), Options::new());
            let launch = Launch::kernel(name).block(lanes).arg(&values);
            let [first, second] = [(); 2].map(|()| module.launch(&launch).unwrap());
            assert_eq!(
                (first.report.round_trips, second.report.round_trips),
                trips,
                "{name}"
            );
            let count = second
                .emulator
                .unwrap()
                .get("working_instructions")
                .unwrap();
            assert!(count <= instructions, "{processor}, {name}: {count}");
        }
    }
}

#[test]
fn the_reference_call_only_writes_to_the_host() {
    let calls = [("reference", 8, 95), ("c_reference", 12, 95)];
    for (processor, (name, bytes, instructions)) in MEASURED
        .into_iter()
        .flat_map(|processor| calls.map(|call| (processor, call)))
    {
        let (finished, lanes) = run_wave(processor, name);
        assert_same_lines(
            &finished.output.stdout(),
            (0..lanes).map(|lane| format!("i={lane} x=0.500000")),
        );
        assert_eq!(
            (finished.report.round_trips, finished.report.ring_bytes),
            (0, 32 + bytes * lanes)
        );
        let count = |name| {
            finished
                .outcome
                .emulator
                .as_ref()
                .unwrap()
                .get(name)
                .unwrap()
        };
        assert_eq!(
            ["host_loads", "host_atomics", "invalidates", "sleeps"].map(count),
            [0; 4],
            "{processor}"
        );
        assert!(
            count("host_stores") <= 4 && count("write_backs") <= 1,
            "{processor}"
        );
        assert!(count("working_instructions") <= instructions, "{processor}");
        assert_eq!(count("host_bytes_stored"), 32 + bytes * lanes + 8);
    }
}

/// The counts are those of release 3e07bef, which left most of the back end's optimisations on.
#[test]
fn the_cures_cost_the_examples_at_most_a_twentieth() {
    for (processor, before) in MEASURED
        .into_iter()
        .zip([[69_348, 29_864], [29_385, 12_970]])
    {
        let gpu = emulated(processor, |_| {});
        let outcomes = [
            examples::matmul(&gpu, &build(Variant::MATMUL, processor)),
            examples::softmax(&gpu, &build(Variant::SOFTMAX, processor), 10, 1000),
        ];
        for (outcome, before) in outcomes.into_iter().zip(before) {
            let count = outcome.emulator.unwrap().get("working_instructions");
            assert!(
                count.unwrap() <= before + before / 20,
                "{processor}: {count:?}"
            );
        }
    }
}

/// At the system's scope, gfx942 writes back and invalidates its caches at every barrier.
#[test]
fn a_barrier_leaves_the_caches_alone() {
    let listing = disassemble(build(Variant::MATMUL, "gfx942").bytes()).unwrap();
    let count = |start| {
        let own = listing.iter().filter(|line| line.function == "matmul");
        own.filter(|line| line.text.starts_with(start)).count()
    };
    assert_eq!(
        ["s_barrier", "buffer_wbl2", "buffer_inv"].map(count),
        [2, 0, 0]
    );
}

#[test]
fn without_printing_each_kernel_has_the_code_of_one_that_never_printed() {
    let code = build(
        Variant {
            features: &["wavelibc/no-print"],
            ..WORKLOADS
        },
        "gfx1100",
    );
    let text = |code: &CodeObject, name: &str| -> Vec<String> {
        let listing = disassemble(code.bytes()).unwrap().into_iter();
        listing
            .filter(|line| line.function == name)
            .map(|line| line.text)
            .collect()
    };
    let plain = text(&build(WORKLOADS, "gfx1100"), "no_print");
    assert!(!plain.is_empty());
    for kernel in code
        .kernels()
        .iter()
        .filter(|kernel| kernel.name != "bounds_check")
    {
        assert_eq!(text(&code, &kernel.name), plain, "{}", kernel.name);
    }
    assert_eq!((code.wire_version(), code.sites().iter().len()), (None, 0));
}
