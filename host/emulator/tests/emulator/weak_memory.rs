//! Litmus tests: correct fences always work, and each missing one shows.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::thread;
use std::time::Duration;

use wavelibc_emulator::{Config, FaultKind, disassemble};

use crate::bench::{Bench, PROCESSORS, S_NOP, code, edited, patched, scale};

const TO_HOST: usize = 0;
const TO_DEVICE: usize = 1;
const DATA: std::ops::Range<usize> = 64..96;

fn weak(processor: &str, code: &[u8], seed: u64) -> Bench {
    let mut config = Config::new(processor);
    (config.weak_memory, config.seed) = (true, seed);
    Bench::with(config, code)
}

/// Whether the host found the data when it saw the flag.
fn host_receives(processor: &str, code: &[u8], seed: u64) -> bool {
    let bench = weak(processor, code, seed);
    let (words, mailbox) = bench.host_page();
    let complete = || words[DATA].iter().all(|word| word.load(Relaxed) == 42);
    let (outcome, on_time) = bench.run_with_host(
        &bench.dispatch("send", 1, 32, &[mailbox]),
        &words[TO_HOST],
        complete,
    );
    assert_eq!(outcome.result, Ok(()));
    assert!(complete(), "the end of a dispatch delivers everything");
    on_time
}

/// Whether the kernel found the data when it saw the flag.
fn kernel_receives(processor: &str, code: &[u8], seed: u64) -> bool {
    let bench = weak(processor, code, seed);
    let ((words, mailbox), seen) = (bench.host_page(), bench.zeroed(8 * 32));
    let (outcome, ()) = bench.run_with_host(
        &bench.dispatch("receive", 1, 32, &[mailbox, seen]),
        &words[TO_HOST],
        || {
            words[DATA].iter().for_each(|word| word.store(42, Relaxed));
            words[TO_DEVICE].store(1, Release);
        },
    );
    assert_eq!(outcome.result, Ok(()));
    bench.u32s(seen, 64) == [0, 42].repeat(32)
}

#[test]
fn fenced_messages_arrive_whole() {
    for processor in PROCESSORS {
        for seed in 0..20 * scale() as u64 {
            assert!(
                host_receives(processor, code(processor), seed),
                "{processor}, seed {seed}"
            );
            assert!(
                kernel_receives(processor, code(processor), seed),
                "{processor}, seed {seed}"
            );
        }
    }
}

#[test]
fn each_missing_part_of_a_release_shows() {
    let parts = [
        ("gfx1100", "s_waitcnt_vscnt"),
        ("gfx942", "buffer_wbl2"),
        ("gfx942", "s_waitcnt vmcnt(0)"),
        ("gfx1201", "global_wb"),
        ("gfx1201", "s_wait_storecnt"),
        ("gfx90a", "buffer_wbl2"),
        ("gfx90a", "s_waitcnt vmcnt(0)"),
        ("gfx1030", "s_waitcnt_vscnt"),
    ];
    for (processor, part) in parts {
        let code = patched(processor, "send", S_NOP, |text| text.starts_with(part));
        // One seed is enough unless the host thread gets no time at all.
        assert!(
            (0..20).any(|seed| !host_receives(processor, &code, seed)),
            "{processor} without {part}"
        );
    }
}

#[test]
fn each_missing_part_of_an_acquire_shows() {
    let parts = [
        ("gfx1100", "buffer_gl0_inv"),
        ("gfx1100", "buffer_gl1_inv"),
        ("gfx942", "buffer_inv"),
        ("gfx1201", "global_inv"),
        ("gfx90a", "buffer_invl2"),
        ("gfx90a", "buffer_wbinvl1_vol"),
        ("gfx1030", "buffer_gl0_inv"),
        ("gfx1030", "buffer_gl1_inv"),
    ];
    for (processor, part) in parts {
        let code = patched(processor, "receive", S_NOP, |text| text.starts_with(part));
        assert!(
            (0..5).all(|seed| !kernel_receives(processor, &code, seed)),
            "{processor} without {part}"
        );
    }
}

#[test]
fn a_poll_that_may_hit_a_cache_never_sees_the_flag() {
    // Each modifier of the polling load, with its bit in the instruction.
    let modifiers = [
        ("gfx1100", "glc", 14),
        ("gfx942", "sc0", 16),
        ("gfx942", "sc1", 25),
        ("gfx1201", "SCOPE_SYS", 50),
        ("gfx90a", "glc", 16),
        ("gfx1030", "glc", 16),
        ("gfx1030", "dlc", 12),
    ];
    for (processor, modifier, bit) in modifiers {
        let is_poll = |text: &str| text.contains("_load_") && text.contains(modifier);
        let code = edited(processor, "receive", is_poll, |bytes| {
            bytes[bit / 8] ^= 1 << (bit % 8)
        });
        let listing = disassemble(&code).unwrap();
        assert!(
            !listing
                .iter()
                .any(|listed| listed.function == "receive" && is_poll(&listed.text))
        );

        let bench = weak(processor, &code, 0);
        let (words, mailbox) = bench.host_page();
        let dispatch = bench.dispatch("receive", 1, 32, &[mailbox, bench.zeroed(8 * 32)]);
        let cancel = AtomicBool::new(false);
        let result = thread::scope(|scope| {
            let running = scope.spawn(|| bench.gpu.run(&dispatch, &cancel).result);
            while words[TO_HOST].load(Relaxed) == 0 && !running.is_finished() {
                thread::yield_now();
            }
            words[TO_DEVICE].store(1, Release);
            thread::sleep(Duration::from_millis(100));
            cancel.store(true, Relaxed);
            running.join().unwrap()
        });
        assert_eq!(
            result.map_err(|fault| fault.kind),
            Err(FaultKind::Cancelled),
            "{processor} without {modifier}"
        );
    }
}

#[test]
fn an_acquire_before_the_wait_shows() {
    for processor in PROCESSORS {
        let bench = weak(processor, code(processor), 0);
        let ((flags, mailbox), (words, data)) = (bench.host_page(), bench.host_page());
        let seen = bench.zeroed(8 * 32);
        let dispatch = bench.dispatch("acquire_too_early", 1, 32, &[mailbox, data, seen]);
        let (outcome, ()) = bench.run_with_host(&dispatch, &flags[TO_HOST], || {
            words[DATA].iter().for_each(|word| word.store(42, Relaxed));
            flags[TO_DEVICE].store(1, Release);
        });
        assert_eq!(
            (outcome.result, bench.u32s(seen, 64)),
            (Ok(()), vec![0; 64]),
            "{processor}"
        );
    }
}

#[test]
fn stores_to_one_word_stay_in_order() {
    for (processor, seed) in PROCESSORS.into_iter().zip(0..) {
        let bench = weak(processor, code(processor), seed);
        let ((words, address), wrong) = (bench.host_page(), bench.zeroed(4));
        bench.run("overwrite", 1, 64, &[address, wrong]);
        assert_eq!(bench.u32s(wrong, 1), [0]);
        let last: Vec<_> = words[..256].iter().map(|word| word.load(Relaxed)).collect();
        assert_eq!(last, [[40; 64], [37; 64], [38; 64], [39; 64]].concat());
    }
}

#[test]
fn a_trap_loses_only_what_was_not_released() {
    let survives = |processor, code: &[u8], seed| {
        let bench = weak(processor, code, seed);
        let (words, mailbox) = bench.host_page();
        assert_eq!(
            bench
                .try_run("send_and_trap", 1, 32, &[mailbox])
                .result
                .unwrap_err()
                .kind,
            FaultKind::Trap(2)
        );
        assert_eq!(words[TO_HOST].load(Relaxed), 1);
        words[DATA].iter().all(|word| word.load(Relaxed) == 42)
    };
    for processor in PROCESSORS {
        assert!((0..10).all(|seed| survives(processor, code(processor), seed)));
    }
    let unreleased = patched("gfx942", "send_and_trap", S_NOP, |text| {
        text.starts_with("buffer_wbl2")
    });
    assert!((0..10).any(|seed| !survives("gfx942", &unreleased, seed)));
}

#[test]
fn a_register_is_of_no_use_before_the_wait_for_its_load() {
    // A wait for a vector load, and one for the scalar load of the arguments.
    let waits = |processor| match processor {
        "gfx1201" => ["s_wait_loadcnt", "s_wait_kmcnt"],
        _ => ["vmcnt", "lgkmcnt"],
    };
    for processor in PROCESSORS {
        for (wait, file) in waits(processor).into_iter().zip(['v', 's']) {
            let code = patched(processor, "overwrite", S_NOP, |text| text.contains(wait));
            let run = |bench: Bench| {
                let buffers = [bench.zeroed(1024), bench.zeroed(4)];
                bench
                    .try_run("overwrite", 1, 64, &buffers)
                    .result
                    .map_err(|fault| fault.kind)
            };
            let result = run(weak(processor, &code, 0));
            assert!(
                matches!(&result, Err(FaultKind::NotWaitedFor(register)) if register.starts_with(file)),
                "{processor} without {wait}: {result:?}"
            );
            assert_eq!(run(Bench::with(Config::new(processor), &code)), Ok(()));
        }
    }
}
