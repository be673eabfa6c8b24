//! The searches, a word of 8 bytes or a row of 16 at a time. The promises are those of `bytes.rs`.
//!
//! A string's end is not known beforehand, so these read on to the end of the aligned row that holds
//! it. Pages, shared memory and a thread's stack all end with a row, so that cannot fault.

use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::compiler_fence;

use super::rows::{
    ROW, Row, TOP_BITS, WORD, Word, aligned, as_written, bytes_before, differences, marks, matches,
    read,
};

/// Stands on both sides of a search, which may read beyond a variable. LLVM takes such a read to be of
/// some other memory, and would move the variable's stores past it, or drop them.
#[inline(always)]
fn keep_stores_in_place() {
    compiler_fence(SeqCst);
}

/// So many bytes at the start are equal: at least the first, which is, and fewer than `len`.
#[inline(always)]
pub unsafe fn equal_bytes(left: *const u8, right: *const u8, len: usize) -> usize {
    let mut at = 1;
    // SAFETY: each loop leaves more bytes than it reads.
    unsafe {
        if len > 1 + 4 {
            let mut goes_on = len - at > ROW;
            while goes_on {
                let is_equal = differences(read(left.add(at)), read(right.add(at))) == 0;
                at += if is_equal { ROW } else { 0 };
                goes_on = is_equal & (len - at > ROW);
            }
            goes_on = len - at > 4;
            while goes_on {
                let is_equal = read::<u32>(left.add(at)) == read::<u32>(right.add(at));
                at += if is_equal { 4 } else { 0 };
                goes_on = is_equal & (len - at > 4);
            }
        }
    }
    at
}

#[inline(always)]
pub unsafe fn position(start: *const u8, sought: [u8; 2], limit: Option<usize>) -> usize {
    // A short string is quickest byte by byte. After seven, an aligned word starts within it.
    macro_rules! singly {
        ($($at:literal)*) => {$(
            if limit == Some($at) {
                return $at;
            }
            // SAFETY: the caller's promise, and no byte before this one is sought.
            let byte = unsafe { start.add($at).read() };
            if as_written((byte ^ sought[0]).min(byte ^ sought[1]).into()) == 0 {
                return $at;
            }
        )*};
    }
    singly!(0 1 2 3 4 5 6);
    if limit == Some(7) {
        return 7;
    }
    // SAFETY: as above.
    unsafe { position_from_eighth(start, sought, limit) }
}

#[inline(always)]
unsafe fn position_from_eighth(start: *const u8, sought: [u8; 2], limit: Option<usize>) -> usize {
    /// The lanes turn to rows together, after this many words.
    const WORDS_FIRST: u32 = 4;
    let end = limit.map(|limit| start.wrapping_add(limit.min(isize::MAX as usize)));
    let is_within = |place: *const u8| end.is_none_or(|end| place < end);
    let (mut place, mut words) = (aligned(start.wrapping_add(WORD - 1), WORD), 0);

    keep_stores_in_place();
    // SAFETY: each word or row starts within the limit, and no byte before it is sought.
    let (low, high) = unsafe {
        loop {
            if words == WORDS_FIRST {
                core::hint::cold_path();
                place = aligned(place, ROW);
                while {
                    let row: Row = read(place);
                    place = place.wrapping_add(ROW);
                    (matches(row, sought) == 0) & is_within(place)
                } {}
                place = aligned(place.wrapping_sub(1), ROW);
            }
            let word: Word = read(place);
            let (low, high) = (marks(word[0], sought), marks(word[1], sought));
            (place, words) = (place.wrapping_add(WORD), words.wrapping_add(1));
            if (as_written(low | high) & TOP_BITS != 0) | !is_within(place) {
                break (low & TOP_BITS, high & TOP_BITS);
            }
        }
    };
    keep_stores_in_place();
    let found = place.addr() - start.addr() - (WORD as u32 - bytes_before(low, high)) as usize;
    limit.map_or(found, |limit| found.min(limit))
}

#[inline(always)]
pub unsafe fn compare_strings(left: *const u8, right: *const u8, limit: Option<usize>) -> i32 {
    // Short strings, and most that differ, are quickest byte by byte.
    macro_rules! singly {
        ($($at:literal)*) => {$(
            if limit == Some($at) {
                return 0;
            }
            // SAFETY: the caller's promise, and the bytes before are equal and no NULs.
            let (own, other) = unsafe { (left.add($at).read(), right.add($at).read()) };
            let difference = as_written(u32::from(own).wrapping_sub(other.into()));
            if (difference != 0) | (own == 0) {
                return difference as i32;
            }
        )*};
    }
    singly!(0 1 2 3);
    match limit {
        Some(4) => 0,
        // SAFETY: as above.
        _ => unsafe { compare_words(left.add(4), right.add(4), limit.map(|limit| limit - 4)) },
    }
}

/// The limit is not 0.
#[inline(always)]
unsafe fn compare_words(mut left: *const u8, mut right: *const u8, limit: Option<usize>) -> i32 {
    /// The lanes turn to rows together, after so many steps that two rows lie behind each.
    const STEPS_FIRST: u32 = 10;
    let end = limit.map(|limit| left.wrapping_add(limit.min(isize::MAX as usize)));
    let mut steps = 0u32;
    keep_stores_in_place();
    // SAFETY: both places are within the limit, and the bytes before them are equal and no NULs.
    let (own, other, ends) = unsafe {
        loop {
            if steps == STEPS_FIRST {
                core::hint::cold_path();
                (left, right) =
                    after_equal_rows(aligned(left, ROW), right.sub(left.addr() % ROW), end);
            }
            // A step goes as far as the nearer end of the two aligned words.
            let ((own, own_gap), (other, other_gap)) = (rest_of_word(left), rest_of_word(right));
            let mut gap = own_gap.max(other_gap);
            if let Some(end) = end {
                gap = gap.max(8 * (WORD - (end.addr() - left.addr()).min(WORD)) as u32);
            }
            let ending =
                |own: u32, other: u32| as_written((own ^ other) | marks(own, [0; 2]) & TOP_BITS);
            let halves = [
                ending(own as u32, other as u32),
                ending((own >> 32) as u32, (other >> 32) as u32),
            ];
            let ends = (u64::from(halves[0]) | u64::from(halves[1]) << 32) & u64::MAX >> gap;
            let step = (WORD as u32 - gap / 8) as usize;
            (left, right, steps) = (
                left.wrapping_add(step),
                right.wrapping_add(step),
                steps.wrapping_add(1),
            );
            if (ends != 0) | end.is_some_and(|end| left >= end) {
                break (own, other, ends);
            }
        }
    };
    keep_stores_in_place();
    // At the limit, the first bytes are as equal as the rest.
    let place = ends.trailing_zeros() & 56;
    i32::from((own >> place) as u8) - i32::from((other >> place) as u8)
}

/// The bytes from `place` to the end of their aligned word, and how many bits are missing above them.
///
/// # Safety
/// The byte at `place` can be read.
#[inline(always)]
unsafe fn rest_of_word(place: *const u8) -> (u64, u32) {
    let gap = 8 * (place.addr() % WORD) as u32;
    // SAFETY: a word lies wholly within whatever holds one of its bytes.
    (unsafe { read::<u64>(aligned(place, WORD)) } >> gap, gap)
}

/// Goes on while whole rows are equal and have no NUL, but not to the left side's `end`.
///
/// # Safety
/// As for [`compare_strings`]. `left` starts a row, and a row or more of each string lies behind.
#[inline(always)]
unsafe fn after_equal_rows(
    mut left: *const u8,
    mut right: *const u8,
    end: Option<*const u8>,
) -> (*const u8, *const u8) {
    let has_more = |left: *const u8| end.is_none_or(|end| left.wrapping_add(ROW) < end);
    // SAFETY: the right side's row lies in two aligned ones. The first of those has no NUL, so the
    // second can be read.
    unsafe {
        if (matches(read(aligned(right, ROW)), [0; 2]) == 0) & has_more(left) {
            while {
                let unequal = differences(read(left), read(right));
                (left, right) = (left.wrapping_add(ROW), right.wrapping_add(ROW));
                (unequal | matches(read(aligned(right, ROW)), [0; 2]) == 0) & has_more(left)
            } {}
            let last = aligned(left.wrapping_sub(1), ROW);
            (left, right) = (last, right.wrapping_sub(left.addr() - last.addr()));
        }
    }
    (left, right)
}
