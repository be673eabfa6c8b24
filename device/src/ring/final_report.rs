//! The record that says why a kernel ends. Its wave waits for the host before the trap, since HIP 6
//! answers a trap by aborting the process.

use core::{ptr, slice};

use wavelibc_wire::call::Op;
use wavelibc_wire::client::SPARE_LANE_WORDS;
use wavelibc_wire::mailbox::NO_MAILBOX;
use wavelibc_wire::panic::REASON_LEN;
use wavelibc_wire::record::{MAX_LANE_WORDS, REQUEST_SITE, key};

use super::client::Ring;
use super::record::{self, Record};
use super::words::Arguments;
use crate::arch::{self, Wave};
use crate::payload::{Payload, Words};
use crate::request::Ending;

const ENDING: u64 = key(REQUEST_SITE, NO_MAILBOX);

/// Reports a macro's failed assertion.
#[inline(always)]
pub fn fail(key: u64, payload: &impl Payload) -> ! {
    let payload = Arguments::new(payload);
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| _ = record(wave, key).send(payload),
    );
    arch::trap()
}

#[inline(always)]
pub fn end(ending: Ending) -> ! {
    fail(ENDING, &ending)
}

/// Sends an operation that takes the halves of a number.
#[inline(always)]
pub fn tell(op: Op, number: u64) {
    struct Notice(Op, u64);

    impl Payload for Notice {
        const WORDS: Option<u32> = Some(3);

        #[inline(always)]
        fn encode<W: Words>(&self, out: &mut W) {
            out.word(self.0.code());
            out.word(self.1 as u32);
            out.word((self.1 >> 32) as u32);
        }
    }

    let record = Record {
        // A full heap does not end the kernel.
        wait: op != Op::HeapFull,
        ..record(Wave::arrived(), ENDING)
    };
    record.send(Arguments::new(&Notice(op, number)));
}

/// Nearly every kernel can panic, and gets as many vector registers as this takes. So the lanes
/// report in turn, each with its `words` and all that comes of them in scalar registers.
#[inline(always)]
pub fn end_cheaply(words: [usize; 4], ending: impl Fn([usize; 4]) -> Ending<'static>) -> ! {
    record::for_each_key(
        arch::lane_id().into(),
        #[inline(always)]
        move |lane| {
            let scalar = |word: usize| lane.uniform(word as u64) as usize;
            let [a, b, c, d] = words;
            let mut ending = ending([scalar(a), scalar(b), scalar(c), scalar(d)]);
            // LLVM takes whatever is loaded through a generic pointer to differ by lane.
            let [file, ..] = ending.texts;
            let start = ptr::with_exposed_provenance(scalar(file.as_ptr().expose_provenance()));
            let len = (scalar(file.len()) as u32).min(Ending::MAX_TEXT as u32);
            // SAFETY: the wave is this lane alone, so the start is the same and the length no greater.
            ending.texts[0] = unsafe { slice::from_raw_parts(start, len as usize) };
            // SAFETY: no two lanes have one key, and an ending's texts are short and borrowed.
            unsafe { record(lane, ENDING).send_alone(&ending) }
        },
    );
    arch::trap()
}

#[inline(always)]
pub fn record(wave: Wave, key: u64) -> Record {
    let (ring, spare) = Ring::for_last_words();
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
        counts: true,
    }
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
        let Some((reason, [first, second])) = self.reason else {
            return string(self.texts[2]);
        };
        out.word(REASON_LEN as u32);
        out.word(reason as u32);
        out.word(first as u32);
        out.word((first >> 32) as u32);
        out.word(second as u32);
        out.word((second >> 32) as u32);
    }
}
