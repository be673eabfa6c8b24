//! What expressions and programs in Rust use alike on the GPU and on the CPU.

#[rustfmt::skip]
#[repr(C)]
pub struct Inputs {
    pub u128: [u128; 8], pub i128: [i128; 8],
    pub u64: [u64; 8], pub i64: [i64; 8], pub f64: [f64; 8],
    pub u32: [u32; 8], pub i32: [i32; 8], pub f32: [f32; 8],
    pub u16: [u16; 8], pub i16: [i16; 8], pub f16: [u16; 8],
    pub u8: [u8; 8], pub i8: [i8; 8],
}

#[rustfmt::skip]
#[derive(Clone, Copy)]
#[repr(C)]
pub union Slot {
    pub u128: u128, pub i128: i128,
    pub u64: u64, pub i64: i64, pub f64: f64,
    pub u32: u32, pub i32: i32, pub f32: f32,
    pub u16: u16, pub i16: i16,
    pub u8: u8, pub i8: i8,
}

pub type Row = [Inputs; crate::SLOTS];
pub type Out = [Slot; crate::SLOTS];

/// A uniform number that the compiler does not know.
#[inline(always)]
pub fn knob(index: usize) -> u32 {
    static KNOBS: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
    // SAFETY: it is read through a reference.
    unsafe { core::ptr::read_volatile(&KNOBS[index]) }
}
