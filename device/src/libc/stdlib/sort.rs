//! Sorting and searching.
//!
//! The sort is stable, as glibc's is. It merges in place and does not recurse, so it needs neither
//! the heap nor a stack of unknown size.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;
use core::ptr::{null_mut, swap};

use crate::libc::types::{Comparison, ComparisonWith};

/// Runs of this many are sorted by insertion.
const RUN: usize = 8;

/// Each merge that waits is half the size of the one before, and no array has 2^40 items.
const MOST_WAITING: usize = 40;

/// `start` has every item whose index a method gets.
struct Items<F> {
    start: *mut c_void,
    size: usize,
    compare: F,
}

impl<F: Fn(*const c_void, *const c_void) -> c_int> Items<F> {
    fn at(&self, index: usize) -> *mut c_void {
        self.start.wrapping_byte_add(index * self.size)
    }

    fn are_in_order(&self, left: usize, right: usize) -> bool {
        (self.compare)(self.at(left), self.at(right)) <= 0
    }

    fn swap(&self, left: usize, right: usize) {
        match self.size % 4 {
            0 => self.swap_as::<[u8; 4]>(left, right),
            _ => self.swap_as::<u8>(left, right),
        }
    }

    fn swap_as<T>(&self, left: usize, right: usize) {
        let [left, right] = [left, right].map(|index| self.at(index).cast::<MaybeUninit<T>>());
        for part in 0..self.size / size_of::<T>() {
            // SAFETY: the part lies within both items, and `T` needs no alignment.
            unsafe { swap(left.add(part), right.add(part)) };
        }
    }

    /// Exchanges `start..middle` and `middle..end`.
    fn rotate(&self, mut start: usize, mut middle: usize, end: usize) {
        let mut next = middle;
        while start != next && middle != end {
            self.swap(start, next);
            (start, next) = (start + 1, next + 1);
            if next == end {
                next = middle;
            } else if start == middle {
                middle = next;
            }
        }
    }

    /// Merges the sorted runs `start..middle` and `middle..end`. A rotation puts the lower half of
    /// the items before the upper, and leaves two merges of half the size.
    fn merge(&self, whole: [usize; 3]) {
        let mut waiting = [MaybeUninit::uninit(); MOST_WAITING];
        let (mut count, mut task) = (0, whole);
        loop {
            let [start, middle, end] = task;
            if start == middle || middle == end || self.are_in_order(middle - 1, middle) {
                if count == 0 {
                    return;
                }
                count -= 1;
                // SAFETY: it was written when `count` last passed it.
                task = unsafe { waiting[count % MOST_WAITING].assume_init() };
                continue;
            }
            let half = start + (end - start) / 2;
            // The left run's items from `low` on, and the right one's before `mirror - low`, change sides.
            let mirror = half + middle;
            let (mut low, mut high) = (start.max(mirror.saturating_sub(end)), middle.min(half));
            while low < high {
                let probe = low + (high - low) / 2;
                match self.are_in_order(probe, mirror - 1 - probe) {
                    true => low = probe + 1,
                    false => high = probe,
                }
            }
            self.rotate(low, middle, mirror - low);
            waiting[count % MOST_WAITING].write([half, mirror - low, end]);
            (count, task) = (count + 1, [start, low, half]);
        }
    }

    fn sort(&self, count: usize) {
        for next in 0..count {
            let mut at = next;
            while at % RUN != 0 && !self.are_in_order(at - 1, at) {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
        let mut run = RUN;
        while run < count {
            let mut start = 0;
            while start + run < count {
                self.merge([start, start + run, count.min(start + 2 * run)]);
                start += 2 * run;
            }
            run *= 2;
        }
    }
}

/// Sorts items, and keeps equal ones in their order.
pub unsafe extern "C" fn qsort(start: *mut c_void, count: usize, size: usize, compare: Comparison) {
    // SAFETY: the caller passes a function for these items.
    let compare = |left, right| unsafe { compare(left, right) };
    Items {
        start,
        size,
        compare,
    }
    .sort(count);
}

/// As `qsort`, with a last argument for each comparison.
/// Declared if `GNU`.
pub unsafe extern "C" fn qsort_r(
    start: *mut c_void,
    count: usize,
    size: usize,
    compare: ComparisonWith,
    argument: *mut c_void,
) {
    // SAFETY: the caller passes a function for these items and this argument.
    let compare = |left, right| unsafe { compare(left, right, argument) };
    Items {
        start,
        size,
        compare,
    }
    .sort(count);
}

/// An item of a sorted array that is equal to `key`, or null.
pub unsafe extern "C" fn bsearch(
    key: *const c_void,
    start: *const c_void,
    count: usize,
    size: usize,
    compare: Comparison,
) -> *mut c_void {
    let (mut low, mut high) = (0, count);
    while low < high {
        let probe = low + (high - low) / 2;
        let item = start.wrapping_byte_add(probe * size);
        // SAFETY: the caller passes a function for this key and these items.
        match unsafe { compare(key, item) } {
            ..0 => high = probe,
            0 => return item.cast_mut(),
            1.. => low = probe + 1,
        }
    }
    null_mut()
}
