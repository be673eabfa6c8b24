//! A barrier between two branches on one condition. A compiler that joins them copies it.

use core::hint::black_box;

use wavelibc::gpu::barrier;

use crate::thread;

/// Every third thread writes a word, and the others then read the one before theirs. A macro, so
/// that rustc's own optimiser sees the whole of it in each kernel.
macro_rules! hand_over {
    ($words:ident, $wait:expr) => {
        let me = thread();
        let writes = me == me / 3 * 3;
        if writes {
            // SAFETY: there is a word for each thread.
            unsafe { *$words.add(me) = 1000 + me as u32 };
        }
        $wait;
        if !writes {
            // SAFETY: the same, and the barrier lies between the write and this read.
            unsafe { *$words.add(me) = *$words.add(me / 3 * 3) };
        }
    };
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn barrier_in_line(words: *mut u32) {
    hand_over!(words, barrier());
}

/// Recursive, so that it is never inlined.
#[cold]
fn meet(times: u32) {
    if times > 1 {
        meet(times / 2);
        meet(times - times / 2);
    }
    barrier();
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn barrier_in_a_function(words: *mut u32, times: u32) {
    hand_over!(words, meet(times));
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn barrier_behind_a_pointer(words: *mut u32) {
    let wait: fn() = black_box(barrier);
    hand_over!(words, wait());
}
