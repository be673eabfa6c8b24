//! Formats a wave's calls of one format together, one conversion at a time.
//!
//! The choice of conversion is then made once for them all, and the work of different calls overlaps in
//! the processor.

use super::arguments::Place;
use super::shortcut::{Calls, Shortcut};
use crate::cell::{Cell, Pen};
use crate::literal::Literal;

/// This keeps the table within 230 KiB.
const MAX_CONVERSIONS: usize = 32;

/// The text of calls that were [prepared](crate::Sites::prepare) together.
#[derive(Debug, Default)]
pub struct Columns {
    /// A column for each conversion. The first `width` are in use.
    columns: Vec<Column>,
    width: usize,
    tail: Cell,
    /// A bit for each call that has all its cells.
    whole: u64,
}

/// A cell for each call.
#[derive(Clone, Debug)]
struct Column {
    cells: [Cell; Columns::MAX_CALLS],
    /// Whether they all are. Unlike one cell's length, this is easy for the processor to predict.
    are_short: bool,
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
        for column in &self.columns[..self.width] {
            match column.are_short {
                true => column.cells[index].append_short_to(buffer),
                false => column.cells[index].append_to(buffer),
            }
        }
        self.tail.append_short_to(buffer);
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
        if self.columns.len() < width {
            self.columns.resize_with(width, || Column {
                cells: [Cell::default(); _],
                are_short: true,
            });
        }
        (self.width, self.whole) = (width, u64::MAX >> (Self::MAX_CALLS - calls));
        self.tail.set(|pen| tail.put_before(pen));
        for ((before, shortcut, place), column) in steps.zip(&mut self.columns) {
            let filler = Filler {
                column,
                whole: &mut self.whole,
                before,
                payloads,
            };
            shortcut.apply(filler, place);
        }
    }
}

/// Makes one conversion of all the calls.
struct Filler<'a> {
    column: &'a mut Column,
    whole: &'a mut u64,
    before: &'a Literal,
    payloads: &'a [&'a [u8]],
}

impl Calls for Filler<'_> {
    /// Out of line, so that each loop has the registers to itself.
    #[inline(never)]
    fn each(self, convert: impl Fn(&mut Pen, &[u8]) -> Option<()>) -> Option<()> {
        let (cells, mut are_short) = (&mut self.column.cells, true);
        for (index, (payload, cell)) in self.payloads.iter().zip(cells).enumerate() {
            cell.set(
                #[inline(always)]
                |pen| match convert(pen, payload) {
                    Some(()) => self.before.put_before(pen),
                    None => *self.whole &= !(1 << index),
                },
            );
            are_short &= cell.is_short();
        }
        self.column.are_short = are_short;
        Some(())
    }
}
