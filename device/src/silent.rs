//! The transport of the `no-print` feature, which sends nothing.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::{Op, errno};

use crate::args::exports::Call;
use crate::errno::report;
use crate::payload::Payload;
use crate::request::{Answer, Ending, Request};
use crate::transport::Transport;
use crate::{Stream, arch};

/// The last operation that went nowhere. A launcher of ours reports it.
#[unsafe(export_name = "__wavelibc_unserved")]
static UNSERVED: AtomicU32 = AtomicU32::new(0);

/// Output succeeds with a count of zero, and whatever else needs the host fails.
pub struct Silent;

impl Transport for Silent {
    type Format = u64;

    #[inline(always)]
    fn print(_site: u64, _stream: Stream, _arguments: &impl Payload) {}

    #[inline(always)]
    unsafe fn call(Request { op, .. }: Request) -> Answer {
        let is_output = op.has_stream() && !op.needs_answer();
        match is_output || op == Op::Error {
            true => Answer::of(0),
            false => {
                Self::tell(op, 0);
                report(errno::ENOSYS);
                Answer::failed(errno::ENOSYS)
            }
        }
    }

    #[inline(always)]
    fn tell(op: Op, _number: u64) {
        UNSERVED.store(op.code(), Relaxed);
    }

    #[inline(always)]
    fn end(_ending: Ending) -> ! {
        arch::trap()
    }
}

impl<V> Call for (u64, V) {
    #[inline(always)]
    fn print(self, _stream: Stream) {}

    #[inline(always)]
    fn fail(self) -> ! {
        arch::trap()
    }
}
