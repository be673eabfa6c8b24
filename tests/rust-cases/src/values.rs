//! Seeded values of every printable type.

use core::ops::{Bound, ControlFlow, Range, RangeInclusive};
use core::ptr::{self, NonNull};
use core::task::Poll;
use core::time::Duration;

use wavelibc::Format;
use wavelibc::gpu::Dim3;

/// SplitMix64, which needs no `std`.
pub struct Seed(pub u64);

impl Seed {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (((self.bits() >> 32) * limit as u64) >> 32) as usize
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn any<T: Arbitrary>(&mut self) -> T {
        T::arbitrary(self)
    }
}

pub trait Arbitrary {
    fn arbitrary(seed: &mut Seed) -> Self;
}

macro_rules! arbitrary {
    ($($([$($generics:tt)*])? for $type:ty: |$seed:pat_param| $value:expr;)*) => {$(
        impl<$($($generics)*)?> Arbitrary for $type {
            fn arbitrary($seed: &mut Seed) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        arbitrary! {
            for $type: |seed| match seed.below(8) {
                0 => seed.pick(&[0, 10, 25, 95, Self::MIN, Self::MAX]),
                _ => (u128::from(seed.bits()) << 64 | u128::from(seed.bits())) as Self >> seed.below(Self::BITS as usize),
            };
        }
    )*};
}

integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

macro_rules! floats {
    ($($type:ty),*) => {$(
        arbitrary! {
            for $type: |seed| match seed.below(4) {
                0 => seed.pick(&[0.0, -0.0, 0.5, 2.5, 25.0, 9.5, 1e16, 1e-4, 9e-5, -Self::NAN, -Self::INFINITY, Self::MAX]),
                1 => Self::from_bits(seed.bits() as _),
                _ => Self::from(seed.any::<i16>()) * seed.pick(&[1.0, 0.5, 0.125, 0.001, 1e-9, 1e14]),
            };
        }
    )*};
}

floats!(f32, f64);

#[derive(Debug, Format)]
pub struct Unit;

#[derive(Debug, Format)]
pub struct Empty {}

#[derive(Debug, Format)]
pub struct Meters(f32);

#[derive(Debug, Format)]
#[repr(C, packed)]
pub struct Packed {
    flag: bool,
    count: u32,
}

#[derive(Debug, Format)]
pub struct Grid<'a, T, const N: usize = 2>
where
    T: Copy,
{
    r#type: &'a str,
    cells: [T; N],
}

#[derive(Debug, Format)]
pub enum Axis {
    X = 1 << 2,
    Y,
}

#[derive(Debug, Format)]
pub enum Event {
    Idle,
    Nothing(),
    Moved(Axis, Meters),
    Hit {
        unit: Unit,
        empty: Empty,
        normal: Option<(i8, f64)>,
    },
}

#[derive(Debug, Format)]
pub struct Chain<'a>(pub u8, pub Option<&'a Chain<'a>>);

arbitrary! {
    for (): |_| ();
    for bool: |seed| seed.below(2) == 0;
    for char: |seed| seed.pick(&['a', '\'', '"', '\n', '\0', '{', 'é', '\u{301}', '\u{200b}', '🌊', char::MAX]);
    for &'static str: |seed| seed.pick(&["", "a", "four", "{} %s\0", "it's \"\\\"\n\t", "ünï\u{301}cödé 🌊 text"]);
    for &'static [i16]: |seed| &[-1, 2, -300, 4000, 0][..seed.below(6)];
    for &'static [(u8, &'static str)]: |seed| &[(1, "one"), (2, ""), (3, "three")][..seed.below(4)];
    for *const u32: |seed| ptr::without_provenance(seed.any());
    for *mut [u8]: |seed| ptr::slice_from_raw_parts_mut(ptr::without_provenance_mut(seed.any()), seed.any());
    for NonNull<u8>: |seed| NonNull::new(ptr::without_provenance_mut(seed.any())).unwrap_or(NonNull::dangling());
    [T: Arbitrary, const N: usize] for [T; N]: |seed| core::array::from_fn(|_| seed.any());
    [A: Arbitrary] for (A,): |seed| (seed.any(),);
    [A: Arbitrary, B: Arbitrary] for (A, B): |seed| (seed.any(), seed.any());
    [A: Arbitrary, B: Arbitrary, C: Arbitrary] for (A, B, C): |seed| (seed.any(), seed.any(), seed.any());
    [T: Arbitrary] for Option<T>: |seed| (seed.below(3) > 0).then(|| seed.any());
    [T: Arbitrary, E: Arbitrary] for Result<T, E>: |seed| if seed.any() { Ok(seed.any()) } else { Err(seed.any()) };
    for heapless::String<32>: |seed| seed.any::<&str>().try_into().unwrap_or_default();
    [T: Arbitrary] for heapless::Vec<T, 4>: |seed| (0..seed.below(5)).map(|_| seed.any()).collect();
    [T: Arbitrary] for Range<T>: |seed| seed.any()..seed.any();
    for RangeInclusive<u8>: |seed| {
        let mut range = seed.below(3) as u8..=seed.below(3) as u8;
        range.next();
        range
    };
    [T: Arbitrary] for Bound<T>: |seed| match seed.below(3) {
        0 => Self::Included(seed.any()),
        1 => Self::Excluded(seed.any()),
        _ => Self::Unbounded,
    };
    [B: Arbitrary, C: Arbitrary] for ControlFlow<B, C>: |seed| seed.any::<Result<C, B>>().map_or_else(Self::Break, Self::Continue);
    [T: Arbitrary] for Poll<T>: |seed| seed.any::<Option<T>>().map_or(Self::Pending, Self::Ready);
    for Dim3: |seed| Self { x: seed.any(), y: seed.any(), z: seed.any() };
    for Duration: |seed| Self::new(seed.any::<Option<u64>>().unwrap_or(0), seed.any::<u32>() % 1_000_000_000);
    for Packed: |seed| Self { flag: seed.any(), count: seed.any() };
    [T: Arbitrary + Copy] for Grid<'static, T>: |seed| Self { r#type: seed.any(), cells: seed.any() };
    for Event: |seed| match seed.below(5) {
        0 => Self::Idle,
        1 => Self::Nothing(),
        2 => Self::Moved(if seed.any() { Axis::X } else { Axis::Y }, Meters(seed.any())),
        _ => Self::Hit { unit: Unit, empty: Empty {}, normal: seed.any() },
    };
}
