//! The ways to a host. A cargo feature chooses one.

use wavelibc_wire::call::Op;

use crate::Stream;
use crate::payload::Payload;
use crate::request::{Answer, Ending, Request};

#[cfg(llvm_rpc)]
pub use crate::llvm_rpc::LlvmRpc as Chosen;
#[cfg(not(any(llvm_rpc, feature = "no-print")))]
pub use crate::ring::RingTransport as Chosen;
#[cfg(feature = "no-print")]
pub use crate::silent::Silent as Chosen;

/// A way to a host.
pub trait Transport {
    /// What stands for a macro's format: its id, or its text.
    type Format;

    /// Whether `printf!` must widen its floats to `f64`, as C does.
    const WIDENS_FLOATS: bool = false;

    /// Sends a macro's call.
    fn print(format: Self::Format, stream: Stream, arguments: &impl Payload);

    /// Makes a host call. One that the transport does not know fails with `ENOSYS`.
    ///
    /// # Safety
    /// The request's pointers are as its operation needs them. A stream for `Print` or `Write`
    /// is open, or the call is made within [`Self::using`].
    unsafe fn call(request: Request) -> Answer;

    /// Makes `call`, unless the host could be harmed by `stream`.
    #[inline(always)]
    fn using(_stream: Stream, call: impl FnOnce() -> i64) -> i64 {
        call()
    }

    /// Reports `HeapFull` or `BadFree`, in few registers.
    fn tell(op: Op, number: u64);

    /// A number that changes when another server attaches.
    #[inline(always)]
    fn epoch() -> u32 {
        0
    }

    /// Reports why the kernel ends, and ends it.
    fn end(ending: Ending) -> !;

    /// As [`Self::end`] with `ending(words)`, in few registers however slowly.
    #[inline(always)]
    #[allow(dead_code, reason = "only the default panic handler calls it")]
    fn end_cheaply(words: [usize; 4], ending: impl Fn([usize; 4]) -> Ending<'static>) -> ! {
        Self::end(ending(words))
    }
}

impl Request {
    /// Makes the call.
    ///
    /// # Safety
    /// As for [`Transport::call`].
    #[inline(always)]
    pub unsafe fn send(self) -> Answer {
        // SAFETY: the caller's promise.
        unsafe { Chosen::call(self) }
    }
}
