//! What the lanes of a wave do together. NVIDIA calls a wave a warp.
//!
//! The lanes that take part in an operation are those that reach it together.

use super::arch;

/// This thread's place in its wave.
#[inline(always)]
pub fn lane_id() -> u32 {
    arch::lane_id()
}

/// The lanes in a wave: 32 or 64, by the GPU. A workgroup's last wave may have fewer threads.
#[inline(always)]
pub fn wave_size() -> u32 {
    arch::wave_size()
}

/// One bit for each lane that is here and has `condition`. Lane 0 is the lowest bit.
#[inline(always)]
pub fn ballot(condition: bool) -> u64 {
    arch::ballot(arch::active_lanes(), condition)
}

/// The `value` of the lane `from_lane % wave_size()`, or this lane's own if that one is not here.
///
/// ```
/// use wavelibc::gpu::{lane_id, shuffle, wave_size};
///
/// // Every lane of a full wave gets the sum.
/// let mut sum = 1.0f32;
/// for step in 0..wave_size().ilog2() {
///     sum += shuffle(sum, lane_id() ^ 1 << step);
/// }
/// assert_eq!(sum, wave_size() as f32);
/// ```
#[inline(always)]
pub fn shuffle<T: Shuffle>(value: T, from_lane: u32) -> T {
    let (lanes, lane) = (arch::active_lanes(), from_lane % wave_size());
    // The hardware gives zero or garbage for an absent lane, which need not be a `T`.
    let lane = if lanes >> lane & 1 != 0 {
        lane
    } else {
        lane_id()
    };
    value.read_from(Source { lanes, lane })
}

/// A lane that is here, and all that are. Nobody else can make or name one, which seals [`Shuffle`].
#[derive(Clone, Copy)]
pub struct Source {
    lanes: u64,
    lane: u32,
}

/// What [`shuffle`] takes: numbers, `bool`, `char`, and arrays and short tuples of those.
pub trait Shuffle: Copy {
    #[doc(hidden)]
    fn read_from(self, source: Source) -> Self;
}

macro_rules! shuffles {
    ($($([$($generics:tt)*])? for $($type:ty),+: |$value:pat_param, $source:ident| $read:expr;)*) => {$(
        shuffles!(@each [$($($generics)*)?] |$value, $source| $read; $($type),+);
    )*};
    (@each $generics:tt |$value:pat_param, $source:ident| $read:expr; $($type:ty),+) => {
        $(shuffles!(@one $generics $type, |$value, $source| $read);)+
    };
    (@one [$($generics:tt)*] $type:ty, |$value:pat_param, $source:ident| $read:expr) => {
        impl<$($generics)*> Shuffle for $type {
            #[inline(always)]
            fn read_from(self, $source: Source) -> Self {
                let $value = self;
                $read
            }
        }
    };
}

shuffles! {
    for u32: |word, source| arch::read_any_lane(source.lanes, source.lane, word);
    for u8, u16, i8, i16, i32: |value, source| (value as u32).read_from(source) as Self;
    for u64: |value, source| {
        let [low, high] = [value as u32, (value >> 32) as u32].read_from(source);
        Self::from(high) << 32 | Self::from(low)
    };
    for i64, usize, isize: |value, source| (value as u64).read_from(source) as Self;
    for u128, i128: |value, source| {
        let [low, high] = [value as u64, (value >> 64) as u64].read_from(source);
        Self::from(high) << 64 | Self::from(low)
    };
    for f32, f64: |value, source| Self::from_bits(value.to_bits().read_from(source));
    for bool: |value, source| u32::from(value).read_from(source) != 0;
    for char: |value, source| Self::from_u32(u32::from(value).read_from(source)).unwrap_or(value);
    [T: Shuffle, const N: usize] for [T; N]: |mut array, source| {
        for element in &mut array {
            *element = element.read_from(source);
        }
        array
    };
    [A: Shuffle, B: Shuffle] for (A, B): |(a, b), source| (a.read_from(source), b.read_from(source));
    [A: Shuffle, B: Shuffle, C: Shuffle] for (A, B, C): |(a, b, c), source| {
        (a.read_from(source), b.read_from(source), c.read_from(source))
    };
}

#[cfg(gpu)]
shuffles! {
    for f16: |value, source| Self::from_bits(value.to_bits().read_from(source));
}
