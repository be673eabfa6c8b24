//! The text of many lanes, made ahead of writing it. Any thread can make it.

use std::iter;
use std::ops::Range;

use wavelibc_format::{Columns, Out};

use super::site_call::MacroCall;
use crate::server::ring::records::Run;

/// No lane is added beyond this much text.
const MAX_TEXT: usize = 1 << 20;

/// Formatting fewer lanes than this together gains nothing.
const FEW_LANES: usize = 4;

#[derive(Default)]
pub(crate) struct Rendered {
    text: Vec<u8>,
    /// Where each lane's text ends.
    ends: Vec<u32>,
    columns: Columns,
}

/// The first lanes of one run.
#[derive(Clone, Copy)]
pub(crate) struct Ready<'a> {
    text: &'a [u8],
    start: u32,
    ends: &'a [u32],
}

impl Rendered {
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    /// Adds the lanes of `run`, up to the first that is wrong or long, and returns their numbers.
    pub(crate) fn add(&mut self, call: &MacroCall, run: Run) -> Range<usize> {
        let first = self.ends.len();
        self.prepare(call, run);
        let mut lanes = run.iter().map_while(|(_, words)| words).peekable();
        while let Some(words) = lanes.next().filter(|_| self.text.len() < MAX_TEXT) {
            let start = self.text.len();
            let prepared = self.columns.append(self.ends.len() - first, &mut self.text);
            let render = || call.sites.render(call.site, call.id, words, self).ok();
            let Some(len) = prepared.or_else(render) else {
                break;
            };
            self.ends.push((start + len) as u32);
            // Lanes often print the same values, which are then formatted once.
            let mut end = start + len;
            while end < MAX_TEXT && lanes.next_if(|next| same_words(words, next)).is_some() {
                end += len;
                self.ends.push(end as u32);
            }
            while self.text.len() < end {
                let held = self.text.len();
                (self.text).extend_from_within(start..held.min(start + end - held));
            }
        }
        first..self.ends.len()
    }

    /// Formats the lanes together, unless there are few or they seem to print the same.
    #[inline(always)]
    fn prepare(&mut self, call: &MacroCall, run: Run) {
        self.columns.clear();
        if run.count() < FEW_LANES {
            return;
        }
        let mut payloads = [&[][..]; Columns::MAX_CALLS];
        for (payload, (_, words)) in payloads.iter_mut().zip(run.iter()) {
            *payload = words.unwrap_or_default();
        }
        if !same_words(payloads[0], payloads[1]) {
            let payloads = &payloads[..run.count()];
            (call.sites).prepare(call.site, call.id, payloads, &mut self.columns);
        }
    }

    pub(crate) fn get(&self, lanes: Range<usize>) -> Ready<'_> {
        Ready {
            text: &self.text,
            start: self.ends[..lanes.start].last().copied().unwrap_or(0),
            ends: &self.ends[lanes],
        }
    }
}

impl Out for Rendered {
    #[inline(always)]
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    fn spill(&mut self) {}

    fn takes_long_calls(&self) -> bool {
        false
    }
}

impl<'a> Ready<'a> {
    /// The number of lanes.
    pub(crate) fn count(self) -> usize {
        self.ends.len()
    }

    /// The text of them all.
    pub(crate) fn whole(self) -> &'a [u8] {
        &self.text[self.start as usize..*self.ends.last().unwrap_or(&self.start) as usize]
    }

    /// The text of each.
    pub(crate) fn each(self) -> impl Iterator<Item = &'a [u8]> {
        let starts = iter::once(self.start).chain(self.ends.iter().copied());
        (starts.zip(self.ends)).map(move |(start, &end)| &self.text[start as usize..end as usize])
    }
}

/// Word by word, which for so few is faster than a call to `memcmp`.
#[inline(always)]
fn same_words(left: &[u8], right: &[u8]) -> bool {
    left.as_chunks::<4>().0.iter().eq(right.as_chunks().0)
}
