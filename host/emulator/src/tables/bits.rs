//! Bit manipulation that several tables share.

/// `width` bits from `offset` up.
pub(super) fn field(value: u64, offset: u32, width: u32) -> u64 {
    value >> offset & !u64::MAX.unbounded_shl(width)
}

/// Like `field`, with the sign extended.
pub(super) fn signed_field(value: i64, offset: u32, width: u32) -> i64 {
    let unused = 64 - width.min(64);
    (value >> offset)
        .unbounded_shl(unused)
        .unbounded_shr(unused)
}

/// A count of bits, or all ones when it covers the whole operand.
pub(super) fn found(count: u32, width: u32) -> u32 {
    if count == width { u32::MAX } else { count }
}

pub(super) fn pack(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

pub(super) fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

pub(super) fn u24(value: u32) -> u64 {
    field(value.into(), 0, 24)
}

pub(super) fn i24(value: i32) -> i64 {
    signed_field(value.into(), 0, 24)
}

pub(super) fn median<T: Ord + Copy>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

/// Each byte of `selectors` picks a byte of `bytes`, the sign of one of its halves, or a constant.
pub(super) fn permute(bytes: u64, selectors: u32) -> u32 {
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        8..12 => ((bytes >> (16 * (selector - 8))) as i16 >> 15) as u8,
        12 => 0,
        _ => 0xff,
    }))
}

/// The sum of `term` over the corresponding `width`-bit fields of two words.
pub(super) fn sum_fields(a: u32, b: u32, width: u32, term: fn(u64, u64) -> u64) -> u32 {
    let term = |at| term(field(a.into(), at, width), field(b.into(), at, width));
    (0..32)
        .step_by(width as usize)
        .map(term)
        .fold(0, u64::wrapping_add) as u32
}

/// Any function of three words, given by its truth table.
pub(super) fn truth_table(a: u32, b: u32, c: u32, table: u32) -> u32 {
    let pick = |word: u32, set: u32| if set != 0 { word } else { !word };
    (0..8)
        .filter(|row| table >> row & 1 != 0)
        .fold(0, |all, row| {
            all | pick(a, row & 4) & pick(b, row & 2) & pick(c, row & 1)
        })
}
