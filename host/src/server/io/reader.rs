//! Reads a stream for a kernel. A call looks ahead as far as it needs, and takes its bytes only at
//! its end, so that one which fails or is given up loses nothing.

use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::errno;
use wavelibc_wire::input::MAX_READ;

use super::source::Source;
use crate::server::calls::reply::{Refusal, Reply};
use crate::server::calls::scan::{self, PendingStores, Text};
use crate::server::ring::mailboxes::MAX_KEPT_BYTES;

/// The least and the most that a call looks at in one step.
const LEAST_STEP: usize = 4 << 10;
const MOST_STEP: usize = 1 << 20;

/// The most bytes that `ungetc` can have waiting in a stream.
const MOST_PUT_BACK: usize = 64 << 10;

/// C's two indicators of a stream. They order no other data.
#[derive(Default)]
pub(crate) struct Indicators {
    pub(crate) ended: AtomicBool,
    pub(crate) failed: AtomicBool,
}

/// One call that reads, or moves.
pub(crate) struct Reading {
    pub(crate) want: Want,
    /// The most bytes of output that the lane takes.
    pub(crate) room: usize,
    /// The most that the server can hold for it.
    pub(crate) limit: usize,
}

pub(crate) enum Want {
    Bytes,
    /// As `read` does: those at hand, once there is one. A file has all at hand.
    Some,
    /// One byte, with those after it that are at hand.
    Byte,
    /// The same, but that byte stays in the stream too.
    Glance,
    /// If it must be whole and does not fit, only its length.
    Line {
        delimiter: u8,
        whole: bool,
    },
    PutBack(u8),
    Scan(scan::Format, PendingStores),
    Position,
    Seek(SeekFrom),
    /// The same, as `lseek` does.
    Move(SeekFrom),
    Nothing,
}

/// The bytes that come before those of the source: they were put back, or a call has failed on them.
#[derive(Default)]
pub(crate) struct Reader {
    bytes: Vec<u8>,
    start: usize,
    /// How many of them are from `ungetc`.
    from_ungetc: usize,
}

impl Reader {
    fn ahead(&self) -> usize {
        self.bytes.len() - self.start
    }

    /// Takes bytes that a call has looked at.
    pub(crate) fn skip(&mut self, source: &mut dyn Source, len: usize) {
        let own = len.min(self.ahead());
        if len > own {
            source.consume(len - own);
        }
        self.start += own;
        self.from_ungetc = self.from_ungetc.saturating_sub(own);
        if self.start > self.ahead() {
            (self.bytes, self.start) = (self.bytes[self.start..].to_vec(), 0);
        }
    }

    pub(crate) fn put_back(&mut self, bytes: &[u8]) {
        if self.start < bytes.len() {
            let room = self.bytes.len().max(bytes.len());
            self.bytes.splice(..0, vec![0; room]);
            self.start += room;
        }
        self.start -= bytes.len();
        self.bytes[self.start..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Forgets its bytes, and moves the source back by as many, if that is a file.
    pub(crate) fn give_back(&mut self, source: &mut dyn Source) -> io::Result<()> {
        match self.ahead() {
            0 => Ok(()),
            _ => self.seek(source, SeekFrom::Current(0)).map(drop),
        }
    }

    fn position(&self, source: &mut dyn Source) -> io::Result<u64> {
        Ok((source.file()?.stream_position()?).saturating_sub(self.ahead() as u64))
    }

    /// The position that a move would lead to.
    pub(crate) fn resolve(&self, source: &mut dyn Source, goal: SeekFrom) -> io::Result<u64> {
        let (start, offset) = match goal {
            SeekFrom::Start(position) => return Ok(position),
            SeekFrom::Current(offset) => (self.position(source)?, offset),
            SeekFrom::End(offset) => (source.file()?.metadata()?.len(), offset),
        };
        Ok(start
            .checked_add_signed(offset)
            .ok_or(ErrorKind::InvalidInput)?)
    }

    fn seek(&mut self, source: &mut dyn Source, mut goal: SeekFrom) -> io::Result<u64> {
        if let SeekFrom::Current(_) = goal {
            goal = SeekFrom::Start(self.resolve(source, goal)?);
        }
        let position = source.file()?.seek(goal)?;
        *self = Self::default();
        Ok(position)
    }

    fn unget(&mut self, byte: u8) -> Result<Reply, Refusal> {
        if self.from_ungetc == MOST_PUT_BACK {
            let why = format!("ungetc can put back {MOST_PUT_BACK} bytes, and no more");
            return Err(Refusal::new(errno::ENOMEM, why));
        }
        self.put_back(&[byte]);
        self.from_ungetc += 1;
        Ok(Reply::of(byte.into()))
    }

    /// Completes a call, unless by then it is no longer `wanted`.
    pub(crate) fn serve(
        &mut self,
        source: &mut dyn Source,
        indicators: &Indicators,
        Reading { want, room, limit }: Reading,
        wanted: impl FnOnce() -> bool,
    ) -> Result<Reply, Refusal> {
        let indicators = match want {
            Want::Some => &Indicators::default(),
            _ => indicators,
        };
        let go_on = || indicators.ended.store(false, Relaxed);
        let mut view = Lookahead {
            reader: self,
            source,
            peeked: 0,
            stop: indicators.ended.load(Relaxed).then_some(Stop::End),
            has_stopped: false,
        };
        let room = room.min(MAX_READ);
        let found = match want {
            Want::Bytes => Ok(whole(view.first(room))),
            Want::Some => Ok(whole(view.some(room))),
            Want::Byte => Ok(view.byte(room)),
            Want::Glance => Ok((view.byte(room).0, 0)),
            Want::Line { delimiter, whole } => Ok(view.line(delimiter, room, whole)),
            Want::Scan(format, pending_stores) => {
                let scan = format.scan(&mut view);
                let taken = scan.taken;
                pending_stores.reply(scan, room).map(|reply| (reply, taken))
            }
            Want::PutBack(byte) => return self.unget(byte).inspect(|_| go_on()),
            Want::Position => return Ok(Reply::of_result(self.position(source))),
            Want::Seek(goal) => {
                let moved = self.seek(source, goal).inspect(|_| go_on());
                return Ok(Reply::of_result(moved.map(|_| 0)));
            }
            Want::Move(goal) => return Ok(Reply::of_result(self.seek(source, goal))),
            Want::Nothing => return Ok(Reply::of(0)),
        };
        let (peeked, stop) = (view.peeked, view.stop.filter(|_| view.has_stopped));
        self.bytes.truncate(self.bytes.len() - peeked);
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
        self.skip(source, taken);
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
    source: &'a mut dyn Source,
    /// How many of the reader's last bytes are only a copy of the source's next.
    peeked: usize,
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
            if self.peeked > 0 {
                self.source.consume(self.peeked);
            }
            let step = (2 * self.peeked).clamp(LEAST_STEP, MOST_STEP);
            let mut chunk = vec![0; step];
            self.peeked = 0;
            match self.source.peek(&mut chunk) {
                Ok(0) => self.stop = Some(Stop::End),
                Ok(len) => {
                    self.reader.bytes.extend_from_slice(&chunk[..len]);
                    self.peeked = len;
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

    fn some(&mut self, room: usize) -> &[u8] {
        let is_file = self.source.file().is_ok();
        self.first(if is_file { room } else { room.min(1) });
        &self.at_hand()[..room.min(self.reader.ahead())]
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
