//! One handler for each operation of the table.

use std::{io, mem};

use wavelibc_format::{CFormat, Out};
use wavelibc_wire::call::{Op, errno};
use wavelibc_wire::plan::PLAN_ENTRIES;

use super::endings::{self, Start};
use super::files::path_of;
use super::formats::{Formats, PlanTable};
use super::functions::Functions;
use super::mailboxes::{MAX_KEPT_BYTES, Mailboxes, Slot};
use super::reply::{Handled, Refusal, Reply};
use super::request::Request;
use super::streams::{Destination, Streams};
use super::uploads::Uploads;
use crate::output::{Call, Origin, Stream};

pub(super) type Handler = fn(&mut Context, &Request) -> Result<Handled, Refusal>;

pub(super) fn of(op: Op) -> Handler {
    match op {
        Op::Plan => plan,
        Op::Print => print,
        Op::Format => format,
        Op::Fetch => fetch,
        Op::Write => write,
        Op::Flush => flush,
        Op::Open => open,
        Op::Close => close,
        Op::Error => error,
        Op::ClearError => clear_error,
        Op::Panic | Op::Assert | Op::Abort | Op::Exit => end,
        Op::Upload => upload,
        Op::Call | Op::Post => function,
    }
}

/// What handlers keep from one call to the next.
pub(super) struct State {
    pub(super) formats: Formats,
    pub(super) functions: Functions,
    pub(super) uploads: Uploads,
    /// Only a server that runs beside the kernel has these.
    pub(super) answers: Option<(Mailboxes, PlanTable)>,
    /// The current record's lanes that were told "written". If the flush fails, they are told that.
    pub(super) written: Vec<(Slot, Destination)>,
    /// An empty list, kept for its allocation.
    pub(super) strings: Vec<Option<&'static [u8]>>,
}

pub(super) struct Context<'a> {
    pub(super) state: &'a mut State,
    pub(super) streams: &'a mut Streams,
    pub(super) origin: Origin,
    /// An operation that needs an answer always has one, and then there are mailboxes too.
    pub(super) slot: Option<Slot>,
}

impl Context<'_> {
    fn answers(&mut self) -> &mut (Mailboxes, PlanTable) {
        self.state.answers.as_mut().expect("the request has a slot")
    }

    /// Runs `handle` on the request's stream, if that is open.
    fn on_stream(
        &mut self,
        request: &Request,
        handle: impl FnOnce(&mut Self, Destination) -> Result<Reply, Refusal>,
    ) -> Result<Handled, Refusal> {
        Ok(Handled::Now(match self.streams.expect(request.stream) {
            Some(destination) => handle(self, destination)?,
            None => Reply::failed(errno::EBADF),
        }))
    }

    /// The reply to a call that wrote `len` bytes, or whose stream has failed.
    fn wrote(&mut self, destination: Destination, len: Option<usize>) -> Reply {
        (self.state.written).extend(self.slot.map(|slot| (slot, destination)));
        len.map_or(Reply::failed(errno::EIO), |len| Reply::of(len as i64))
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

pub(super) fn format_of<'a>(request: &Request<'a>) -> Result<&'a [u8], Refusal> {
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
        Ok(context.wrote(destination, len))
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
    Ok(Handled::Now(Reply {
        output: text.bytes,
        ..Reply::of(len as i64)
    }))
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
        Ok(context.wrote(destination, len))
    })
}

fn flush(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let all_worked = context.streams.flush();
    if request.numbers[0] == 1 {
        return Ok(Reply::status(all_worked).into());
    }
    context.on_stream(request, |context, destination| {
        Ok(Reply::status(!context.streams.has_failed(destination)))
    })
}

fn open(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    const MAX_PATH: usize = libc::PATH_MAX as usize;
    let [path, mode] = [0, 1].map(|index| request.input(index).unwrap_or_default());
    let path = path_of(&path[..path.len().min(MAX_PATH)]);
    let opened = match path.as_os_str().len() {
        MAX_PATH => Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG)),
        _ => context.streams.files.open(path, mode),
    };
    Ok(Handled::Now(match opened {
        Ok(handle) => Reply::of(handle.into()),
        Err(error) => {
            // A kernel has no `errno`, so the host says why.
            (context.streams.console).complain(format!("fopen cannot open {path:?}: {error}"));
            Reply::of_error(&error)
        }
    }))
}

fn close(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_stream(request, |context, destination| {
        Ok(Reply::status(context.streams.close(destination)))
    })
}

fn error(Context { streams, .. }: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    streams.flush();
    let failed = (streams.find(request.stream)).is_none_or(|open| streams.has_failed(open));
    Ok(Reply::of(failed.into()).into())
}

fn clear_error(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.on_stream(request, |context, destination| {
        context.streams.clear_error(destination);
        Ok(Reply::of(0))
    })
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
