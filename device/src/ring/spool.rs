//! Gathers a call's words on the stack, while the user's formatting code runs.
//!
//! That code may print or panic, and under a ticket either would wait for that very ticket. So what
//! outgrows the spool goes ahead as an upload, in records of its own, and the call's record has the rest.

use core::mem::MaybeUninit;

use wavelibc_wire::call::Op;
use wavelibc_wire::mailbox::NO_MAILBOX;
use wavelibc_wire::record::{MAX_LANE_WORDS, REQUEST_SITE, TOO_LONG, key, stream};
use wavelibc_wire::site::UPLOADED;

use super::final_report;
use super::record::{self, Record};
use super::words::{Arguments, read_word};
use crate::payload::{Payload, Words};
use crate::request::new_upload;

const ROOM: usize = 64;
const UPLOAD: u64 = key(REQUEST_SITE, NO_MAILBOX);

pub struct Spool {
    words: [MaybeUninit<u32>; ROOM],
    len: u32,
    /// The upload's number, or 0 while there is none.
    upload: u32,
    /// Its length in bytes, or [`TOO_LONG`].
    uploaded: u32,
}

impl Spool {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            words: [MaybeUninit::uninit(); ROOM],
            len: 0,
            upload: 0,
            uploaded: 0,
        }
    }

    /// Sends the call.
    #[inline(always)]
    pub fn finish(&self, site: u64, stream: u32) {
        self.send(key(site | UPLOADED, stream), self.upload, self.uploaded);
    }

    #[cold]
    #[optimize(size)]
    fn upload(&mut self) {
        if self.uploaded / 4 + self.len > MAX_LANE_WORDS {
            self.uploaded = TOO_LONG;
        } else {
            if self.upload == 0 {
                self.upload = new_upload();
            }
            self.send(UPLOAD, Op::Upload.code(), self.upload);
            self.uploaded += 4 * self.len;
        }
        self.len = 0;
    }

    /// The kernel's one copy of the way into the ring.
    #[cold]
    #[optimize(size)]
    fn send(&self, key: u64, first: u32, second: u32) {
        // SAFETY: `word` has written the first `len` words.
        let bytes = unsafe {
            core::slice::from_raw_parts(self.words.as_ptr().cast(), 4 * self.len as usize)
        };
        let chunk = Chunk {
            first,
            second,
            bytes,
        };
        let chunk = Arguments::new(&chunk);
        record::for_each_key(
            key,
            #[inline(always)]
            move |wave| {
                // All these lanes have one key, so they choose alike.
                let key = wave.uniform(key);
                let mut record = Record::new(wave, key);
                if key >> wavelibc_wire::site::ID_BITS == stream::FAILURE.into() && key != UPLOAD {
                    record = final_report::record(wave, key);
                } else {
                    record.counts = key != UPLOAD;
                    record.wait = record.counts && record.ring.sync;
                }
                record.send(chunk);
            },
        );
    }
}

impl Words for Spool {
    const MAY_FORMAT: bool = true;

    #[inline]
    fn word(&mut self, word: u32) {
        if self.len as usize == ROOM {
            self.upload();
        }
        self.words[self.len as usize % ROOM].write(word);
        self.len += 1;
    }

    #[cold]
    #[optimize(size)]
    fn bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(4) {
            // SAFETY: a chunk is not empty.
            self.word(unsafe { read_word(chunk.as_ptr(), chunk.len() as u32) });
        }
    }

    #[inline(always)]
    fn skip(&mut self, _words: u32) -> bool {
        false
    }
}

/// Two numbers, some bytes and an empty input: an upload's request, and the end of a call too.
struct Chunk<'a> {
    first: u32,
    second: u32,
    bytes: &'a [u8],
}

impl Payload for Chunk<'_> {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        out.word(self.first);
        out.word(self.second);
        out.word(self.bytes.len() as u32);
        out.bytes(self.bytes);
        out.word(0);
    }
}
