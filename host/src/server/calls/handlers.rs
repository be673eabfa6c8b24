//! One handler for each operation of the table.

mod descriptors;
mod files;
mod input;
mod metadata;
mod paths;
mod system;
mod time;

use std::time::Instant;
use std::{io, mem};

use wavelibc_format::{CFormat, Out};
use wavelibc_wire::call::{FAILED, Op, errno};
use wavelibc_wire::plan::PLAN_ENTRIES;

use super::endings::{self, Start};
use super::formats::{Formats, PlanTable};
use super::functions::Functions;
use super::reply::{Handled, Refusal, Reply};
use super::request::Request;
use super::scan::PendingStores;
use super::uploads::Uploads;
use crate::output::{Call, Origin, Stream};
use crate::server::io::streams::{Destination, Open, Streams};
use crate::server::ring::mailboxes::{MAX_KEPT_BYTES, Mailboxes, Slot};

pub(crate) type Handler = fn(&mut Context, &Request) -> Result<Handled, Refusal>;

pub(crate) fn of(op: Op) -> Handler {
    match op {
        Op::Plan => plan,
        Op::Print => print,
        Op::Format => format,
        Op::Fetch => fetch,
        Op::Write => write,
        Op::Flush => files::flush,
        Op::Open => files::open,
        Op::Reopen => files::reopen,
        Op::OpenTemporary => files::open_temporary,
        Op::Close => files::close,
        Op::Error => files::error,
        Op::Ended => files::ended,
        Op::ClearError => files::clear_error,
        Op::OpenDescriptor => files::open_descriptor,
        Op::OpenMemory => files::open_memory,
        Op::ReadAt => descriptors::read_at,
        Op::WriteAt => descriptors::write_at,
        Op::Control => descriptors::control,
        Op::IsTerminal => descriptors::is_terminal,
        Op::ListFolder => descriptors::list_folder,
        Op::Status => metadata::status,
        Op::Change => metadata::change,
        Op::Remove | Op::Rename | Op::Unlink | Op::MakeFolder => paths::change,
        Op::Access | Op::RealPath | Op::ReadLink => paths::look,
        Op::Entropy => system::entropy,
        Op::Identity => system::identity,
        Op::Classify => system::classify,
        Op::Unsupported => system::unsupported,
        Op::Seek | Op::Move | Op::Tell | Op::Settle => input::move_in,
        Op::Read | Op::ReadSome | Op::ReadByte | Op::ReadLine | Op::Unread => input::read,
        Op::Scan | Op::ScanWide => input::read,
        Op::ScanText | Op::ScanWideText => input::scan_text,
        Op::ScanRest => input::scan_rest,
        Op::ParseFloat => input::parse_float,
        Op::Clock => time::clock,
        Op::Sleep => time::sleep,
        Op::FormatTime => time::format,
        Op::HeapFull => heap_full,
        Op::Panic | Op::Assert | Op::Abort | Op::Exit | Op::Fail => end,
        Op::BadFree | Op::StackOverflow => end,
        Op::Upload => upload,
        Op::Call | Op::Post => function,
    }
}

/// What handlers keep from one call to the next.
pub(crate) struct State {
    pub(crate) formats: Formats,
    pub(crate) functions: Functions,
    pub(crate) uploads: Uploads,
    pub(crate) pending_stores: PendingStores,
    pub(crate) attached: Instant,
    /// Only a server that runs beside the kernel has these.
    pub(crate) answers: Option<(Mailboxes, PlanTable)>,
    /// The current record's lanes that were told "written". If the flush fails, they are told that.
    pub(crate) written: Vec<(Slot, Stream)>,
    /// An empty list, kept for its allocation.
    pub(crate) strings: Vec<Option<&'static [u8]>>,
}

pub(crate) struct Context<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) streams: &'a mut Streams,
    pub(crate) origin: Origin,
    /// An operation that needs an answer always has one, and then there are mailboxes too.
    pub(crate) slot: Option<Slot>,
}

impl Context<'_> {
    fn answers(&mut self) -> &mut (Mailboxes, PlanTable) {
        self.state.answers.as_mut().expect("the request has a slot")
    }

    /// Runs `handle` on the request's stream, if that is open for writing.
    fn on_stream(
        &mut self,
        request: &Request,
        handle: impl FnOnce(&mut Self, Destination) -> Result<Reply, Refusal>,
    ) -> Result<Handled, Refusal> {
        Ok(Handled::Now(match self.streams.find(request.stream) {
            Some(destination) => handle(self, destination)?,
            None => self.bad_stream(request, "write"),
        }))
    }

    /// Runs `handle` on the request's stream, if that is open at all.
    fn on_any_stream(
        &mut self,
        request: &Request,
        handle: impl FnOnce(&mut Streams, Open) -> Reply,
    ) -> Result<Handled, Refusal> {
        Ok(Handled::Now(match self.streams.open(request.stream) {
            Some(open) => handle(self.streams, open),
            None => self.bad_stream(request, "use"),
        }))
    }

    /// `errno` cannot explain a limit of the server's own, so the user is told of those.
    fn explained(
        &mut self,
        result: io::Result<Reply>,
        what: impl FnOnce() -> String,
    ) -> Result<Handled, Refusal> {
        let reply = result.unwrap_or_else(|error| {
            if error.raw_os_error().is_none() {
                (self.streams.console).complain(format!("{}: {error}", what()));
            }
            Reply::of_error(&error)
        });
        if reply.output.len() > self.answers().0.room() {
            let why = format!(
                "the calls in progress may hold {} MiB in all",
                MAX_KEPT_BYTES >> 20
            );
            return Err(Refusal::new(errno::EMSGSIZE, why));
        }
        Ok(reply.into())
    }

    fn bad_stream(&mut self, request: &Request, verb: &str) -> Reply {
        self.streams.refuse_handle(request.stream, verb);
        Reply::failed(errno::EBADF)
    }

    /// The reply to a call that wrote `len` bytes, or whose stream has failed.
    fn wrote(&mut self, request: &Request, destination: Destination, len: Option<usize>) -> Reply {
        let Streams { files, console, .. } = self.streams;
        let has_arrived = match (destination, self.slot) {
            (Destination::File(handle), Some(_)) => {
                files.get(handle).is_some_and(|file| file.flush(console))
            }
            (Destination::Standard(stream), Some(slot)) => {
                self.state.written.push((slot, stream));
                true
            }
            (_, None) => true,
        };
        match len.filter(|_| has_arrived) {
            Some(len) => Reply::of(len as i64),
            None => Reply::failed(self.streams.loss(request.stream).unwrap_or(errno::EIO)),
        }
    }

    /// Runs `then` on the request's format, its `va_list`'s block and the strings in that.
    fn with_varargs<T>(
        &mut self,
        request: &Request,
        then: impl FnOnce(
            &mut Streams,
            &CFormat,
            &[u8],
            &[Option<&[u8]>],
        ) -> Result<T, wavelibc_format::Error>,
    ) -> Result<T, Refusal> {
        let format = self.state.formats.get(format_of(request)?)?;
        let mut strings = recycle(mem::take(&mut self.state.strings));
        strings.extend(request.inputs().skip(2).take(format.strings().len()));
        let result = then(
            self.streams,
            &format,
            request.input(1).unwrap_or_default(),
            &strings,
        );
        self.state.strings = recycle(strings);
        Ok(result?)
    }
}

/// An empty list with another lifetime; collecting in place keeps the allocation.
fn recycle<'new>(mut list: Vec<Option<&[u8]>>) -> Vec<Option<&'new [u8]>> {
    list.clear();
    list.into_iter().map(|_| None).collect()
}

pub(crate) fn format_of<'a>(request: &Request<'a>) -> Result<&'a [u8], Refusal> {
    (request.input(0)).ok_or_else(|| Refusal::invalid("a call got a null pointer as its format"))
}

fn plan(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let format = context.state.formats.get(format_of(request)?)?;
    let plan = context.answers().1.add(&format).ok_or_else(|| {
        Refusal::invalid(format!("too many different run-time formats: their layouts may hold {PLAN_ENTRIES} strings in all"))
    })?;
    Ok(Reply::of(plan.to_answer()).into())
}

fn print(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_stream(request, |context, destination| {
        let origin = context.origin;
        let len = context.with_varargs(request, |streams, format, block, strings| {
            let wanted = streams.console.wants_arguments;
            let arguments = wanted
                .then(|| format.arguments(block, strings))
                .transpose()?;
            let call = Call {
                format: request.input(0),
                arguments: arguments.as_deref(),
                ..Call::new(Stream::Stdout, origin, &[])
            };
            streams.print(destination, call, |out| format.render(block, strings, out))
        })?;
        Ok(context.wrote(request, destination, len))
    })
}

fn format(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let room = context.answers().0.room();
    let mut text = Start {
        bytes: Vec::new(),
        limit: request.room.min(room),
    };
    let len = context.with_varargs(request, |_, format, block, strings| {
        format.render(block, strings, &mut text)
    })?;
    if len.min(request.room) > room {
        let limit = MAX_KEPT_BYTES >> 20;
        let why = format!("the snprintf calls in progress may hold {limit} MiB of text in all");
        return Err(Refusal::new(errno::EMSGSIZE, why));
    }
    text.spill();
    Ok(Reply::with(len as i64, text.bytes).into())
}

fn fetch(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let kept = context
        .slot
        .and_then(|slot| context.answers().0.take_kept(slot));
    let reply = kept
        .ok_or_else(|| Refusal::invalid("a call asked for a reply that the host does not have"))?;
    Ok(Handled::Now(Reply {
        fetched: request.numbers[0] as usize,
        ..reply
    }))
}

fn write(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_stream(request, |context, destination| {
        let text = (request.input(0))
            .ok_or_else(|| Refusal::invalid("a call to write text got a null pointer"))?;
        let newline = request.numbers[0] == 1;
        let call = Call::new(Stream::Stdout, context.origin, &[]);
        let start = (context.streams.files.get(request.stream)).map(|file| file.taken());
        let len = context.streams.print(destination, call, |out| {
            for (index, piece) in text.chunks(64 << 10).enumerate() {
                if index > 0 {
                    out.spill();
                }
                out.buffer().extend_from_slice(piece);
            }
            out.buffer().extend(newline.then_some(b'\n'));
            Ok(text.len() + usize::from(newline))
        })?;
        let mut reply = context.wrote(request, destination, len);
        if let Some((file, start)) = context.streams.files.get(request.stream).zip(start)
            && reply.value == FAILED
            && !newline
        {
            reply.value -= file.sent.saturating_sub(start) as i64;
        }
        Ok(reply)
    })
}

fn heap_full(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let size = request.wide_number();
    (context.streams.console).complain(format!(
        "the heap has no room for {size} bytes: give it more with --heap, or `Options::heap`"
    ));
    Ok(Reply::of(0).into())
}

fn end(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.streams.flush();
    endings::request(&mut context.streams.console, context.origin, request);
    Ok(Reply::of(0).into())
}

fn upload(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.state.uploads.add(request);
    Ok(Reply::of(0).into())
}

fn function(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    // What the kernel has printed comes before what the function prints.
    context.streams.flush();
    let State {
        functions, uploads, ..
    } = context.state;
    functions.job(request, uploads).map(Handled::Later)
}
