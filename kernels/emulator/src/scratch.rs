//! A kernel that reaches its stack in every way.

use core::hint::black_box;

use crate::{Array, thread};

/// A callee gets a flat address, which could point anywhere.
#[inline(never)]
fn sum(words: &[u32]) -> u32 {
    // Its own frame lies above the caller's.
    let own = black_box([words[0], words[1]]);
    own[0] + own[1] + words[2..].iter().sum::<u32>()
}

kernels! {
    /// Fills an array on the stack, changes a word chosen at run time, and has a callee add them up.
    fn sum_of_stack(outputs: &mut Array<u32>) {
        let mut words: [u32; 40] = core::array::from_fn(|at| (thread() * at) as u32);
        words[thread() % 40] += 1000;
        outputs[thread()] = sum(black_box(&words));
    }
}
