//! What `write!` needs to take a stream, or any destination that `core`'s takes.
//!
//! The macro calls `write_fmt` on its destination. That method's parameter decides which of two
//! forms of the call [`choose`] gives it, and the optimiser drops the other.

use core::fmt::{self, Arguments};

use super::exports::print_to;
use crate::Stream;

/// A form of a call.
pub trait Chosen<'a, C> {
    /// Takes that form.
    fn choose(call: C, arguments: Arguments<'a>) -> Self;
}

impl<'a, C> Chosen<'a, C> for Arguments<'a> {
    #[inline(always)]
    fn choose(_: C, arguments: Arguments<'a>) -> Self {
        arguments
    }
}

/// The form for a stream.
pub struct ForStream<C>(C);

impl<C> Chosen<'_, C> for ForStream<C> {
    #[inline(always)]
    fn choose(call: C, _: Arguments) -> Self {
        Self(call)
    }
}

/// The form that the caller wants.
#[inline(always)]
pub fn choose<'a, C, R: Chosen<'a, C>>(call: C, arguments: Arguments<'a>) -> R {
    R::choose(call, arguments)
}

/// Gives a stream its `write_fmt`.
pub trait WriteStream {
    /// The wave does not wait for the host, so it learns of no failure.
    fn write_fmt(&self, call: ForStream<impl super::Call>) -> fmt::Result;
}

impl WriteStream for Stream {
    #[inline(always)]
    fn write_fmt(&self, call: ForStream<impl super::Call>) -> fmt::Result {
        print_to(*self, call.0);
        Ok(())
    }
}
