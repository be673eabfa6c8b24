//! Runs the seeded calls of `wavelibc-rust-cases`, and compares them with `std`'s.

use std::sync::mpsc;

use wavelibc_host::output::{Call, Callback};
use wavelibc_host::{CodeObject, Gpu, Launch, Options};
use wavelibc_rust_cases::on_cpu::{self, Group};

const THREADS: usize = 96;

/// Asserts that each thread of each group's kernel prints, call by call, what `std` does for its seed.
pub fn assert_calls_equal_std(gpu: &Gpu, code: &CodeObject, groups: &[(&str, Group)]) {
    let (sender, calls) = mpsc::channel();
    let sink = Callback::new(move |call: &Call| {
        let text = String::from_utf8_lossy(call.text).into_owned();
        sender.send((call.origin.thread[0] as usize, text)).unwrap();
    });
    let mut module = gpu.load(code, Options::new().sink(sink)).unwrap();
    for &(name, group) in groups {
        let launch = Launch::kernel(name).block(THREADS as u32);
        module.launch(&launch.timeout(crate::run::TIMEOUT)).unwrap();
        let mut printed = vec![Vec::new(); THREADS];
        calls
            .try_iter()
            .for_each(|(thread, text)| printed[thread].push(text));
        for (thread, printed) in (0..).zip(printed) {
            let expected = on_cpu::calls(group, thread).into_iter();
            let expected: Vec<_> = expected.map(|(text, _)| text + "\n").collect();
            assert_eq!(printed, expected, "{name}, thread {thread}");
        }
    }
}
