//! Reads a stream for a kernel. A call looks ahead as far as it needs, and takes its bytes only at
//! its end, so that one which fails or is given up loses nothing.

use std::io::{self, ErrorKind, Read};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::errno;
use wavelibc_wire::input::MAX_READ;

use super::mailboxes::MAX_KEPT_BYTES;
use super::reply::{Refusal, Reply};
use super::scan::{self, Rests, Text};

/// The least that is asked of the system.
const CHUNK: usize = 64 << 10;

/// C's two indicators of a stream. They order no other data.
#[derive(Default)]
pub(super) struct Indicators {
    pub(super) ended: AtomicBool,
    pub(super) failed: AtomicBool,
}

/// One call that reads.
pub(super) struct Reading {
    pub(super) want: Want,
    /// The most bytes of output that the lane takes.
    pub(super) room: usize,
    /// The most that the server can hold for it.
    pub(super) limit: usize,
}

pub(super) enum Want {
    Bytes,
    /// One byte, with those after it that are at hand.
    Byte,
    /// If it must be whole and does not fit, only its length.
    Line {
        delimiter: u8,
        whole: bool,
    },
    PutBack(u8),
    Scan(scan::Format, Rests),
}

/// The bytes that have been read from the system, and that no call has taken.
#[derive(Default)]
pub(super) struct Reader {
    bytes: Vec<u8>,
    start: usize,
}

impl Reader {
    pub(super) fn ahead(&self) -> usize {
        self.bytes.len() - self.start
    }

    pub(super) fn skip(&mut self, len: usize) {
        self.start += len.min(self.ahead());
        if self.start > self.ahead().max(CHUNK) {
            *self = Self {
                bytes: self.bytes[self.start..].to_vec(),
                start: 0,
            };
        }
    }

    fn put_back(&mut self, byte: u8) {
        if self.start == 0 {
            self.start = self.bytes.len().max(1);
            self.bytes.splice(..0, vec![0; self.start]);
        }
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    /// Completes a call, unless by then it is no longer `wanted`.
    pub(super) fn serve(
        &mut self,
        source: &mut dyn Read,
        indicators: &Indicators,
        reading: Reading,
        wanted: impl FnOnce() -> bool,
    ) -> Result<Reply, Refusal> {
        let has_ended = indicators.ended.load(Relaxed);
        let mut view = Lookahead {
            reader: self,
            source,
            stop: has_ended.then_some(Stop::End),
            has_stopped: false,
        };
        let Reading { want, room, limit } = reading;
        let room = room.min(MAX_READ);
        let found = match want {
            Want::Bytes => Ok(whole(view.first(room))),
            Want::Byte => Ok(view.byte(room)),
            Want::Line { delimiter, whole } => Ok(view.line(delimiter, room, whole)),
            Want::PutBack(byte) => {
                self.put_back(byte);
                indicators.ended.store(false, Relaxed);
                return Ok(Reply::of(byte.into()));
            }
            Want::Scan(format, rests) => {
                let scan = format.scan(&mut view);
                let taken = scan.taken;
                rests.reply(scan, room).map(|reply| (reply, taken))
            }
        };
        let stop = view.stop.filter(|_| view.has_stopped);
        if !wanted() {
            return Ok(Reply::failed(errno::ENOTCONN));
        }
        let found = found.and_then(|(reply, taken)| match stop {
            Some(Stop::TooFar) => Err(too_much(format!(
                "a line or a scan may have {} MiB",
                MAX_READ >> 20
            ))),
            _ if reply.output.len() > limit => Err(too_much(format!(
                "the calls in progress may hold {} MiB in all",
                MAX_KEPT_BYTES >> 20
            ))),
            _ => Ok((reply, taken)),
        });
        let (reply, taken) = found.inspect_err(|_| indicators.failed.store(true, Relaxed))?;
        self.skip(taken);
        match stop {
            Some(Stop::Failed(error)) => {
                indicators.failed.store(true, Relaxed);
                return Ok(if taken == 0 {
                    Reply::of_error(&error)
                } else {
                    reply
                });
            }
            Some(_) => indicators.ended.store(true, Relaxed),
            None => {}
        }
        Ok(reply)
    }
}

fn too_much(limit: String) -> Refusal {
    Refusal::new(errno::EMSGSIZE, format!("a call reads too much: {limit}"))
}

/// The reply that takes all of `bytes`, and their number.
fn whole(bytes: &[u8]) -> (Reply, usize) {
    (Reply::with(bytes.len() as i64, bytes.to_vec()), bytes.len())
}

/// Why there are no more bytes.
enum Stop {
    End,
    TooFar,
    Failed(io::Error),
}

struct Lookahead<'a> {
    reader: &'a mut Reader,
    source: &'a mut dyn Read,
    stop: Option<Stop>,
    /// Whether the call has asked for a byte beyond the stop.
    has_stopped: bool,
}

impl Lookahead<'_> {
    fn at_hand(&self) -> &[u8] {
        &self.reader.bytes[self.reader.start..]
    }

    /// Gets more bytes, or says that there are none.
    fn grow(&mut self) -> bool {
        while self.stop.is_none() {
            if self.reader.ahead() >= MAX_READ {
                self.stop = Some(Stop::TooFar);
                break;
            }
            let mut chunk = [0; CHUNK];
            match self.source.read(&mut chunk) {
                Ok(0) => self.stop = Some(Stop::End),
                Ok(len) => {
                    self.reader.bytes.extend_from_slice(&chunk[..len]);
                    return true;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.stop = Some(Stop::Failed(error)),
            }
        }
        self.has_stopped = true;
        false
    }

    /// This many bytes, or all that are left.
    fn first(&mut self, len: usize) -> &[u8] {
        while self.reader.ahead() < len && self.grow() {}
        &self.at_hand()[..len.min(self.reader.ahead())]
    }

    fn byte(&mut self, room: usize) -> (Reply, usize) {
        self.first(1);
        match self.at_hand().split_first() {
            Some((&byte, rest)) => (
                Reply::with(byte.into(), rest[..rest.len().min(room)].to_vec()),
                1,
            ),
            None => (Reply::of(-1), 0),
        }
    }

    fn line(&mut self, delimiter: u8, room: usize, must_be_whole: bool) -> (Reply, usize) {
        let (most, mut seen) = (if must_be_whole { usize::MAX } else { room }, 0);
        let len = loop {
            let end = self.reader.ahead().min(most);
            match memchr::memchr(delimiter, &self.at_hand()[seen..end]) {
                Some(at) => break seen + at + 1,
                None if end == most || !self.grow() => break end,
                None => seen = end,
            }
        };
        if len > MAX_READ {
            (self.stop, self.has_stopped) = (Some(Stop::TooFar), true);
        } else if len > room {
            // The lane will ask again, and only then meet the end.
            self.has_stopped &= !matches!(self.stop, Some(Stop::End));
            return (Reply::of(len as i64), 0);
        }
        whole(&self.at_hand()[..len])
    }
}

impl Text for Lookahead<'_> {
    fn get(&mut self, index: usize) -> Option<u8> {
        self.first(index + 1).get(index).copied()
    }
}
