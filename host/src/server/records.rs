//! Cuts the ring's pieces into each lane's words. It trusts nothing in them.

use wavelibc_wire::record::{Header, MAX_LANE_WORDS, TOO_LONG, VARIABLE_STRIDE};
use wavelibc_wire::ring::UNIT;

/// A buffer larger than this is given back once its lane is done.
const KEPT_BUFFER: usize = 1 << 20;

/// Takes the contents of records.
pub(super) trait Receiver {
    /// A piece of `len` bytes is about to be read.
    fn piece(&mut self, len: usize);
    /// The words of `lanes`, which are `stride` bytes each. A lane over the limit has `None`.
    fn lanes(&mut self, header: &Header, lanes: u64, stride: usize, words: Option<&[u8]>);
    /// Every lane of the record has been passed on.
    fn end(&mut self, header: &Header);
    /// The ring holds something that no wave can have written.
    fn damage(&mut self);
}

#[derive(Default)]
pub(super) struct Parser {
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
    pub(super) fn feed(
        &mut self,
        mut piece: &[u8],
        continuation: bool,
        receiver: &mut impl Receiver,
    ) {
        receiver.piece(piece.len());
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
        let lane = *lanes_left & lanes_left.wrapping_neg();
        let len = match (lane_len.take(), header.stride) {
            (Some(len), _) => len,
            (None, VARIABLE_STRIDE) => {
                let Some((prefix, rest)) = piece.split_first_chunk() else {
                    return Ok(false);
                };
                *piece = rest;
                match u32::from_le_bytes(*prefix) {
                    TOO_LONG => {
                        receiver.lanes(header, lane, 0, None);
                        *lanes_left ^= lane;
                        return Ok(true);
                    }
                    words @ ..=MAX_LANE_WORDS => 4 * words as usize,
                    _ => return Err(Impossible),
                }
            }
            (None, stride) => {
                let stride = 4 * stride as usize;
                if let Some(all) = piece.split_off(..stride * lanes_left.count_ones() as usize) {
                    receiver.lanes(header, std::mem::take(lanes_left), stride, Some(all));
                    return Ok(true);
                }
                stride
            }
        };

        let Some(last) = piece.split_off(..len - self.partial.len()) else {
            self.partial.extend_from_slice(piece);
            *lane_len = Some(len);
            return Ok(false);
        };
        if self.partial.is_empty() {
            receiver.lanes(header, lane, len, Some(last));
        } else {
            self.partial.extend_from_slice(last);
            receiver.lanes(header, lane, len, Some(&self.partial));
            self.abandon();
        }
        *lanes_left ^= lane;
        Ok(true)
    }

    /// Forgets a record whose end will never come.
    pub(super) fn abandon(&mut self) {
        self.open = None;
        self.partial.clear();
        self.partial.shrink_to(KEPT_BUFFER);
    }
}

struct Impossible;

/// The numbers of the set bits, lowest first.
#[inline]
pub(super) fn each_lane(mut lanes: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros())?;
        lanes &= lanes - 1;
        Some(lane)
    })
}
