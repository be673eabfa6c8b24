//! Clocks, sleeping, and dates as text.

use std::ffi::CStr;
use std::thread;
use std::time::{Duration, SystemTime};

use wavelibc_wire::call::errno;
use wavelibc_wire::time::{Moment, PROGRAM, REAL, STEADY};

use super::{Context, format_of};
use crate::server::calls::c_locale;
use crate::server::calls::reply::{Handled, Job, Refusal, Reply};
use crate::server::calls::request::Request;

/// A sleeping wave gives its mailbox back this often, so that any number can sleep at once.
const MAX_NAP: Duration = Duration::from_millis(10);

/// The most bytes of a date's text.
const MAX_DATE: usize = 64 << 10;

fn steady() -> Duration {
    crate::process::CLOCK_ORIGIN.elapsed()
}

fn nanoseconds(time: Duration) -> Reply {
    Reply::of(time.as_nanos() as i64)
}

pub(super) fn clock(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let time = match request.numbers[0] {
        REAL => SystemTime::UNIX_EPOCH.elapsed().ok(),
        STEADY => Some(steady()),
        PROGRAM => Some(context.state.attached.elapsed()),
        _ => None,
    };
    Ok(time
        .map_or(Reply::failed(errno::EINVAL), nanoseconds)
        .into())
}

pub(super) fn sleep(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    context.streams.flush();
    // A worker takes a wave's lanes in turn, so they share the wait only if it has a fixed end.
    let end = steady() + Duration::from_nanos(request.numbers[0].into()).min(MAX_NAP);
    let run = move || {
        thread::sleep(end.saturating_sub(steady()));
        Ok(nanoseconds(steady()))
    };
    Ok(Handled::Later(Job {
        run: Box::new(run),
        bytes: 0,
    }))
}

pub(super) fn format(_: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let (moment, zone) = (request.input(1).unwrap_or_default())
        .split_at_checked(size_of::<Moment>())
        .ok_or_else(|| Refusal::invalid("strftime got no date"))?;
    let moment: Moment = bytemuck::pod_read_unaligned(moment);
    let zone = match zone {
        [] if moment.is_gmt == 1 => c"GMT",
        [] => c"UTC",
        name => CStr::from_bytes_until_nul(name)
            .map_err(|_| Refusal::invalid("the name of a zone for strftime may have 63 bytes"))?,
    };
    match c_locale::format_time(
        format_of(request)?,
        &moment,
        zone,
        request.room.min(MAX_DATE),
    ) {
        Some(text) => Ok(Reply::with(text.len() as i64, text).into()),
        None if request.room <= MAX_DATE => Ok(Reply::of(0).into()),
        None => Err(Refusal::new(
            errno::EMSGSIZE,
            "the text of strftime may have 64 KiB",
        )),
    }
}
