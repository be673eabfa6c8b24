//! The transport of the `no-print` feature, which sends nothing.

use wavelibc_wire::call::{FAILED, Op};

use crate::payload::Payload;
use crate::request::{Ending, Request};
use crate::{Stream, arch};

/// Does nothing.
#[inline(always)]
pub fn print(_site: u64, _stream: Stream, _payload: &impl Payload) {}

/// Traps.
#[inline(always)]
pub fn fail(_site: u64, _payload: &impl Payload) -> ! {
    arch::trap()
}

/// Output succeeds with a count of zero; whatever needs the host fails.
///
/// # Safety
/// None: it reads nothing.
#[inline(always)]
pub unsafe fn call(request: Request) -> i64 {
    match request.op {
        Op::Format | Op::Open | Op::Close => FAILED,
        _ => 0,
    }
}

#[inline(always)]
pub fn end(_ending: Ending) -> ! {
    arch::trap()
}
