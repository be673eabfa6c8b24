//! Checks that the suite runs small and the emulator's tests run large.

use wavelibc_host::{Launch, Options};

use crate::{Variant, assert_same_lines, build, gpu, run_on};

/// Checks the output of the `ordered` kernel: each thread's three steps once and in order, and a
/// workgroup's last step only after all of its first two.
#[track_caller]
pub fn assert_ordered(text: &str, blocks: usize, threads: usize) {
    let mut next_step = vec![0; blocks * threads];
    let mut before_barrier = vec![0; blocks];
    for line in text.lines() {
        let (id, step) = line.split_once(' ').unwrap();
        let (id, step): (usize, u8) = (id.parse().unwrap(), step.parse().unwrap());
        assert_eq!(step, next_step[id], "thread {id}");
        next_step[id] += 1;
        match step {
            2 => assert_eq!(
                before_barrier[id / threads],
                2 * threads,
                "thread {id} came before the barrier"
            ),
            _ => before_barrier[id / threads] += 1,
        }
    }
    assert!(next_step.iter().all(|&step| step == 3), "lines are missing");
}

/// Has two lanes of each of `blocks` waves print about `len` bytes, one with each kind of call.
pub fn long_strings(len: usize, blocks: u32, options: Options) {
    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..len).map(|_| random.alphanumeric()).collect();
    let gpu = gpu();
    let buffer = gpu.buffer_from(format!("{text}\0").as_bytes()).unwrap();
    let launch = Launch::kernel("long_strings")
        .grid(blocks)
        .block(2)
        .arg(&buffer)
        .arg(len as u32);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), options, launch);
    assert_same_lines(
        &finished.output.stdout(),
        (0..2 * blocks as usize).map(|id| format!("{id} {}", &text[id..])),
    );
}
