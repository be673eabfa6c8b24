//! The bytes that `getc` takes without asking the host. [`wavelibc_wire::input`] has the protocol.

use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU8, AtomicU64, fence};

use wavelibc_wire::call::Op;
use wavelibc_wire::input::{WINDOW_BYTES, WINDOWS, count_of, window_of};

use crate::parts::{is_used, uses};
use crate::request::{Answer, Request};
use crate::transport::{Chosen, Transport};
use crate::{Stream, arch};

const SIZE: u64 = WINDOW_BYTES as u64;

// The fields of a window's state, from the lowest bit on.
/// The bytes that it still has.
const LEFT: u64 = 1;
/// The bytes that were ever taken from it.
const TAKEN: u64 = SIZE;
/// The host calls in progress on its streams.
const CALLERS: u64 = SIZE * SIZE;
/// The calls that were ever made, so that a state does not come back.
const ENTRIES: u64 = CALLERS << 20;

struct Window {
    state: AtomicU64,
    /// Whose bytes these are: see [`key`].
    owner: AtomicU64,
    /// How many there were.
    len: AtomicU64,
}

static ALL: [Window; WINDOWS as usize] = [const {
    Window {
        state: AtomicU64::new(0),
        owner: AtomicU64::new(0),
        len: AtomicU64::new(0),
    }
}; _];

/// Apart from the windows, so that only a program with `getc` has them.
static BYTES: [[AtomicU8; SIZE as usize]; WINDOWS as usize] =
    [const { [const { AtomicU8::new(0) }; _] }; _];

fn index(stream: Stream) -> usize {
    window_of(stream.addr() as u32)
}

/// A later server gives out the same handles.
fn key(stream: Stream) -> u64 {
    stream.addr() as u64 ^ u64::from(Chosen::epoch()) << 32
}

impl Window {
    /// Empties it, and keeps it so until [`Self::leave`]. Returns the new state.
    fn enter(&self) -> u64 {
        let entered = |state: u64| (state - state % SIZE + CALLERS).wrapping_add(ENTRIES);
        let (Ok(state) | Err(state)) = self
            .state
            .fetch_update(Relaxed, Relaxed, |state| Some(entered(state)));
        entered(state)
    }

    fn leave(&self) {
        self.state.fetch_add(CALLERS.wrapping_neg(), Relaxed);
    }
}

fn count(stream: Stream, state: u64) -> u32 {
    count_of(index(stream), (state / TAKEN % SIZE) as u32)
}

/// Makes a call that needs to know how far `getc` has got.
///
/// # Safety
/// As for [`Request::send`].
#[inline(always)]
pub unsafe fn send_settled(request: Request) -> Answer {
    let window = &ALL[index(request.stream)];
    let count = count(request.stream, window.enter());
    // SAFETY: the caller's promise.
    let answer = unsafe { request.number(0, count).send() };
    window.leave();
    answer
}

/// Tells the host how far `getc` has got, and forgets the bytes beyond that.
#[inline(always)]
pub fn give_back(stream: Stream) {
    if is_used!(read_ahead) {
        settle(stream);
    }
}

fn settle(stream: Stream) {
    let (owner, key) = (&ALL[index(stream)].owner, key(stream));
    // The load spares all the threads of a kernel that ends an exchange each.
    if owner.load(Relaxed) == key && owner.compare_exchange(key, 0, Relaxed, Relaxed).is_ok() {
        // SAFETY: the request has no pointer.
        unsafe { send_settled(Request::on(stream, Op::Settle)) };
    }
}

/// The stream's next byte, or -1.
pub fn next_byte(stream: Stream) -> i32 {
    uses!(read_ahead);
    let (window, bytes) = (&ALL[index(stream)], &BYTES[index(stream)]);
    let mut state = window.state.load(Relaxed);
    while state % SIZE != 0 {
        // Pairs with the release in `refill`.
        fence(Acquire);
        if window.owner.load(Relaxed) != key(stream) {
            break;
        }
        let at = window.len.load(Relaxed).wrapping_sub(state % SIZE);
        let byte = bytes[(at % SIZE) as usize].load(Relaxed);
        // The count wraps within its field.
        let counted = state & !(CALLERS - TAKEN) | state.wrapping_add(TAKEN) & (CALLERS - TAKEN);
        // If the state is still the same, so were the bytes. Pairs with the acquire in `refill`.
        arch::fence(Release);
        match (window.state).compare_exchange(state, counted - LEFT, Relaxed, Relaxed) {
            Ok(_) => return byte.into(),
            Err(seen) => state = seen,
        }
    }
    refill(stream, window, bytes)
}

/// Asks the host for one byte, and for those after it if no other call is in progress.
#[cold]
fn refill(stream: Stream, window: &Window, bytes: &[AtomicU8; SIZE as usize]) -> i32 {
    let state = window.enter();
    // Pairs with the releases of those who read or wrote the bytes before.
    fence(Acquire);
    let (place, room) = match state % ENTRIES / CALLERS {
        1 => (bytes.as_ptr().cast_mut(), SIZE as usize - 1),
        _ => (null_mut(), 0),
    };
    let request = Request::on(stream, Op::ReadByte).number(0, count(stream, state));
    // SAFETY: only a caller that entered alone writes the bytes, and who reads them meanwhile finds
    // that the state has changed.
    let answer = unsafe { request.output(place, room).send() };
    if room > 0 && answer.value >= 0 {
        window.owner.store(key(stream), Relaxed);
        window.len.store(answer.len.into(), Relaxed);
    }
    // Pairs with the acquires above and in `next_byte`.
    arch::fence(Release);
    let filled = state - CALLERS + u64::from(answer.len) * LEFT;
    // If another call has come since, the host may have moved on.
    if (window.state)
        .compare_exchange(state, filled, Relaxed, Relaxed)
        .is_err()
    {
        window.leave();
    }
    answer.value as i32
}
