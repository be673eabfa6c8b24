//! Formats a wave's calls of one format together, one conversion at a time.
//!
//! The choice of conversion is then made once for them all, and the work of different calls overlaps in
//! the processor.

use super::arguments::Place;
use super::shortcut::{Calls, Shortcut};
use crate::cell::{Cell, Pen};
use crate::writer::Literal;

/// This keeps the table within 230 KiB.
const MAX_CONVERSIONS: usize = 32;

/// The text of calls that were [prepared](crate::Sites::prepare) together.
#[derive(Debug, Default)]
pub struct Columns {
    /// A column for each conversion, with a cell for each call. The first `width` are in use.
    cells: Vec<[Cell; Self::MAX_CALLS]>,
    width: usize,
    tail: Cell,
    /// A bit for each call that has all its cells.
    whole: u64,
}

impl Columns {
    /// The most calls that it takes.
    pub const MAX_CALLS: usize = u64::BITS as usize;

    /// Forgets the calls.
    pub fn clear(&mut self) {
        self.whole = 0;
    }

    /// Appends the text of the call at `index` and returns its length, unless it has none for it.
    #[inline(always)]
    pub fn append(&self, index: usize, buffer: &mut Vec<u8>) -> Option<usize> {
        if self.whole.unbounded_shr(index as u32) & 1 == 0 {
            return None;
        }
        let start = buffer.len();
        for column in &self.cells[..self.width] {
            column[index].append_to(buffer);
        }
        self.tail.append_to(buffer);
        Some(buffer.len() - start)
    }

    /// Each step is the text before a conversion, its shortcut and its argument.
    pub(super) fn fill<'a>(
        &mut self,
        steps: impl ExactSizeIterator<Item = (&'a Literal, Shortcut, Place)>,
        tail: &Literal,
        payloads: &[&[u8]],
    ) {
        let (width, calls) = (steps.len(), payloads.len());
        let fits = (1..=MAX_CONVERSIONS).contains(&width) && (1..=Self::MAX_CALLS).contains(&calls);
        if !fits || !tail.is_short() {
            return;
        }
        if self.cells.len() < width {
            self.cells.resize(width, [Cell::default(); _]);
        }
        (self.width, self.whole) = (width, u64::MAX >> (Self::MAX_CALLS - calls));
        self.tail.set(|pen| tail.put_before(pen));
        for ((before, shortcut, place), cells) in steps.zip(&mut self.cells) {
            let column = Column {
                cells,
                whole: &mut self.whole,
                before,
                payloads,
            };
            shortcut.apply(column, place);
        }
    }
}

/// One conversion of all the calls.
struct Column<'a> {
    cells: &'a mut [Cell],
    whole: &'a mut u64,
    before: &'a Literal,
    payloads: &'a [&'a [u8]],
}

impl Calls for Column<'_> {
    /// Out of line, so that each loop has the registers to itself.
    #[inline(never)]
    fn each(self, convert: impl Fn(&mut Pen, &[u8]) -> Option<()>) -> Option<()> {
        for (index, (payload, cell)) in self.payloads.iter().zip(self.cells).enumerate() {
            cell.set(
                #[inline(always)]
                |pen| match convert(pen, payload) {
                    Some(()) => self.before.put_before(pen),
                    None => *self.whole &= !(1 << index),
                },
            );
        }
        Some(())
    }
}
