//! The files that kernels have opened.
//!
//! LLVM's server hands a stream straight to the host's libc. Safe functions therefore send only
//! pointers that are listed here, and a file is really closed only once no call is using it.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicU64};

use wavelibc_wire::call::FAILED;

use super::port::Opcode;
use super::{control, is_file};
use crate::Stream;

const MAX_OPEN: usize = 4096;

/// The parts of an entry's state.
const OPEN: u32 = 1;
const CLOSING: u32 = 2;
const USER: u32 = 4;

struct Entry {
    /// The host's pointer, or 0 while the entry is free.
    file: AtomicU64,
    /// `OPEN`, `CLOSING` or neither, and a `USER` for each call that is looking at the entry.
    state: AtomicU32,
}

static ENTRIES: [Entry; MAX_OPEN] = [const {
    Entry {
        file: AtomicU64::new(0),
        state: AtomicU32::new(0),
    }
}; MAX_OPEN];

/// Lists a file that the host has just opened. If there is no room, closes it and fails.
pub(super) fn add(file: u64) -> i64 {
    // Acquire: pairs with the release that frees an entry in `leave`.
    let claim = |entry: &&Entry| {
        entry.file.load(Relaxed) == 0
            && entry
                .file
                .compare_exchange(0, file, Acquire, Relaxed)
                .is_ok()
    };
    let Some(entry) = ENTRIES.iter().find(claim) else {
        control(Opcode::Close, file);
        return FAILED;
    };
    // Release: pairs with the acquire in `enter`.
    entry.state.fetch_or(OPEN, Release);
    file as i64
}

/// Makes `call`, unless `stream` looks like a file and is none that is open.
#[inline(always)]
pub fn using(stream: Stream, call: impl FnOnce() -> i64) -> i64 {
    let entry = match is_file(stream).then(|| enter(stream)) {
        Some(None) => return FAILED,
        entered => entered.flatten(),
    };
    let answer = call();
    if let Some(entry) = entry {
        entry.leave();
    }
    answer
}

/// If other calls are using the file, this flushes it, and the last of them closes it.
pub(super) fn close(stream: Stream) -> i64 {
    let Some(entry) = enter(stream) else {
        return FAILED;
    };
    let begin = |state| (state & OPEN != 0).then_some(state ^ OPEN ^ CLOSING);
    let flushed = match entry.state.fetch_update(Relaxed, Relaxed, begin) {
        Ok(_) => control(Opcode::Flush, stream.addr() as u64),
        Err(_) => FAILED,
    };
    flushed | entry.leave()
}

#[cold]
fn enter(stream: Stream) -> Option<&'static Entry> {
    let holds_it = |entry: &Entry| entry.file.load(Relaxed) == stream.addr() as u64;
    ENTRIES
        .iter()
        .filter(|entry| holds_it(entry))
        .find(|entry| {
            // Acquire: pairs with the release in `add`. The entry may have got another file meanwhile.
            let entered = entry.state.fetch_add(USER, Acquire) & OPEN != 0 && holds_it(entry);
            if !entered {
                entry.leave();
            }
            entered
        })
}

impl Entry {
    /// Returns the host's answer if this closed the file, or else 0.
    #[cold]
    fn leave(&self) -> i64 {
        // The acquires pair with the releases of the users that left before.
        let is_last = self.state.fetch_sub(USER, AcqRel) == CLOSING + USER
            && (self.state.compare_exchange(CLOSING, 0, Acquire, Relaxed)).is_ok();
        match is_last {
            // Release: pairs with the acquire in `add`.
            true => control(Opcode::Close, self.file.swap(0, Release)),
            false => 0,
        }
    }
}
