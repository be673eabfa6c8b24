//! The default transport: records in a ring of host memory.

mod client;
mod conversation;
mod mailbox;
mod message;
mod plan;
mod record;
mod words;

use wavelibc_wire::call::NO_MAILBOX;
use wavelibc_wire::client::SPARE_LANE_WORDS;
use wavelibc_wire::record::{MAX_LANE_WORDS, REQUEST_SITE, key, stream};

use self::client::Ring;
pub use self::conversation::call;
use self::record::Record;
use self::words::Arguments;
use crate::Stream;
use crate::arch;
use crate::payload::{Payload, Words};
use crate::request::Ending;

/// Sends one macro call.
#[inline(always)]
pub fn print(site: u64, stream: Stream, payload: &impl Payload) {
    let key = key(site, crate::stream::handle(stream));
    let payload = Arguments::new(payload);
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| {
            let record = Record::new(wave, key);
            Record {
                wait: record.ring.sync,
                ..record
            }
            .send(payload);
        },
    );
}

/// Reports a failed assertion, then traps.
#[inline(always)]
pub fn fail(site: u64, payload: &impl Payload) -> ! {
    last_words(key(site, stream::FAILURE), payload)
}

/// Reports why the kernel ends, then traps.
#[inline(always)]
pub fn end(ending: Ending) -> ! {
    last_words(key(REQUEST_SITE, NO_MAILBOX), &ending)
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
        out.word(self.op as u32);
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
