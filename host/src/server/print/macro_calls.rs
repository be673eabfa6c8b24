//! Turns the lanes of a site's record into text: a macro's, or a C function's that does not wait.

use std::mem;

use wavelibc_format::Out;
use wavelibc_wire::record::{Header, MAX_LANE_WORDS, TOO_LONG, stream};

use super::rendered::Ready;
use super::site_call::MacroCall;
use crate::output::{Call, Origin, Stream};
use crate::report::Ending;
use crate::server::calls::endings::{self, Start};
use crate::server::calls::uploads::Uploads;
use crate::server::io::streams::{Destination, Streams};
use crate::server::ring::records::{Run, origin};

pub(crate) fn too_long() -> String {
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

impl MacroCall<'_> {
    #[inline]
    pub(crate) fn print(&self, streams: &mut Streams, header: &Header, run: Run) {
        let mut rendered = mem::take(&mut streams.rendered);
        rendered.clear();
        let lanes = rendered.add(self, run);
        self.deliver(streams, header, run, rendered.get(lanes));
        streams.rendered = rendered;
    }

    /// Writes the text of the lanes that are `ready`, and then makes and writes that of the others.
    #[inline]
    pub(crate) fn deliver(&self, streams: &mut Streams, header: &Header, run: Run, ready: Ready) {
        let Some(destination) = streams.find(header.target()) else {
            return run
                .iter()
                .for_each(|_| streams.refuse_handle(header.target(), "write"));
        };
        streams.begin_write(header.target(), self.site.is_variadic());
        let mut done = 0;
        if streams.takes_batches(destination) && ready.count() > 0 {
            done = ready.count();
            let call = Call::new(Stream::Stdout, Origin::default(), ready.whole());
            streams.send(destination, call, done as u64);
        }
        if done == run.count() {
            return;
        }
        let mut texts = ready.each().skip(done);
        for (lane, words) in run.iter().skip(done) {
            let origin = origin(header, lane);
            match (words, texts.next()) {
                (Some(words), text) => self.deliver_one(streams, destination, origin, words, text),
                (None, _) => self.lose(streams, header, too_long()),
            }
        }
    }

    fn deliver_one(
        &self,
        streams: &mut Streams,
        destination: Destination,
        origin: Origin,
        words: &[u8],
        text: Option<&[u8]>,
    ) {
        // If the words are wrong, rendering them says so.
        let arguments = (streams.console.wants_arguments)
            .then(|| self.sites.arguments(self.site, self.id, words).ok())
            .flatten();
        let is_macro = !self.site.is_variadic();
        let call = Call {
            site: is_macro.then_some(self.site),
            format: (!is_macro).then(|| self.site.format()),
            arguments: arguments.as_deref(),
            ..Call::new(Stream::Stdout, origin, text.unwrap_or_default())
        };
        let render = |out: &mut dyn Out| self.sites.render(self.site, self.id, words, out);
        if text.is_some() {
            streams.send(destination, call, 1);
        } else if let Err(error) = streams.print(destination, call, render) {
            self.refuse(streams, error.to_string());
        }
    }

    /// Joins each lane's words to its upload, and completes its call with all of them.
    #[cold]
    pub(crate) fn with_uploads(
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
                Err(why) => self.lose(streams, header, why),
            }
        }
    }

    #[cold]
    fn lose(&self, streams: &mut Streams, header: &Header, why: String) {
        streams.lose(header.target(), &why);
        self.refuse(streams, why);
    }

    #[cold]
    fn refuse(&self, streams: &mut Streams, why: String) {
        streams.console.refuse(match self.site.is_variadic() {
            true => why,
            false => format!("{}:{}: {why}", self.site.file(), self.site.line()),
        });
    }

    #[cold]
    pub(crate) fn fail(&self, streams: &mut Streams, origin: Origin, words: Option<&[u8]>) {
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
