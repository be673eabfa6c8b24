//! What expressions and programs in Rust use alike on the GPU and on the CPU.

pub use core::hint::black_box as opaque;

/// Fields cost rustc much less than indices do.
#[repr(C)]
pub struct Columns<T>(pub T, pub T, pub T, pub T, pub T, pub T, pub T, pub T);

#[rustfmt::skip]
#[repr(C)]
pub struct Inputs {
    pub u128: Columns<u128>, pub i128: Columns<i128>,
    pub u64: Columns<u64>, pub i64: Columns<i64>, pub f64: Columns<f64>,
    pub u32: Columns<u32>, pub i32: Columns<i32>, pub f32: Columns<f32>,
    pub u16: Columns<u16>, pub i16: Columns<i16>, pub f16: Columns<u16>,
    pub u8: Columns<u8>, pub i8: Columns<i8>,
}

#[rustfmt::skip]
#[repr(C)]
pub union Slot {
    pub u128: u128, pub i128: i128,
    pub u64: u64, pub i64: i64, pub f64: f64,
    pub u32: u32, pub i32: i32, pub f32: f32,
    pub u16: u16, pub i16: i16,
    pub u8: u8, pub i8: i8,
}

pub type Row = crate::Slots<Inputs>;
pub type Out = crate::Slots<Slot>;

/// A uniform number that the compiler does not know.
#[inline(always)]
pub fn knob(index: usize) -> u32 {
    static KNOBS: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
    // SAFETY: it is read through a reference.
    unsafe { core::ptr::read_volatile(&KNOBS[index]) }
}

/// Declares a pointer to a local array. The knob keeps the loop from being unrolled.
macro_rules! array {
    ($name:ident, $type:ty, $len:literal, $first:expr) => {
        let mut storage = core::mem::MaybeUninit::<[$type; $len]>::uninit();
        let $name = &raw mut storage as *mut $type;
        for index in 0..$len * knob(1) {
            *$name.add(index as usize) = ($first + index * 7) as $type;
        }
    };
}

#[inline(always)]
pub fn hash_of_wide(value: u64) -> u32 {
    (value ^ value >> 32) as u32
}

/// A NaN's bits may differ between processors.
#[inline(always)]
pub fn hash_of_float(value: f64) -> u32 {
    match value.is_nan() {
        true => 1,
        false => hash_of_wide(value.to_bits()),
    }
}
