//! Writing one record for the lanes of a wave.

use core::simd::u32x4;

use wavelibc_wire::record::{HEADER_WORDS, Header, MAX_LANE_WORDS, TOO_LONG, VARIABLE_STRIDE};
use wavelibc_wire::ring::writer::{self, Lanes};
use wavelibc_wire::ring::{PIECE, Stamp, UNIT, distance};

use super::client::Ring;
use super::words::{Arguments, Cursor, Source};
use crate::arch::{self, Wave};
use crate::payload::{Payload, Words};

const PIECE_WORDS: u32 = PIECE / 4;

/// Runs `each` once for every distinct `key`, on the lanes that have it.
///
/// Lanes may name different streams, and the compiler may merge calls from different sites. The
/// loop ends for all lanes at once: one that lanes left early would have its body moved after it.
/// With a constant key there is no loop.
#[inline(always)]
pub fn for_each_key(key: u64, mut each: impl FnMut(Wave)) {
    let wave = Wave::arrived();
    let mut waiting = true;
    loop {
        let lanes = wave.ballot(waiting);
        let low = wave.read_first(lanes, key as u32);
        let high = wave.read_first(lanes, (key >> 32) as u32);
        let chosen = waiting & (low == key as u32) & (high == (key >> 32) as u32);
        let group = Wave(wave.ballot(chosen));
        if chosen {
            each(group);
        }
        waiting &= !chosen;
        if wave.ballot(waiting) == 0 {
            return;
        }
    }
}

/// A record that is about to be sent.
pub struct Record {
    pub wave: Wave,
    pub ring: Ring,
    pub key: u64,
    /// A lane with more words than this sends only that fact.
    pub max_words: u32,
    /// Whether to wait until the host has written it.
    pub wait: bool,
    /// Whether to count it if it is dropped. The start of a call is not counted, since its end will be.
    pub counts: bool,
}

/// One lane's place in a record, in words.
struct Span {
    start: u32,
    words: u32,
    /// The word before `start`.
    prefix: Option<u32>,
}

impl Record {
    /// A record for the main ring, for which nobody waits.
    #[inline(always)]
    pub fn new(wave: Wave, key: u64) -> Self {
        Self {
            wave,
            ring: Ring::main(),
            key,
            max_words: MAX_LANE_WORDS,
            wait: false,
            counts: true,
        }
    }

    /// The same, but its wave waits if the host has asked that of every print.
    #[inline(always)]
    pub fn of_print(wave: Wave, key: u64) -> Self {
        let record = Self::new(wave, key);
        Self {
            wait: record.ring.sync,
            ..record
        }
    }

    /// Publishes the record and returns its end, or counts the calls as dropped.
    #[inline(always)]
    pub fn send<S: Source>(&self, mut source: S) -> Option<u64> {
        let wave = self.wave;
        let (span, words, stride) = match S::WORDS {
            Some(stride) if stride < VARIABLE_STRIDE => {
                if fits_one_piece(stride) {
                    return self.send_whole(
                        stride,
                        // SAFETY: `send_whole` gives room for `stride` words.
                        #[inline(always)]
                        |to| unsafe { source.write(0, stride, to) },
                    );
                }
                let span = Span {
                    start: HEADER_WORDS + wave.rank() * stride,
                    words: stride,
                    prefix: None,
                };
                (span, wave.count() * stride, stride)
            }
            _ => {
                let (words, prefix) = match source.count() {
                    words if words <= self.max_words => (words, words),
                    _ => (0, TOO_LONG),
                };
                let (below, total) = wave.prefix_sum(words + 1);
                let span = Span {
                    start: HEADER_WORDS + below + 1,
                    words,
                    prefix: Some(prefix),
                };
                (span, total, VARIABLE_STRIDE)
            }
        };
        let end = self.send_in_pieces(source, span, record_words(words), stride)?;
        self.linger(end);
        Some(end)
    }

    /// The fast path: every offset but the lane's is a constant, so the words go from registers.
    /// `write` gets room for `stride` words, which [fit one piece](fits_one_piece).
    #[inline(always)]
    pub fn send_whole(&self, stride: u32, write: impl FnOnce(*mut u32)) -> Option<u64> {
        let (wave, ring) = (self.wave, &self.ring);
        self.send_one_piece(
            wave.count() * stride,
            // SAFETY: the limit has passed the record, and the slack after the ring keeps it whole.
            #[inline(always)]
            |start| unsafe {
                let place = ring.words(start, wave.rank() * stride);
                write(place.add(HEADER_WORDS as usize));
                arch::one_after_the_other();
                self.write_own_header(start, stride);
            },
        )
    }

    /// The fast path for lanes of any lengths. `write` gets room for this lane's `words`. With the word
    /// for each length, the lanes before it have `below`, and all of them a `total` that [is one piece](is_one_piece).
    #[inline(always)]
    pub fn send_uneven(
        &self,
        words: u32,
        (below, total): (u32, u32),
        write: impl FnOnce(*mut u32),
    ) -> Option<u64> {
        self.send_one_piece(
            total,
            // SAFETY: the limit has passed the record, and the slack after the ring keeps it whole.
            #[inline(always)]
            |start| unsafe {
                let place = self.ring.words(start, below).add(HEADER_WORDS as usize);
                place.write(words);
                write(place.add(1));
                self.write_own_header(start, VARIABLE_STRIDE);
            },
        )
    }

    /// A wave of one lane needs no offsets and no bounds, which saves many registers.
    ///
    /// # Safety
    /// The wave has one lane. The payload fits a piece, and is the same each time that it is encoded.
    #[inline(always)]
    pub unsafe fn send_alone(&self, payload: &impl Payload) {
        let words = Arguments::new(payload).count();
        self.send_one_piece(
            1 + words,
            // SAFETY: the limit has passed the record, which by the caller's promise has room.
            #[inline(always)]
            |start| unsafe {
                let place = self.ring.words(start, 0);
                let [x, y, z] = arch::thread_id();
                let packed = self.wave.uniform((x | y << 10 | z << 20).into()) as u32;
                let thread = [packed & 1023, packed >> 10 & 1023, packed >> 20];
                self.write_header(place, self.shape(VARIABLE_STRIDE, thread));
                let mut cursor = Cursor::new(place.add(HEADER_WORDS as usize));
                cursor.word(words);
                payload.encode(&mut cursor);
            },
        );
    }

    /// `write` gets the position of a record whose lanes have `words` in all, once there is room.
    #[inline(always)]
    fn send_one_piece(&self, words: u32, write: impl FnOnce(u64)) -> Option<u64> {
        let Self { wave, ref ring, .. } = *self;
        let bytes = 4 * record_words(words);
        // As a vector, one copy of it serves the leader's addition and the other lanes' ticket.
        let start = writer::take_ticket(wave, ring, (bytes | arch::varying_zero()).into());
        let end = start.wrapping_add(bytes.into());
        if distance(end, ring.first_limit) < 0 {
            core::hint::cold_path();
            if !writer::await_limit(wave, ring, end) {
                ring.count_dropped(wave, self.counts);
                return None;
            }
        }
        write(start);
        writer::publish(wave, ring, start, end, Stamp::empty());
        self.linger(end);
        Some(end)
    }

    #[inline(always)]
    fn linger(&self, end: u64) {
        if self.wait {
            core::hint::cold_path();
            // If the host has stopped reading, its next drain still finds the record.
            let _ = writer::await_limit(
                self.wave,
                &self.ring,
                writer::limit_once_read(&self.ring, end),
            );
        }
    }

    /// A record of any length: one ticket, then piece after piece as the host makes room.
    #[inline(always)]
    fn send_in_pieces(
        &self,
        mut source: impl Source,
        span: Span,
        total: u32,
        stride: u32,
    ) -> Option<u64> {
        let Self { wave, ref ring, .. } = *self;
        // In the loop, the thread's place would take several registers throughout.
        let shape = wave.uniform(self.shape(stride, arch::thread_id()).into()) as u32;
        let mut position = writer::take_ticket(wave, ring, 4 * u64::from(total));
        let hopeless = writer::never_fits(wave, ring, position.wrapping_add(4 * u64::from(total)));
        let mut done = 0;
        loop {
            let piece = (total - done).min(PIECE_WORDS);
            let end = position.wrapping_add((4 * piece).into());
            if hopeless || !writer::await_limit(wave, ring, end) {
                ring.count_dropped(wave, self.counts && span.start + span.words > done);
                return None;
            }
            let first = span.start.max(done);
            let last = (span.start + span.words).min(done + piece);
            // SAFETY: the limit has passed `end`, and each write is cut to the piece.
            unsafe {
                if done == 0 {
                    self.write_header(ring.words(position, 0), shape);
                }
                let prefix_at = (span.start - 1).wrapping_sub(done);
                if let Some(prefix) = span.prefix.filter(|_| prefix_at < piece) {
                    ring.words(position, prefix_at).write(prefix);
                }
                if first < last {
                    source.write(
                        first - span.start,
                        last - first,
                        ring.words(position, first - done),
                    );
                }
            }
            let flags = if done == 0 {
                Stamp::empty()
            } else {
                Stamp::CONTINUATION
            };
            writer::publish(wave, ring, position, end, flags);
            position = end;
            done += piece;
            if done == total {
                return Some(end);
            }
        }
    }

    /// The header's last word, for a lane of this thread.
    #[inline(always)]
    fn shape(&self, stride: u32, [x, y, z]: [u32; 3]) -> u32 {
        let shape = |width: u32, height: u32, index: u32| {
            let first_thread = index & !(arch::wave_size() - 1);
            Header::last_word(width | height << 16, first_thread, stride)
        };
        // In the first row the workgroup's size makes no difference, and on AMD it is in host memory.
        let mut word = shape(1024, 1, x);
        if self.wave.ballot(y | z != 0) != 0 {
            let [width, height, _] = arch::block_dim();
            word = shape(width, height, x + width * (y + height * z));
        }
        word
    }

    /// # Safety
    /// `start` is the position of this wave's record.
    #[inline(always)]
    unsafe fn write_own_header(&self, start: u64, stride: u32) {
        // SAFETY: the caller's promise.
        let (place, zero) = (unsafe { self.ring.words(start, 0) }, arch::fresh_zero());
        let [x, y, z] = arch::thread_id();
        let shape = self.shape(stride, [x ^ zero, y ^ zero, z ^ zero]);
        // SAFETY: the caller's promise.
        unsafe { self.write_header(place, shape) }
    }

    /// # Safety
    /// `to` is the start of this wave's record.
    #[inline(always)]
    unsafe fn write_header(&self, to: *mut u32, shape: u32) {
        if self.wave.is_leader() {
            let [a, b, c, d, e, f, g, h] =
                Header::words(self.key, self.wave.0, arch::block_id(), shape);
            // SAFETY: the caller's promise; a record is aligned to a unit.
            unsafe {
                to.cast::<u32x4>()
                    .add(1)
                    .write(u32x4::from_array([e, f, g, h]));
                arch::one_after_the_other();
                let zero = arch::fresh_zero();
                to.cast::<u32x4>()
                    .write(u32x4::from_array([a ^ zero, b ^ zero, c, d]));
            }
        }
    }
}

/// Whether a full wave with this many words in each lane makes a record of one piece.
#[inline(always)]
pub fn fits_one_piece(stride: u32) -> bool {
    stride < VARIABLE_STRIDE && is_one_piece(stride * arch::wave_size())
}

/// Whether a record whose lanes have `words` in all is one piece.
#[inline(always)]
pub fn is_one_piece(words: u32) -> bool {
    HEADER_WORDS + words <= PIECE_WORDS
}

/// The size of a record whose lanes have `words` in all.
#[inline(always)]
fn record_words(words: u32) -> u32 {
    (HEADER_WORDS + words + (UNIT / 4 - 1)) & !(UNIT / 4 - 1)
}
