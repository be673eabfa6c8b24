//! Carries out the requests of the C functions.

use std::mem;

use wavelibc_format::Out;
use wavelibc_wire::call::{FAILED, Op, PLAN_ENTRIES};
use wavelibc_wire::varargs::Layout;

use super::endings::{self, Start};
use super::files::path_of;
use super::formats::{Formats, PlanTable};
use super::mailboxes::{MAX_KEPT_BYTES, Mailboxes, Slot};
use super::request::Request;
use super::streams::{Destination, Streams};
use crate::output::{Call, Origin, Stream};

pub(super) struct CCalls {
    formats: Formats,
    /// Only a server that runs beside the kernel has these.
    pub(super) answers: Option<(Mailboxes, PlanTable)>,
    /// Whether a wave is still there to hear an answer.
    pub(super) listening: bool,
    /// Calls that were given up for want of an answer, since the last drain.
    pub(super) unheard: u64,
    /// The current record's lanes that were told "written". If the flush fails, they are told that.
    written: Vec<(Slot, Destination)>,
    /// An empty list, kept for its allocation.
    strings: Vec<Option<&'static [u8]>>,
}

/// A call's answer, or why the call is wrong.
type Answer = Result<i64, String>;

impl CCalls {
    pub(super) fn new(layout: Layout, answers: Option<(Mailboxes, PlanTable)>) -> Self {
        Self {
            formats: Formats::new(layout),
            answers,
            listening: false,
            unheard: 0,
            written: Vec::new(),
            strings: Vec::new(),
        }
    }

    /// Carries out one lane's request, and answers it if it has a `slot`.
    pub(super) fn serve(
        &mut self,
        streams: &mut Streams,
        origin: Origin,
        slot: Option<Slot>,
        request: &Request,
    ) {
        let answer = self
            .carry_out(streams, origin, slot, request)
            .unwrap_or_else(|why| {
                streams.console.refuse(why);
                FAILED
            });
        self.answer(slot, answer);
    }

    pub(super) fn answer(&self, slot: Option<Slot>, answer: i64) {
        if let (Some(slot), Some((mailboxes, _))) = (slot, &self.answers) {
            mailboxes.answer(slot, answer);
        }
    }

    /// Flushes what the record's lanes wrote, so that their return values tell the truth.
    pub(super) fn settle(&mut self, streams: &mut Streams) {
        if !self.written.is_empty() && !streams.flush() {
            for &(slot, destination) in &self.written {
                if streams.has_failed(destination) {
                    self.answer(Some(slot), FAILED);
                }
            }
        }
        self.written.clear();
    }

    fn carry_out(
        &mut self,
        streams: &mut Streams,
        origin: Origin,
        slot: Option<Slot>,
        request: &Request,
    ) -> Answer {
        let status = |worked: bool| if worked { 0 } else { FAILED };
        match (request.op, slot) {
            (Op::Panic | Op::Assert | Op::Abort | Op::Exit, _) => {
                streams.flush();
                endings::request(&mut streams.console, origin, request);
                Ok(0)
            }
            (Op::Print | Op::Write, _) => self.write(streams, origin, slot, request),
            (Op::Flush, _) if request.number == 1 => Ok(status(streams.flush())),
            (Op::Flush, _) => Ok(streams
                .expect(request.stream)
                .map_or(FAILED, |destination| {
                    streams.flush();
                    status(!streams.has_failed(destination))
                })),
            (op, None) => {
                if op == Op::Plan {
                    self.formats
                        .get(format_of(request)?)
                        .map_err(|error| error.to_string())?;
                }
                Err(needs_an_answer(op))
            }
            // The wave will not hear the answer, so the rest of its call never comes.
            (Op::Plan, _) if !self.listening => {
                self.unheard += 1;
                Ok(FAILED)
            }
            (Op::Plan, _) => self.plan(request),
            (Op::Format, Some(slot)) => self.format(slot, request),
            (Op::Fetch, Some(slot)) => {
                let count = self.mailboxes()?.fetch(slot, request.number as usize);
                count.ok_or_else(|| "snprintf asked for text that the host does not have".into())
            }
            (Op::Open, _) => Ok(open(streams, request)),
            (Op::Close, _) => Ok(status(
                streams
                    .expect(request.stream)
                    .is_some_and(|open| streams.close(open)),
            )),
            (Op::Error, _) => {
                streams.flush();
                Ok(streams
                    .find(request.stream)
                    .is_none_or(|open| streams.has_failed(open))
                    .into())
            }
            (Op::ClearError, _) => {
                if let Some(destination) = streams.expect(request.stream) {
                    streams.clear_error(destination);
                }
                Ok(0)
            }
        }
    }

    fn mailboxes(&mut self) -> Result<&mut Mailboxes, String> {
        self.answers
            .as_mut()
            .map(|(mailboxes, _)| mailboxes)
            .ok_or_else(|| needs_an_answer(Op::Format))
    }

    fn plan(&mut self, request: &Request) -> Answer {
        let format = self
            .formats
            .get(format_of(request)?)
            .map_err(|error| error.to_string())?;
        let (_, plans) = self
            .answers
            .as_mut()
            .ok_or_else(|| needs_an_answer(Op::Plan))?;
        let plan = plans.add(&format).ok_or_else(|| {
            format!("too many different run-time formats: their layouts may hold {PLAN_ENTRIES} strings in all")
        })?;
        Ok(plan.to_answer())
    }

    fn write(
        &mut self,
        streams: &mut Streams,
        origin: Origin,
        slot: Option<Slot>,
        request: &Request,
    ) -> Answer {
        let Some(destination) = streams.expect(request.stream) else {
            return Ok(FAILED);
        };
        let call = Call::new(Stream::Stdout, origin, &[]);
        let len = if request.op == Op::Write {
            let text = request
                .string(0)
                .ok_or("a call to write text got a null pointer")?;
            let written = streams.print(destination, call, |out| {
                Ok(copy(text, request.number == 1, out))
            });
            written.map_err(|error| error.to_string())?
        } else {
            let text = format_of(request)?;
            self.with_arguments(request, |format, block, strings| {
                let wanted = streams.console.wants_arguments;
                let arguments = wanted
                    .then(|| format.arguments(block, strings))
                    .transpose()?;
                let call = Call {
                    format: Some(text),
                    arguments: arguments.as_deref(),
                    ..call
                };
                streams.print(destination, call, |out| format.render(block, strings, out))
            })?
        };
        self.written.extend(slot.map(|slot| (slot, destination)));
        Ok(len.map_or(FAILED, |len| len as i64))
    }

    fn format(&mut self, slot: Slot, request: &Request) -> Answer {
        let (wanted, room) = (request.number as usize, self.mailboxes()?.room());
        let mut text = Start {
            bytes: Vec::new(),
            limit: wanted.min(room),
        };
        let len = self.with_arguments(request, |format, block, strings| {
            format.render(block, strings, &mut text)
        })?;
        if len.min(wanted) > room {
            return Err(format!(
                "the snprintf calls in progress may hold {} MiB of text in all",
                MAX_KEPT_BYTES >> 20
            ));
        }
        text.spill();
        self.mailboxes()?.send_text(slot, text.bytes, len as i64);
        Ok(len as i64)
    }

    fn with_arguments<T>(
        &mut self,
        request: &Request,
        then: impl FnOnce(
            &wavelibc_format::CFormat,
            &[u8],
            &[Option<&[u8]>],
        ) -> Result<T, wavelibc_format::Error>,
    ) -> Result<T, String> {
        let format = self
            .formats
            .get(format_of(request)?)
            .map_err(|error| error.to_string())?;
        let mut strings = recycle(mem::take(&mut self.strings));
        strings.extend(request.strings().skip(2).take(format.strings().len()));
        let result = then(&format, request.string(1).unwrap_or_default(), &strings);
        self.strings = recycle(strings);
        result.map_err(|error| error.to_string())
    }
}

/// An empty list with another lifetime; collecting in place keeps the allocation.
fn recycle<'new>(mut list: Vec<Option<&[u8]>>) -> Vec<Option<&'new [u8]>> {
    list.clear();
    list.into_iter().map(|_| None).collect()
}

fn format_of<'a>(request: &Request<'a>) -> Result<&'a [u8], &'static str> {
    request
        .string(0)
        .ok_or("a call got a null pointer as its format")
}

fn needs_an_answer(op: Op) -> String {
    let (functions, remedy) = match op {
        Op::Plan => (
            "C's printf family",
            "use the macros, wavelibc's `buffered-printf` feature, or the hostcall kind",
        ),
        Op::Format | Op::Fetch => ("snprintf", "use the hostcall kind"),
        Op::Open | Op::Close => ("opening or closing a file", "use the hostcall kind"),
        _ => ("a stream's error indicator", "use the hostcall kind"),
    };
    format!("{functions} needs an answer, which a buffered host cannot give: {remedy}")
}

fn copy(text: &[u8], newline: bool, out: &mut dyn Out) -> usize {
    for (index, piece) in text.chunks(64 << 10).enumerate() {
        if index > 0 {
            out.spill();
        }
        out.buffer().extend_from_slice(piece);
    }
    out.buffer().extend(newline.then_some(b'\n'));
    text.len() + usize::from(newline)
}

/// A kernel has no `errno`, so the host says why a file did not open.
fn open(streams: &mut Streams, request: &Request) -> i64 {
    const MAX_PATH: usize = libc::PATH_MAX as usize;
    let [path, mode] = [0, 1].map(|index| request.string(index).unwrap_or_default());
    let path = path_of(&path[..path.len().min(MAX_PATH)]);
    let opened = match path.as_os_str().len() {
        MAX_PATH => Err(std::io::ErrorKind::InvalidFilename.into()),
        _ => streams.files.open(path, mode),
    };
    opened.map_or_else(
        |error| {
            streams
                .console
                .complain(format!("fopen cannot open {path:?}: {error}"));
            FAILED
        },
        i64::from,
    )
}
