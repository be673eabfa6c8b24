//! Writing one record for the lanes of a wave.

use wavelibc_wire::record::{HEADER_WORDS, Header, TOO_LONG, VARIABLE_STRIDE};
use wavelibc_wire::ring::writer::{self, Lanes};
use wavelibc_wire::ring::{PIECE, Stamp, UNIT};

use super::client::{self, Ring};
use super::words::Source;
use crate::arch::{self, Wave};

const PIECE_WORDS: u32 = PIECE / 4;
const UNIT_WORDS: u32 = UNIT / 4;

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

/// Publishes a record and returns its end, or counts the calls as dropped.
///
/// A lane with more than `max_words` sends only that fact.
#[inline(always)]
pub fn send<S: Source>(
    wave: Wave,
    ring: &Ring,
    key: u64,
    source: S,
    max_words: u32,
) -> Option<u64> {
    match S::WORDS {
        Some(stride) if stride < VARIABLE_STRIDE => {
            if HEADER_WORDS + stride * arch::wave_size() <= PIECE_WORDS {
                return send_whole(wave, ring, key, source, stride);
            }
            let span = Span {
                start: HEADER_WORDS + wave.rank() * stride,
                words: stride,
                prefix: None,
            };
            send_in_pieces(wave, ring, key, source, span, wave.count() * stride, stride)
        }
        _ => {
            let (words, prefix) = match source.count() {
                words if words <= max_words => (words, words),
                _ => (0, TOO_LONG),
            };
            let (below, total) = wave.prefix_sum(words + 1);
            let span = Span {
                start: HEADER_WORDS + below + 1,
                words,
                prefix: Some(prefix),
            };
            send_in_pieces(wave, ring, key, source, span, total, VARIABLE_STRIDE)
        }
    }
}

/// The fast path: every offset but the lane's is a constant, so the words go from registers.
#[inline(always)]
fn send_whole(
    wave: Wave,
    ring: &Ring,
    key: u64,
    mut source: impl Source,
    stride: u32,
) -> Option<u64> {
    let bytes = (4 * (HEADER_WORDS + wave.count() * stride)).next_multiple_of(UNIT);
    let start = writer::take_ticket(wave, ring, bytes.into());
    let end = start.wrapping_add(bytes.into());
    if !writer::await_limit(wave, ring, end) {
        client::count_dropped(wave, true);
        return None;
    }
    // SAFETY: the limit has passed `end`, and the slack after the ring keeps a piece contiguous.
    unsafe {
        source.write(
            0,
            stride,
            ring.words(start, HEADER_WORDS + wave.rank() * stride),
        );
        write_header(wave, ring.words(start, 0), key, stride);
    }
    writer::publish(wave, ring, start, end, Stamp::empty());
    Some(end)
}

/// One lane's place in a record, in words.
struct Span {
    start: u32,
    words: u32,
    /// The word before `start`.
    prefix: Option<u32>,
}

/// A record of any length: one ticket, then piece after piece as the host makes room.
#[inline(always)]
fn send_in_pieces(
    wave: Wave,
    ring: &Ring,
    key: u64,
    mut source: impl Source,
    span: Span,
    lane_words: u32,
    stride: u32,
) -> Option<u64> {
    let total = (HEADER_WORDS + lane_words).next_multiple_of(UNIT_WORDS);
    let mut position = writer::take_ticket(wave, ring, 4 * u64::from(total));
    let hopeless = writer::never_fits(wave, ring, position.wrapping_add(4 * u64::from(total)));
    let mut done = 0;
    loop {
        let piece = (total - done).min(PIECE_WORDS);
        let end = position.wrapping_add((4 * piece).into());
        if hopeless || !writer::await_limit(wave, ring, end) {
            client::count_dropped(wave, span.start + span.words > done);
            return None;
        }
        let first = span.start.max(done);
        let last = (span.start + span.words).min(done + piece);
        // SAFETY: the limit has passed `end`, and each write is cut to the piece.
        unsafe {
            if done == 0 {
                write_header(wave, ring.words(position, 0), key, stride);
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

/// # Safety
/// `to` is the start of this wave's record.
#[inline(always)]
unsafe fn write_header(wave: Wave, to: *mut u32, key: u64, stride: u32) {
    let [x, y, z] = arch::thread_id();
    // In the first row the workgroup's size makes no difference, and on AMD it is in host memory.
    let [mut width, mut height] = [1024, 1];
    if wave.ballot(y | z != 0) != 0 {
        [width, height, _] = arch::block_dim();
    }
    if wave.is_leader() {
        let header = Header {
            key,
            lanes: wave.0,
            block: arch::block_id(),
            block_size: width | height << 16,
            first_thread: (x + width * (y + height * z)) & !(arch::wave_size() - 1),
            stride,
        };
        // SAFETY: the caller's promise.
        unsafe {
            to.cast::<[u32; HEADER_WORDS as usize]>()
                .write(header.to_words())
        };
    }
}
