//! The softmax of each row of a matrix. A wave takes a row, and its lanes reduce it with shuffles.
//!
//! For 10 rows of 1,000 `f32`s in `x.bin`:
//!
//! ```text
//! wavelibc run examples/softmax --grid 2 --block 128 --arg inout:x.bin:y.bin --arg u32:10 --arg u32:1000
//! ```

#![no_std]
#![feature(abi_gpu_kernel)]

use wavelibc::gpu::{block_dim, block_id, grid_dim, lane_id, shuffle, thread_id, wave_size};
use wavelibc::math::Float;

/// Replaces each row by its softmax. Any grid will do; a workgroup must be whole waves.
///
/// # Safety
/// `matrix` has `rows * columns` elements, and the launch has only an x dimension.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn softmax(matrix: *mut f32, rows: u32, columns: u32) {
    let (threads, lanes) = (block_dim().x, wave_size());
    assert!(
        threads.is_multiple_of(lanes),
        "the block must be whole waves: try 64"
    );
    let wave = (block_id().x * threads + thread_id().x) / lanes;
    let waves = grid_dim().x * threads / lanes;

    for row in (wave..rows).step_by(waves as usize) {
        let start = row as usize * columns as usize;
        let own_elements = || {
            let columns = (lane_id()..columns).step_by(lanes as usize);
            // SAFETY: the element is in the matrix, and no other lane has this row and column.
            columns.map(move |column| unsafe { &mut *matrix.add(start + column as usize) })
        };
        // Less the largest, no exponential overflows.
        let largest = own_elements().fold(f32::MIN, |largest, x| largest.max(*x));
        let largest = over_the_wave(largest, f32::max);
        let mut sum = 0.0;
        for x in own_elements() {
            *x = (*x - largest).exp();
            sum += *x;
        }
        let sum = over_the_wave(sum, |a, b| a + b);
        own_elements().for_each(|x| *x /= sum);
    }
}

/// Combines the values of all lanes, and gives each lane the result.
fn over_the_wave(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for step in 0..wave_size().ilog2() {
        value = combine(value, shuffle(value, lane_id() ^ (1 << step)));
    }
    value
}
