//! The default transport: records in a ring of host memory.

mod client;
mod conversation;
mod mailbox;
mod plan;
mod record;
mod request_words;
mod words;

use wavelibc_wire::client::SPARE_LANE_WORDS;
use wavelibc_wire::mailbox::NO_MAILBOX;
use wavelibc_wire::record::{MAX_LANE_WORDS, REQUEST_SITE, key, stream};
use wavelibc_wire::site::DOUBLES;

use self::client::Ring;
use self::record::Record;
use self::words::Arguments;
use crate::Stream;
use crate::arch;
use crate::payload::{Payload, Words};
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
            move |wave| {
                let record = Record::new(wave, key);
                Record {
                    wait: record.ring.sync,
                    ..record
                }
                .send(arguments);
            },
        );
    }

    #[inline(always)]
    fn fail(site: u64, arguments: &impl Payload) -> ! {
        last_words(key(site, stream::FAILURE), arguments)
    }

    #[inline(always)]
    unsafe fn call(request: Request) -> Answer {
        // SAFETY: the caller's promise.
        unsafe { conversation::call(request) }
    }

    #[inline(always)]
    fn end(ending: Ending) -> ! {
        last_words(key(REQUEST_SITE, NO_MAILBOX), &ending)
    }
}

/// Waits for the host before the trap, since HIP 6 answers a trap by aborting the process.
#[inline(always)]
fn last_words(key: u64, payload: &impl Payload) -> ! {
    let payload = Arguments::new(payload);
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| {
            let (ring, spare) = Ring::for_last_words(wave);
            let max_words = if spare {
                SPARE_LANE_WORDS
            } else {
                MAX_LANE_WORDS
            };
            Record {
                wave,
                ring,
                key,
                max_words,
                wait: true,
            }
            .send(payload);
        },
    );
    arch::trap()
}

impl Payload for Ending<'_> {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        out.word(self.op.code());
        out.word(self.column);
        out.word(self.number);
        let mut string = |text: &[u8]| {
            let text = text.get(..Self::MAX_TEXT).unwrap_or(text);
            out.word(text.len() as u32);
            out.bytes(text);
        };
        string(self.texts[0]);
        string(self.texts[1]);
        string(self.texts[2]);
    }
}
