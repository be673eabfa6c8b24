//! The kernels, and the types that they share with the host.

#![no_std]

use bytemuck::{Pod, Zeroable};
use wavelibc::gpu::{block_dim, block_id, thread_id};

/// The values that may stay.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Limits {
    pub low: f32,
    pub high: f32,
}

impl Limits {
    pub fn apply(self, value: f32) -> f32 {
        value.max(self.low).min(self.high)
    }
}

/// Each thread clamps one value, and says so if that changes it.
///
/// # Safety
/// `clamped` has room for all the values.
#[wavelibc::kernel]
pub unsafe fn clamp(values: &[f32], limits: Limits, clamped: *mut f32) {
    let at = (block_id().x * block_dim().x + thread_id().x) as usize;
    if let Some(&value) = values.get(at) {
        let result = limits.apply(value);
        if result != value {
            wavelibc::println!("values[{at}] = {value} becomes {result}");
        }
        // SAFETY: the caller's promise, and no other thread has this place.
        unsafe { clamped.add(at).write(result) };
    }
}

/// `cargo test` runs this on the CPU, and `wavelibc test kernels` on the GPU.
#[wavelibc::test]
fn a_value_within_the_limits_stays() {
    wavelibc::assert_eq!(
        Limits {
            low: 0.0,
            high: 1.0
        }
        .apply(0.5),
        0.5
    );
}
