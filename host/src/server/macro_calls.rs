//! Turns the lanes of a macro's record into text.

use wavelibc_format::{Out, Site, Sites};
use wavelibc_wire::record::{Header, MAX_LANE_WORDS, TOO_LONG, stream};

use super::endings::{self, Start};
use super::records::{Run, origin};
use super::streams::{Destination, Streams};
use super::uploads::Uploads;
use crate::output::{Call, Origin, Stream};
use crate::report::Ending;

/// Word by word, which for so few is faster than a call to `memcmp`.
#[inline(always)]
fn same_words(left: Option<&[u8]>, right: Option<&[u8]>) -> bool {
    let both = left.zip(right);
    both.is_some_and(|(left, right)| left.as_chunks::<4>().0.iter().eq(right.as_chunks().0))
}

pub(super) fn too_long() -> String {
    format!(
        "one call's arguments may take at most {} MiB",
        (4 * MAX_LANE_WORDS) >> 20
    )
}

/// The words start with an upload's number, its length, and the length of the rest.
fn joined(uploads: &mut Uploads, words: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = || "the call's arguments end too early".to_owned();
    let (head, rest) = words.split_first_chunk::<12>().ok_or_else(damaged)?;
    let [upload, uploaded, len] =
        [0, 1, 2].map(|index| u32::from_le_bytes(head.as_chunks().0[index]));
    let mut bytes = uploads
        .take(upload, uploaded)
        .ok_or_else(|| match uploaded {
            TOO_LONG => too_long(),
            _ => Uploads::not_whole("the call's text"),
        })?;
    bytes.extend_from_slice(rest.get(..len as usize).ok_or_else(damaged)?);
    Ok(bytes)
}

pub(super) struct MacroCall<'a> {
    pub(super) sites: &'a Sites,
    pub(super) site: &'a Site,
    pub(super) id: u64,
}

impl MacroCall<'_> {
    #[inline]
    pub(super) fn print(&self, streams: &mut Streams, header: &Header, run: Run) {
        let Some(destination) = streams.find(header.target()) else {
            return run
                .iter()
                .for_each(|_| streams.refuse_handle(header.target(), "write"));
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

    /// Joins each lane's words to its upload, and completes its call with all of them.
    #[cold]
    pub(super) fn with_uploads(
        &self,
        streams: &mut Streams,
        uploads: &mut Uploads,
        header: &Header,
        run: Run,
    ) {
        for (lane, words) in run.iter() {
            match joined(uploads, words.unwrap_or_default()) {
                words if header.target() == stream::FAILURE => {
                    self.fail(streams, origin(header, lane), words.ok().as_deref());
                }
                Ok(words) => self.print(streams, header, Run::of_one(lane, &words)),
                Err(why) => self.refuse(streams, why),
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
    pub(super) fn fail(&self, streams: &mut Streams, origin: Origin, words: Option<&[u8]>) {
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
