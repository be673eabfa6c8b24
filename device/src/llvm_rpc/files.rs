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

/// The parts of a slot's state.
const OPEN: u32 = 1;
const CLOSING: u32 = 2;
const USER: u32 = 4;

struct Slot {
    /// The host's pointer, or 0 while the slot is free.
    file: AtomicU64,
    /// `OPEN`, `CLOSING` or neither, and a `USER` for each call that is looking at the slot.
    state: AtomicU32,
}

static SLOTS: [Slot; MAX_OPEN] = [const {
    Slot {
        file: AtomicU64::new(0),
        state: AtomicU32::new(0),
    }
}; MAX_OPEN];

/// Lists a file that the host has just opened. If there is no room, closes it and fails.
pub(super) fn add(file: u64) -> i64 {
    // Acquire: pairs with the release that frees a slot in `leave`.
    let claim = |slot: &&Slot| {
        slot.file.load(Relaxed) == 0
            && slot
                .file
                .compare_exchange(0, file, Acquire, Relaxed)
                .is_ok()
    };
    let Some(slot) = SLOTS.iter().find(claim) else {
        control(Opcode::Close, file);
        return FAILED;
    };
    // Release: pairs with the acquire in `enter`.
    slot.state.fetch_or(OPEN, Release);
    file as i64
}

/// Makes `call`, unless `stream` looks like a file and is none that is open.
#[inline(always)]
pub fn using(stream: Stream, call: impl FnOnce() -> i64) -> i64 {
    let slot = match is_file(stream).then(|| enter(stream)) {
        Some(None) => return FAILED,
        entered => entered.flatten(),
    };
    let answer = call();
    if let Some(slot) = slot {
        slot.leave();
    }
    answer
}

/// If other calls are using the file, this flushes it, and the last of them closes it.
pub(super) fn close(stream: Stream) -> i64 {
    let Some(slot) = enter(stream) else {
        return FAILED;
    };
    let begin = |state| (state & OPEN != 0).then_some(state ^ OPEN ^ CLOSING);
    let flushed = match slot.state.fetch_update(Relaxed, Relaxed, begin) {
        Ok(_) => control(Opcode::Flush, stream.addr() as u64),
        Err(_) => FAILED,
    };
    flushed | slot.leave()
}

#[cold]
fn enter(stream: Stream) -> Option<&'static Slot> {
    let holds_it = |slot: &Slot| slot.file.load(Relaxed) == stream.addr() as u64;
    SLOTS.iter().filter(|slot| holds_it(slot)).find(|slot| {
        // Acquire: pairs with the release in `add`. The slot may have got another file meanwhile.
        let entered = slot.state.fetch_add(USER, Acquire) & OPEN != 0 && holds_it(slot);
        if !entered {
            slot.leave();
        }
        entered
    })
}

impl Slot {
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
