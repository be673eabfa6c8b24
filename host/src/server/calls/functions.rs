//! The user's host functions.

use std::any::Any;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use wavelibc_wire::call::errno::{ECANCELED, EMSGSIZE, ENOENT, EPROTO};
use wavelibc_wire::function::HostFunction;

use super::reply::{Job, Refusal, Reply};
use super::request::Request;
use super::uploads::Uploads;
use crate::Error;

pub(crate) struct Functions {
    by_name: HashMap<&'static [u8], Arc<dyn HostFunction>>,
}

/// The part of a signature before its parameters.
fn name(signature: &[u8]) -> &[u8] {
    signature
        .split(|&byte| byte == b'(')
        .next()
        .unwrap_or_default()
}

/// Compilers differ in how they space a declaration's text.
fn without_spaces(signature: &[u8]) -> impl Iterator<Item = &u8> {
    signature.iter().filter(|byte| !byte.is_ascii_whitespace())
}

fn shown(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(500)]).replace(char::is_control, " ")
}

impl Functions {
    pub(crate) fn new(functions: Vec<Arc<dyn HostFunction>>) -> Result<Self, Error> {
        let mut by_name = HashMap::new();
        for function in functions {
            let name = name(function.signature().as_bytes());
            if by_name.insert(name, function).is_some() {
                let name = shown(name);
                return Err(Error::Invalid(format!(
                    "two host functions are named `{name}`"
                )));
            }
        }
        Ok(Self { by_name })
    }

    /// The work of a `Call` or a `Post`.
    pub(crate) fn job(&self, request: &Request, uploads: &mut Uploads) -> Result<Job, Refusal> {
        let [upload, uploaded, _] = request.numbers;
        let arguments = uploads.take(upload, uploaded);
        let function = self.find(request.input(0).unwrap_or_default())?;
        let mut arguments = arguments.ok_or_else(|| {
            let name = shown(name(function.signature().as_bytes()));
            Refusal::new(
                EMSGSIZE,
                Uploads::not_whole(&format!("the arguments of `{name}`")),
            )
        })?;
        arguments.extend_from_slice(request.input(1).unwrap_or_default());
        let room = request.op.has_output().then_some(request.room);
        Ok(Job {
            bytes: arguments.len(),
            run: Box::new(move || run(&*function, &arguments, room)),
        })
    }

    fn find(&self, signature: &[u8]) -> Result<Arc<dyn HostFunction>, Refusal> {
        let Some(function) = self.by_name.get(name(signature)) else {
            let why = format!(
                "the kernel called `{}`, and the host has no such function",
                shown(signature)
            );
            return Err(Refusal::new(ENOENT, why));
        };
        let ours = function.signature();
        if without_spaces(signature).ne(without_spaces(ours.as_bytes())) {
            let (theirs, ours) = (shown(signature), shown(ours.as_bytes()));
            let why = format!("the kernel called `{theirs}`, but the host has `{ours}`");
            return Err(Refusal::new(EPROTO, why));
        }
        Ok(Arc::clone(function))
    }
}

/// Without `room`, nobody wants the result.
fn run(
    function: &dyn HostFunction,
    arguments: &[u8],
    room: Option<usize>,
) -> Result<Reply, Refusal> {
    let name = || shown(name(function.signature().as_bytes()));
    let mut output = Vec::new();
    let ran = catch_unwind(AssertUnwindSafe(|| {
        function.run(arguments, &mut |result| {
            output.extend(room.map_or(&[][..], |_| result))
        })
    }));
    match (ran, room) {
        (Err(panic), _) => {
            let why = format!(
                "the host function `{}` panicked: {}",
                name(),
                text_of(&*panic)
            );
            Err(Refusal::new(ECANCELED, why))
        }
        (Ok(Err(error)), _) => Err(Refusal::new(
            error,
            format!(
                "the values of `{}` do not fit its types: build the kernel and the host from one declaration",
                name()
            ),
        )),
        (Ok(Ok(())), Some(room)) if output.len() > room => Err(Refusal::new(
            EMSGSIZE,
            format!(
                "the result of `{}` takes {} bytes, and the kernel has room for {room}",
                name(),
                output.len()
            ),
        )),
        (Ok(Ok(())), _) => Ok(Reply {
            output,
            ..Reply::default()
        }),
    }
}

fn text_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    shown(
        text.or(panic.downcast_ref().copied())
            .unwrap_or("no message")
            .as_bytes(),
    )
}
