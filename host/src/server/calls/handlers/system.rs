//! Questions to the host's system that concern no file, and what a GPU cannot do at all.

use rustix::process;
use rustix::rand::GetRandomFlags;
use wavelibc_wire::call::errno;
use wavelibc_wire::file::{MAX_ENTROPY, identity};

use super::Context;
use crate::server::calls::c_locale;
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;

/// The most bytes of a kernel's own message that are shown.
const MAX_MESSAGE: usize = 200;

pub(super) fn entropy(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    // The system gives this many at once.
    let mut bytes = vec![0; request.room.min(MAX_ENTROPY)];
    let filled = rustix::rand::getrandom(&mut bytes[..], GetRandomFlags::empty());
    let reply = filled.map(|_| Reply::with(0, bytes)).map_err(Into::into);
    context.explained(reply, || "getentropy has failed".into())
}

pub(super) fn identity(_: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let number = match request.numbers[0] {
        identity::PROCESS => std::process::id(),
        identity::USER => process::getuid().as_raw(),
        identity::EFFECTIVE_USER => process::geteuid().as_raw(),
        identity::GROUP => process::getgid().as_raw(),
        identity::EFFECTIVE_GROUP => process::getegid().as_raw(),
        _ => return Ok(Reply::failed(errno::EINVAL).into()),
    };
    Ok(Reply::of(number.into()).into())
}

pub(super) fn classify(_: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let answer = c_locale::classify(request.numbers[0], request.numbers[1])?;
    Ok(Reply::of(answer.into()).into())
}

pub(super) fn unsupported(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let message = request.input(0).unwrap_or_default();
    let message = String::from_utf8_lossy(&message[..message.len().min(MAX_MESSAGE)]);
    context.streams.console.complain(message.into());
    Ok(Reply::of(0).into())
}
