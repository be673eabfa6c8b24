//! Cuts the ring's pieces into each lane's words. It trusts nothing in them.

use wavelibc_wire::record::{Header, MAX_LANE_WORDS, TOO_LONG, VARIABLE_STRIDE};
use wavelibc_wire::ring::UNIT;

use crate::output::Origin;

/// A buffer larger than this is given back once its lane is done.
const KEPT_BUFFER: usize = 1 << 20;

/// Successive lanes whose words have the same length.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    lanes: u64,
    /// `None` for a lane over the limit.
    bytes: Option<&'a [u8]>,
    len: usize,
    /// From the start of one lane's words to the next one's.
    stride: usize,
}

impl<'a> Run<'a> {
    pub(crate) fn of_one(lane: u32, words: &'a [u8]) -> Self {
        Self {
            lanes: 1 << lane,
            bytes: Some(words),
            len: words.len(),
            stride: words.len(),
        }
    }

    /// The number of lanes.
    pub(crate) fn count(self) -> usize {
        self.lanes.count_ones() as usize
    }

    /// The bytes from the first lane's words to the end of the last one's.
    pub(crate) fn bytes(self) -> Option<&'a [u8]> {
        Some(&self.bytes?[..(self.count() - 1) * self.stride + self.len])
    }

    /// The same lanes, with a copy of their [bytes](Self::bytes) at the start of `copy`.
    pub(crate) fn moved_to(self, copy: &[u8]) -> Run<'_> {
        Run {
            bytes: Some(copy),
            ..self
        }
    }

    /// Each lane's number and words.
    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = (u32, Option<&'a [u8]>)> {
        let (mut lanes, mut start) = (self.lanes, 0);
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros())?;
            let words = self.bytes.map(|bytes| &bytes[start..][..self.len]);
            (lanes, start) = (lanes & (lanes - 1), start + self.stride);
            Some((lane, words))
        })
    }
}

#[inline(always)]
pub(crate) fn origin(header: &Header, lane: u32) -> Origin {
    Origin {
        block: header.block,
        thread: header.thread(lane),
    }
}

/// Takes the contents of records.
pub(crate) trait Receiver {
    /// A piece of `len` bytes, which ends at the position `end`, is about to be read.
    fn piece(&mut self, len: u32, end: u64);
    /// Some lanes of a record.
    fn lanes(&mut self, header: &Header, run: Run);
    /// Every lane of the record has been passed on.
    fn end(&mut self, header: &Header);
    /// The ring holds something that no wave can have written.
    fn damage(&mut self);
}

#[derive(Default)]
pub(crate) struct Parser {
    open: Option<Record>,
    /// The start of a lane that goes on in the next piece. It grows only as bytes really arrive.
    partial: Vec<u8>,
}

struct Record {
    header: Header,
    lanes_left: u64,
    /// The length of the lane in `partial`.
    lane_len: Option<usize>,
}

impl Parser {
    /// Reads the next piece, whose length is a multiple of the unit.
    #[inline]
    pub(crate) fn feed(
        &mut self,
        mut piece: &[u8],
        continuation: bool,
        receiver: &mut impl Receiver,
    ) {
        if !continuation {
            if self.open.is_some() {
                receiver.damage();
                self.abandon();
            }
            let Some(header) = piece.first_chunk().and_then(Header::from_bytes) else {
                return receiver.damage();
            };
            piece = &piece[UNIT as usize..];
            self.open = Some(Record {
                header,
                lanes_left: header.lanes,
                lane_len: None,
            });
        }
        // The start of this record was damaged or lost, which has been reported.
        let Some(mut record) = self.open.take() else {
            return;
        };

        while record.lanes_left != 0 {
            match self.next_lanes(&mut record, &mut piece, receiver) {
                Ok(true) => {}
                Ok(false) => return self.open = Some(record),
                Err(Impossible) => return receiver.damage(),
            }
        }
        receiver.end(&record.header);
        if piece.len() >= UNIT as usize {
            receiver.damage();
        }
    }

    /// Passes on one or more lanes, or returns false if the piece ends first.
    #[inline]
    fn next_lanes(
        &mut self,
        record: &mut Record,
        piece: &mut &[u8],
        receiver: &mut impl Receiver,
    ) -> Result<bool, Impossible> {
        let Record {
            header,
            lanes_left,
            lane_len,
        } = record;
        let variable = header.stride == VARIABLE_STRIDE;
        let mut run = Run {
            lanes: lowest(*lanes_left),
            bytes: None,
            len: 0,
            stride: 0,
        };
        run.len = match lane_len.take() {
            Some(len) => len,
            None if variable => match piece.split_off(..4).map(word) {
                None => return Ok(false),
                Some(TOO_LONG) => {
                    *lanes_left ^= run.lanes;
                    receiver.lanes(header, run);
                    return Ok(true);
                }
                Some(words @ ..=MAX_LANE_WORDS) => 4 * words as usize,
                Some(_) => return Err(Impossible),
            },
            None => 4 * header.stride as usize,
        };

        let mut end = run.len - self.partial.len();
        if end > piece.len() {
            self.partial.extend_from_slice(piece);
            *lane_len = Some(run.len);
            return Ok(false);
        }
        *lanes_left ^= run.lanes;
        if self.partial.is_empty() {
            run.stride = run.len + if variable { 4 } else { 0 };
            let alike = |next: &[u8]| !variable || 4 * word(next) as usize == run.len;
            let mut lanes = run.lanes;
            while *lanes_left != 0 && piece.get(end..end + run.stride).is_some_and(alike) {
                lanes |= lowest(*lanes_left);
                *lanes_left &= !lanes;
                end += run.stride;
            }
            receiver.lanes(
                header,
                Run {
                    lanes,
                    bytes: Some(piece),
                    ..run
                },
            );
        } else {
            self.partial.extend_from_slice(&piece[..end]);
            receiver.lanes(
                header,
                Run {
                    bytes: Some(&self.partial),
                    ..run
                },
            );
            self.abandon();
        }
        *piece = &piece[end..];
        Ok(true)
    }

    /// Forgets a record whose end will never come.
    pub(crate) fn abandon(&mut self) {
        self.open = None;
        self.partial.clear();
        self.partial.shrink_to(KEPT_BUFFER);
    }
}

struct Impossible;

fn lowest(lanes: u64) -> u64 {
    lanes & lanes.wrapping_neg()
}

/// The first word of at least four bytes.
fn word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[0])
}
