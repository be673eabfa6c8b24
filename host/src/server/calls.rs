//! Tells the two kinds of record apart: a macro's, and a host call's.

pub(crate) mod c_locale;
pub(crate) mod endings;
pub(crate) mod formats;
pub(crate) mod functions;
pub(crate) mod handlers;
pub(crate) mod host_calls;
pub(crate) mod reply;
pub(crate) mod request;
pub(crate) mod scan;
pub(crate) mod uploads;
pub(crate) mod workers;

use std::sync::Arc;

use wavelibc_format::Sites;
use wavelibc_wire::call::{Op, errno};
use wavelibc_wire::mailbox::NO_MAILBOX;
use wavelibc_wire::record::{Header, REQUEST_SITE, stream};

use self::host_calls::HostCalls;
use self::reply::{Refusal, Reply};
use self::request::{Request, Unreadable};
use super::io::streams::Streams;
use super::print::backlog::Backlog;
use super::print::macro_calls::too_long;
use super::print::site_call::MacroCall;
use super::ring::mailboxes::Slot;
use super::ring::records::{Receiver, Run, origin};
use crate::output::Origin;

pub(crate) struct Calls {
    pub(crate) sites: Arc<Sites>,
    pub(crate) streams: Streams,
    pub(crate) backlog: Backlog,
    pub(crate) host_calls: HostCalls,
    pub(crate) sync: bool,
    /// Where the current piece ends.
    pub(crate) position: u64,
}

impl Receiver for Calls {
    #[inline]
    fn piece(&mut self, len: u32, end: u64) {
        self.streams.console.report.ring_bytes += u64::from(len);
        self.position = end;
    }

    fn lanes(&mut self, header: &Header, run: Run) {
        if header.site() == REQUEST_SITE {
            self.settle();
            for (lane, words) in run.iter() {
                self.request(
                    origin(header, lane),
                    Slot::new(header.target(), lane),
                    words,
                );
            }
            return;
        }
        let Some(call) = MacroCall::of(&self.sites, header) else {
            return self.damage();
        };
        let is_uploaded = call.site.is_uploaded(header.site());
        if !is_uploaded && header.target() != stream::FAILURE {
            return self.backlog.print(&mut self.streams, &call, header, run);
        }
        self.backlog.settle(&mut self.streams);
        if is_uploaded {
            return call.with_uploads(&mut self.streams, self.host_calls.uploads(), header, run);
        }
        for (lane, words) in run.iter() {
            call.fail(&mut self.streams, origin(header, lane), words);
        }
    }

    fn end(&mut self, header: &Header) {
        let waited = if header.site() == REQUEST_SITE {
            (self.host_calls).end_record(&mut self.streams, header.target(), self.position);
            header.target() != NO_MAILBOX || self.sync && self.streams.flush_unanswered()
        } else {
            if self.sync {
                self.flush();
            }
            self.sync
        };
        self.streams.console.report.round_trips += u64::from(waited);
    }

    #[cold]
    fn damage(&mut self) {
        self.tell_damage();
        // A wave may be waiting for the answer to what was lost.
        self.host_calls.close();
    }
}

impl Calls {
    /// Passes on the text of every print so far.
    #[inline]
    pub(crate) fn settle(&mut self) {
        self.backlog.settle(&mut self.streams);
    }

    pub(crate) fn flush(&mut self) {
        self.settle();
        self.streams.flush();
    }

    #[cold]
    pub(crate) fn tell_damage(&mut self) {
        self.settle();
        let console = &mut self.streams.console;
        if !std::mem::replace(&mut console.report.damaged, true) {
            console.tell(
                "the kernel has written over wavelibc's own memory: output may be lost or wrong",
            );
        }
    }

    fn request(&mut self, origin: Origin, slot: Option<Slot>, words: Option<&[u8]>) {
        let reply = match words.map(Request::parse) {
            Some(Ok(request)) => {
                match (request.op, slot) {
                    (Op::Write, None) => self.streams.begin_write(request.stream, true),
                    _ => _ = self.streams.flush_unanswered(),
                }
                return (self.host_calls).serve(&mut self.streams, origin, slot, &request);
            }
            Some(Err(Unreadable::Unknown(code))) => {
                let why = format!(
                    "operation {code} is unsupported: the kernel may be from a later wavelibc than the host"
                );
                Err(Refusal::new(errno::ENOSYS, why))
            }
            Some(Err(Unreadable::Damaged)) => {
                self.tell_damage();
                Ok(Reply::failed(errno::EINVAL))
            }
            None => {
                self.streams
                    .console
                    .note_error(&std::io::Error::other(too_long()));
                Err(Refusal::new(errno::EMSGSIZE, too_long()))
            }
        };
        self.host_calls
            .reply(&mut self.streams.console, slot, reply);
    }
}
