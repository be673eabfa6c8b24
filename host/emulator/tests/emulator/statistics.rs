//! The counts agree with the source and with LLVM's listing.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use wavelibc_emulator::disassemble;

use crate::bench::{Bench, PROCESSORS, code};

#[test]
fn straight_code_counts_once_per_wave() {
    for (processor, write_backs) in PROCESSORS.into_iter().zip([0, 3, 3, 3, 0]) {
        let listing = disassemble(code(processor)).unwrap();
        let mut send = listing.iter().filter(|listed| listed.function == "send");
        let len = send.position(|listed| listed.text == "s_endpgm").unwrap() as u64 + 1;

        let bench = Bench::new(processor);
        let counted = bench.run("send", 3, 32, &[bench.host_page().1]);
        assert_eq!(
            (
                counted.waves,
                counted.wave_instructions,
                counted.working_instructions
            ),
            (3, 3 * len, 3 * len)
        );
        assert_eq!(
            (
                counted.host_loads,
                counted.host_stores,
                counted.host_bytes_stored
            ),
            (0, 3 * 2, 3 * 2 * 32 * 4)
        );
        assert_eq!(
            (
                counted.write_backs,
                counted.invalidates,
                counted.host_atomics
            ),
            (write_backs, 0, 0)
        );
        assert_eq!(
            bench.run("send", 3, 32, &[bench.zeroed(512)]).host_stores,
            0
        );
    }
}

#[test]
fn waiting_changes_only_the_total() {
    for bench in PROCESSORS.map(Bench::new) {
        let (words, mailbox) = bench.host_page();
        let dispatch = bench.dispatch("receive", 1, 32, &[mailbox, bench.zeroed(256)]);
        words[1].store(1, Relaxed);
        let at_once = bench.start(&dispatch).statistics;
        assert_eq!((at_once.sleeps, at_once.host_loads), (0, 3));

        let mut waited = at_once;
        while waited.sleeps < 2 {
            words[..2].iter().for_each(|flag| flag.store(0, Relaxed));
            let answer_late = || {
                std::thread::sleep(Duration::from_millis(5));
                words[1].store(1, Relaxed);
            };
            waited = bench
                .run_with_host(&dispatch, &words[0], answer_late)
                .0
                .statistics;
        }
        assert!(waited.wave_instructions > at_once.wave_instructions);
        // A first poll that the compiler has moved out of the loop has slightly different code.
        assert!(
            waited
                .working_instructions
                .abs_diff(at_once.working_instructions)
                <= 8,
            "{waited:?} {at_once:?}"
        );
        assert_eq!(waited.host_loads, at_once.host_loads);
        assert_eq!(
            (waited.host_stores, waited.invalidates),
            (at_once.host_stores, at_once.invalidates)
        );
    }
}
