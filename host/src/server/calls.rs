//! Completes the calls in a record: a macro's here, the C functions' in `c_calls`.

use std::sync::Arc;

use wavelibc_format::{Out, Site, Sites};
use wavelibc_wire::call::{FAILED, NO_MAILBOX};
use wavelibc_wire::record::{Header, MAX_LANE_WORDS, REQUEST_SITE, stream};

use super::c_calls::CCalls;
use super::endings::{self, Start};
use super::mailboxes::Slot;
use super::records::{Receiver, Run};
use super::report::Ending;
use super::request::Request;
use super::streams::{Destination, Streams};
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

    fn lanes(&mut self, header: &Header, run: Run) {
        if header.site() == REQUEST_SITE {
            for (lane, words) in run.iter() {
                self.request(
                    origin(header, lane),
                    Slot::new(header.target(), lane),
                    words,
                );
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
        if header.target() != stream::FAILURE {
            return call.print(&mut self.streams, header, run);
        }
        for (lane, words) in run.iter() {
            call.fail(&mut self.streams, origin(header, lane), words);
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

#[inline(always)]
fn origin(header: &Header, lane: u32) -> Origin {
    Origin {
        block: header.block,
        thread: header.thread(lane),
    }
}

/// Word by word, which for so few is faster than a call to `memcmp`.
#[inline(always)]
fn same_words(left: Option<&[u8]>, right: Option<&[u8]>) -> bool {
    let both = left.zip(right);
    both.is_some_and(|(left, right)| left.as_chunks::<4>().0.iter().eq(right.as_chunks().0))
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
    fn print(&self, streams: &mut Streams, header: &Header, run: Run) {
        let Some(destination) = streams.find(header.target()) else {
            return run.iter().for_each(|_| streams.refuse_handle());
        };
        if streams.takes_batches(destination) {
            return self.print_together(streams, destination, run);
        }
        for (lane, words) in run.iter() {
            let wanted = words.filter(|_| streams.console.wants_arguments);
            // If the words are wrong, rendering them says so.
            let arguments =
                wanted.and_then(|words| self.sites.arguments(self.site, self.id, words).ok());
            let call = Call {
                site: Some(self.site),
                arguments: arguments.as_deref(),
                ..Call::new(Stream::Stdout, origin(header, lane), &[])
            };
            streams.text.clear();
            if self.render(streams, destination, &|| call, words).is_some() {
                streams.send(destination, call, 1);
            }
        }
    }

    /// Sends all the lanes' text at once, and formats values that repeat only once.
    fn print_together(&self, streams: &mut Streams, destination: Destination, run: Run) {
        let call = || Call::new(Stream::Stdout, Origin::default(), &[]);
        let mut calls = 0;
        streams.text.clear();
        let mut lanes = run.iter().map(|(_, words)| words).peekable();
        while let Some(words) = lanes.next() {
            let start = streams.text.len();
            let Some(len) = self.render(streams, destination, &call, words) else {
                continue;
            };
            let mut copies = 1;
            // Of a huge text only the end is still there.
            if streams.text.len() == start + len {
                while lanes.next_if(|&next| same_words(words, next)).is_some() {
                    copies += 1;
                }
                let end = start + copies * len;
                while copies > 1 && streams.text.len() < end {
                    let held = streams.text.len();
                    streams
                        .text
                        .extend_from_within(start..held.min(start + end - held));
                }
            }
            calls += copies as u64;
        }
        if calls > 0 {
            streams.send(destination, call(), calls);
        }
    }

    /// The length of the call's text, or `None` if the call is refused.
    #[inline(always)]
    fn render<'call>(
        &self,
        streams: &mut Streams,
        destination: Destination,
        call: &dyn Fn() -> Call<'call>,
        words: Option<&[u8]>,
    ) -> Option<usize> {
        let Some(words) = words else {
            self.refuse(streams, too_long());
            return None;
        };
        streams
            .render(destination, call, |out| {
                self.sites.render(self.site, self.id, words, out)
            })
            .map_err(|error| self.refuse(streams, error.to_string()))
            .ok()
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
