//! Completes the calls in a record: a macro's here, the C functions' in `c_calls`.

use std::sync::Arc;

use wavelibc_format::{Error, Out, Site, Sites};
use wavelibc_wire::call::{FAILED, NO_MAILBOX};
use wavelibc_wire::record::{Header, MAX_LANE_WORDS, REQUEST_SITE, stream};

use super::c_calls::CCalls;
use super::endings::{self, Start};
use super::mailboxes::Slot;
use super::records::{Receiver, each_lane};
use super::report::Ending;
use super::request::Request;
use super::streams::Streams;
use crate::output::{Call, Origin, Stream};

pub(super) struct Calls {
    pub(super) sites: Arc<Sites>,
    pub(super) streams: Streams,
    pub(super) c_calls: CCalls,
    pub(super) sync: bool,
}

impl Receiver for Calls {
    #[inline]
    fn piece(&mut self, len: usize) {
        self.streams.console.report.ring_bytes += len as u64;
    }

    fn lanes(&mut self, header: &Header, lanes: u64, stride: usize, words: Option<&[u8]>) {
        let lanes = each_lane(lanes).enumerate().map(|(rank, lane)| {
            let origin = Origin {
                block: header.block,
                thread: header.thread(lane),
            };
            (
                lane,
                origin,
                words.map(|words| &words[rank * stride..][..stride]),
            )
        });
        if header.site() == REQUEST_SITE {
            for (lane, origin, words) in lanes {
                self.request(origin, Slot::new(header.target(), lane), words);
            }
            return;
        }
        let Some(site) = self.sites.get(header.site()) else {
            return self.damage();
        };
        let call = MacroCall {
            sites: &self.sites,
            site,
            id: header.site(),
        };
        for (_, origin, words) in lanes {
            match header.target() {
                stream::FAILURE => call.fail(&mut self.streams, origin, words),
                handle => call.print(&mut self.streams, handle, origin, words),
            }
        }
    }

    fn end(&mut self, header: &Header) {
        let request = header.site() == REQUEST_SITE;
        if request {
            self.c_calls.settle(&mut self.streams);
        } else if self.sync {
            self.streams.flush();
        }
        let waited = if request {
            header.target() != NO_MAILBOX
        } else {
            self.sync
        };
        self.streams.console.report.round_trips += u64::from(waited);
    }

    #[cold]
    fn damage(&mut self) {
        let console = &mut self.streams.console;
        if !std::mem::replace(&mut console.report.damaged, true) {
            console.tell(
                "the kernel has written over wavelibc's own memory: output may be lost or wrong",
            );
        }
    }
}

impl Calls {
    fn request(&mut self, origin: Origin, slot: Option<Slot>, words: Option<&[u8]>) {
        match words.map(Request::parse) {
            Some(Some(request)) => {
                return self
                    .c_calls
                    .serve(&mut self.streams, origin, slot, &request);
            }
            Some(None) => self.damage(),
            None => self.streams.console.refuse(too_long()),
        }
        self.c_calls.answer(slot, FAILED);
    }
}

fn too_long() -> String {
    format!(
        "one call's arguments may take at most {} MiB",
        (4 * MAX_LANE_WORDS) >> 20
    )
}

struct MacroCall<'a> {
    sites: &'a Sites,
    site: &'a Site,
    id: u64,
}

impl MacroCall<'_> {
    #[inline]
    fn print(&self, streams: &mut Streams, handle: u32, origin: Origin, words: Option<&[u8]>) {
        let Some(destination) = streams.expect(handle) else {
            return;
        };
        let Some(words) = words else {
            return self.refuse(streams, too_long());
        };
        let mut print = || -> Result<_, Error> {
            let wanted = streams.console.wants_arguments;
            let arguments = wanted
                .then(|| self.sites.arguments(self.site, self.id, words))
                .transpose()?;
            let call = Call {
                site: Some(self.site),
                arguments: arguments.as_deref(),
                ..Call::new(Stream::Stdout, origin, &[])
            };
            streams.print(destination, call, |out| {
                self.sites.render(self.site, self.id, words, out)
            })
        };
        if let Err(error) = print() {
            self.refuse(streams, error.to_string());
        }
    }

    #[cold]
    fn refuse(&self, streams: &mut Streams, why: String) {
        streams
            .console
            .refuse(format!("{}:{}: {why}", self.site.file(), self.site.line()));
    }

    #[cold]
    fn fail(&self, streams: &mut Streams, origin: Origin, words: Option<&[u8]>) {
        streams.flush();
        endings::failure(&mut streams.console, Ending::Panic, || {
            let mut text = Start::for_report();
            let rendered =
                words.map(|words| self.sites.render(self.site, self.id, words, &mut text));
            text.spill();
            let text = match rendered {
                Some(Ok(_)) => String::from_utf8_lossy(&text.bytes).into_owned(),
                Some(Err(error)) => format!("an assertion failed, and {error}"),
                None => "an assertion failed, and its values are too large to show".into(),
            };
            format!(
                "{origin} panicked at {}:{}: {}",
                self.site.file(),
                self.site.line(),
                text.trim_end()
            )
        });
    }
}
