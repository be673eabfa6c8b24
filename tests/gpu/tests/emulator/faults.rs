//! What the report of a fault or an interruption says.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use wavelibc_gpu_tests::{Variant, kernel_crate, load};
use wavelibc_host::{Arg, EmulatorSettings, Failure, Gpu, Launch, Module, Options, Schedule};

use crate::{build, emulated, processors};

const FAULTS: Variant = Variant {
    folder: "command",
    features: &["faults"],
};

/// The thread that goes wrong in a launch from [`crowded`]. It is in neither the first wave nor its first lane.
const CULPRIT: &str = "block 1,0,2 thread 3,5,1";

fn crowded(kernel: &str) -> Launch<'_> {
    Launch::kernel(kernel).grid([2, 1, 3]).block([7, 6, 2])
}

/// `FILE:LINE` of the line that ends with this comment.
fn line(comment: &str) -> String {
    let source = fs::read_to_string(kernel_crate("command").join("src/faults.rs")).unwrap();
    let mut lines = source.lines();
    let index = lines.position(|line| line.ends_with(&format!("// {comment}")));
    format!("command/src/faults.rs:{}", index.unwrap() + 1)
}

fn open(processor: &str, change: impl FnOnce(&mut EmulatorSettings)) -> (Gpu, Module) {
    let gpu = emulated(processor, change);
    let (module, _) = load(&gpu, &build(FAULTS, processor), Options::new());
    (gpu, module)
}

/// The launch fails with one line, which has these parts in this order.
#[track_caller]
fn assert_report(module: &mut Module, launch: Launch, parts: &[&str]) {
    let message = module.launch(&launch).unwrap_err().to_string();
    let target = module.code().target();
    parts.iter().fold(&message[..], |rest, part| {
        let found = rest.split_once(part);
        found
            .unwrap_or_else(|| panic!("{target}: no {part:?} in: {message}"))
            .1
    });
    assert_eq!(message.lines().count(), 1);
}

#[test]
fn a_wild_access_names_its_thread_line_and_buffer() {
    for &processor in processors() {
        let (gpu, mut module) = open(processor, |_| {});
        let [other, words] = [8, 4].map(|len| gpu.buffer::<u32>(len).unwrap());
        for (kind, verb) in [
            ("load", "load from"),
            ("store", "store to"),
            ("atomic", "atomic operation on"),
        ] {
            for (index, relation) in [
                (
                    4isize,
                    "just past argument 2 (offset 16 in a buffer of 16 bytes)",
                ),
                (-1, "just before argument 2 (offset -4 in"),
                (
                    1 << 28,
                    "far past argument 2, the nearest (offset 1073741824",
                ),
                (
                    -50_000,
                    "far before argument 2, the nearest (offset -200000",
                ),
                (1 << 40, "far from every buffer"),
            ] {
                let kernel = format!("wild_{kind}");
                let address = words.address().wrapping_add_signed(4 * index as i64);
                assert_report(
                    &mut module,
                    crowded(&kernel).arg(&other).arg(&words).arg(index),
                    &[
                        &format!("the kernel faulted: {CULPRIT} at {}:", line(kind)),
                        &format!(": {verb} address {address:#x}, {relation}"),
                        &format!("at {kernel}+0x"),
                    ],
                );
            }
        }
    }
}

#[test]
fn a_bad_pointer_is_named_for_what_it_is() {
    let (gpu, mut module) = open("gfx1100", |_| {});
    let (live, shared) = (gpu.buffer::<u8>(6).unwrap(), gpu.host_buffer(2).unwrap());
    let freed = gpu.buffer::<u32>(4).unwrap().address();
    for (kernel, address, index, words) in [
        (
            "wild_load",
            0,
            0,
            "through a null pointer (argument 2 is null)",
        ),
        (
            "wild_store",
            freed + 4,
            0,
            "in argument 2 (offset 4 in a freed buffer of 16 bytes)",
        ),
        (
            "wild_store",
            shared.address(),
            2,
            "just past argument 2 (offset 8 in a buffer of 8",
        ),
        (
            "wild_atomic",
            live.address(),
            1,
            "across the end of argument 2 (offset 4",
        ),
        (
            "wild_atomic",
            live.address() + 2,
            0,
            "misaligned atomic operation",
        ),
        (
            "wild_load",
            live.address() + 8,
            0,
            "just past a buffer that is not an argument",
        ),
        (
            "wild_load",
            0xcdcd_cdcd_cdcd_cdcd,
            0,
            "from uninitialised memory",
        ),
    ] {
        let launch = crowded(kernel)
            .arg(Arg::pointer(1))
            .arg(Arg::pointer(address));
        let place = line(kernel.trim_start_matches("wild_"));
        assert_report(&mut module, launch.arg(index as isize), &[&place, words]);
    }
}

#[test]
fn the_users_innermost_line_comes_first_and_its_callers_after() {
    for &processor in processors() {
        let (gpu, mut module) = open(processor, |_| {});
        let at = |comment| format!("thread 0,0,0 at {}:", line(comment));
        let from = |comment| format!(", called from {}:", line(comment));
        let words = gpu.buffer_from(&[u32::MAX; 1024]).unwrap();
        assert_report(
            &mut module,
            Launch::kernel("through_helper").arg(&words).arg(1025usize),
            &[
                &at("in a closure"),
                &from("fold"),
                &from("calls the helper"),
            ],
        );
        assert_report(
            &mut module,
            Launch::kernel("through_library").arg(&words),
            &[&at("calls the library"), "just past argument 1"],
        );
        // LLVM writes a loop for the copy, and gives it no line.
        let short = gpu.buffer::<u8>(16).unwrap();
        assert_report(
            &mut module,
            Launch::kernel("wild_copy")
                .arg(&words)
                .arg(&short)
                .arg(100usize),
            &[&format!("{}:", line("copy")), "just past argument 2"],
        );
        assert_report(
            &mut module,
            Launch::kernel("into_constant"),
            &[&at("constant"), "store to", "code or constants"],
        );
        assert_report(
            &mut module,
            Launch::kernel("wild_call").arg(Arg::pointer(0)),
            &[&at("calls the pointer"), "jump to address 0x0", "null"],
        );
        assert_report(
            &mut module,
            Launch::kernel("bottomless"),
            &[
                &line("recursion"),
                &from("starts to recurse"),
                "stack overflow",
            ],
        );
        assert_report(
            &mut module,
            crowded("own_trap").arg(1isize),
            &[
                &format!("trapped: {CULPRIT} at {}:", line("trap")),
                "trap 2",
            ],
        );
    }
}

/// Cancels the launch once the kernel has set all of its flags, and returns the message.
fn interrupted(gpu: &Gpu, module: &mut Module, launch: Launch, flags: usize) -> String {
    let (flags, cancel) = (gpu.host_buffer(flags).unwrap(), AtomicBool::new(false));
    let error = thread::scope(|scope| {
        let running = scope.spawn(|| module.launch(&launch.arg(&flags).cancel(&cancel)));
        while flags.iter().any(|flag| flag.load(Ordering::Relaxed) == 0) && !running.is_finished() {
            thread::yield_now();
        }
        cancel.store(true, Ordering::Relaxed);
        running.join().unwrap().unwrap_err()
    });
    assert_eq!(error.failure(), Some(&Failure::Cancelled));
    error.to_string()
}

#[test]
fn an_interruption_says_which_waves_wait_at_a_barrier() {
    for &processor in processors() {
        // The waves that pass the loop are the older ones, so they are at the barrier by then.
        let (gpu, mut module) = open(processor, |gpu| {
            (gpu.schedule, gpu.weak_memory) = (Schedule::OldestFirst, false);
        });
        let lanes = module.code().kernels()[0].wave_size;
        let launch = Launch::kernel("never_arrives").block(128 + lanes);
        assert_eq!(
            interrupted(&gpu, &mut module, launch, 1),
            format!(
                "the kernel was interrupted: 1 wave at {} (block 0,0,0 thread 128,0,0); \
                 {} waves waiting at the barrier at {} (block 0,0,0 thread 0,0,0 and others)",
                line("spins"),
                128 / lanes,
                line("barrier"),
            ),
            "{processor}"
        );
    }
}

#[test]
fn an_interruption_lists_only_the_most_crowded_lines() {
    let (gpu, mut module) = open("gfx1100", |gpu| gpu.resident_waves = 20);
    let message = interrupted(&gpu, &mut module, Launch::kernel("scattered").grid(25), 20);
    let parts: Vec<&str> = message.split("; ").collect();
    let first = format!(
        "the kernel was interrupted: 11 waves at {} (block 9,0,0 thread 0,0,0 and others)",
        line("most blocks")
    );
    assert_eq!(parts[0], first);
    assert_eq!(
        parts[8..],
        ["2 waves at 2 other places", "5 blocks not started"]
    );
}
