//! Words of 8 bytes and rows of 16, as lanes of 32 bits, which is what the vector unit computes with.

#[cfg(target_arch = "amdgpu")]
pub use core::simd::{u32x2 as Word, u32x4 as Row};
#[cfg(not(target_arch = "amdgpu"))]
pub type Word = [u32; 2];
#[cfg(not(target_arch = "amdgpu"))]
pub type Row = [u32; 4];

pub const WORD: usize = size_of::<Word>();
pub const ROW: usize = size_of::<Row>();

const LOW_BITS: u32 = 0x0101_0101;
pub const TOP_BITS: u32 = 0x8080_8080;

/// # Safety
/// The bytes can be read.
#[inline(always)]
pub unsafe fn read<T>(place: *const u8) -> T {
    // SAFETY: the caller's promise.
    unsafe { place.cast::<T>().read_unaligned() }
}

/// The start of the aligned word or row that holds `place`.
#[inline(always)]
pub fn aligned(place: *const u8, size: usize) -> *const u8 {
    // By way of an integer it is one instruction.
    core::ptr::with_exposed_provenance(place.expose_provenance() & !(size - 1))
}

/// Keeps LLVM from rewriting the operations on either side, which would take more instructions.
#[inline(always)]
pub fn as_written(bits: u32) -> u32 {
    #[cfg(target_arch = "amdgpu")]
    // SAFETY: this is LLVM's signature, and the intrinsic has no precondition.
    unsafe extern "unadjusted" {
        #[link_name = "llvm.annotation.i32.p0"]
        safe fn marked(value: u32, text: *const u8, file: *const u8, line: u32) -> u32;
    }
    #[cfg(target_arch = "amdgpu")]
    return marked(bits, core::ptr::null(), core::ptr::null(), 1);
    #[cfg(not(target_arch = "amdgpu"))]
    bits
}

/// The top bit of the first byte that is sought is set, and none before it. The other bits mean nothing.
#[inline(always)]
pub fn marks(bytes: u32, [first, second]: [u8; 2]) -> u32 {
    let zeros = |bytes: u32| bytes.wrapping_sub(LOW_BITS) & !bytes;
    zeros(bytes ^ (u32::from(first) * LOW_BITS)) | zeros(bytes ^ (u32::from(second) * LOW_BITS))
}

/// It is 0 just if no byte is sought.
#[inline(always)]
pub fn matches(row: Row, sought: [u8; 2]) -> u32 {
    let all = marks(row[0], sought)
        | marks(row[1], sought)
        | marks(row[2], sought)
        | marks(row[3], sought);
    as_written(all) & TOP_BITS
}

/// It is 0 just if they are equal.
#[inline(always)]
pub fn differences(left: Row, right: Row) -> u32 {
    as_written(
        (left[0] ^ right[0]) | (left[1] ^ right[1]) | (left[2] ^ right[2]) | (left[3] ^ right[3]),
    )
}

/// How many bytes of a word come before its first bit that is set: 8 if there is none.
#[inline(always)]
pub fn bytes_before(low: u32, high: u32) -> u32 {
    let (bits, skipped) = if low != 0 { (low, 0) } else { (high, 4) };
    skipped + bits.trailing_zeros() / 8
}
