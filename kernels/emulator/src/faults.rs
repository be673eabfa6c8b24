//! Kernels that go wrong.

use core::hint::black_box;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use crate::thread;

#[inline(never)]
fn descend(depth: u64) -> u64 {
    if depth == 0 {
        0
    } else {
        black_box(descend(depth - 1)) + 1
    }
}

static CONSTANT: u32 = 5;

kernels! {
    fn trap_in(culprit: usize) {
        assert!(thread() != culprit);
    }

    fn copy_word(from: &u32, to: &mut u32) {
        *to = *from;
    }

    fn call(function: extern "C" fn()) {
        function();
    }

    fn recurse(depth: u64, result: &mut u64) {
        *result = descend(depth);
    }

    fn locate_constant(address: &mut &'static u32) {
        *address = &CONSTANT;
    }

    fn add_one(counter: &AtomicU32) {
        counter.fetch_add(1, Relaxed);
    }

    fn spin(started: &AtomicU32, never: &AtomicU32) {
        started.store(1, Relaxed);
        while never.load(Relaxed) != 1 {
            core::hint::spin_loop();
        }
    }
}
