//! The default transport: records in a ring of host memory.

mod client;
mod conversation;
mod final_report;
mod inputs;
mod mailbox;
mod plan;
mod record;
mod request_words;
mod rust_call;
mod spool;
// With `cuda-vprintf`, `printf` does not use the ring.
#[cfg(not(all(target_arch = "nvptx64", feature = "cuda-vprintf")))]
mod unanswered;
mod words;

use wavelibc_wire::call::Op;
use wavelibc_wire::record::key;
use wavelibc_wire::site::DOUBLES;

use self::record::Record;
use self::words::Arguments;
use crate::Stream;
use crate::payload::Payload;
use crate::request::{Answer, Ending, Request};
use crate::transport::Transport;

/// Sends records through a ring of host memory.
pub struct RingTransport;

impl Transport for RingTransport {
    type Format = u64;

    #[inline(always)]
    fn print(site: u64, stream: Stream, arguments: &impl Payload) {
        let site = if arguments.has_doubles() {
            site | DOUBLES
        } else {
            site
        };
        let key = key(site, crate::stream::handle(stream));
        let arguments = Arguments::new(arguments);
        record::for_each_key(
            key,
            #[inline(always)]
            move |wave| _ = Record::of_print(wave, key).send(arguments),
        );
    }

    #[inline(always)]
    unsafe fn call(request: Request) -> Answer {
        // SAFETY: the caller's promise.
        unsafe { conversation::call(request) }
    }

    #[inline(always)]
    fn tell(op: Op, number: u64) {
        final_report::tell(op, number);
    }

    #[inline(always)]
    fn epoch() -> u32 {
        client::attachment().epoch
    }

    #[inline(always)]
    fn end(ending: Ending) -> ! {
        final_report::end(ending)
    }

    #[inline(always)]
    fn end_cheaply(words: [usize; 4], ending: impl Fn([usize; 4]) -> Ending<'static>) -> ! {
        final_report::end_cheaply(words, ending)
    }
}
