//! Which generated calls become kernels.

use std::num::NonZeroU64;

use super::generate::{Arg, Call};

const CALLS_PER_KERNEL: u64 = 16;

/// The environment variable that changes [`kernels`].
pub const KERNELS_VARIABLE: &str = "WAVELIBC_FORMAT_KERNELS";

/// How many kernels there are of each kind. Zero is refused, since the tests would check nothing.
pub fn kernels() -> u64 {
    let parse = |count: String| count.parse::<NonZeroU64>().expect(KERNELS_VARIABLE).get();
    std::env::var(KERNELS_VARIABLE).map_or(20, parse)
}

/// Ends the text of every call.
pub const END: &[u8] = b"<end>\n";

/// The calls of one kernel, through the macro or through the C function.
pub fn calls(kernel: u64, through_macro: bool) -> impl Iterator<Item = Call> {
    let call = |seed| {
        let mut call = Call::random(&mut fastrand::Rng::with_seed(seed));
        call.tail.extend(END);
        call
    };
    // Rust cannot pass a vector to a variadic function.
    let can_be_made = move |call: &Call| {
        through_macro
            || !call
                .conversions
                .iter()
                .any(|conversion| matches!(conversion.value, Arg::Vector { .. }))
    };
    (1000 * kernel..)
        .map(call)
        .filter(can_be_made)
        .take(CALLS_PER_KERNEL as usize)
}
