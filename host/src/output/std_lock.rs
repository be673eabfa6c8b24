//! Takes std's lock on a standard stream, without the risk of waiting for ever.
//!
//! The lock keeps the host program's lines out of a kernel's. But its holder may be waiting for the
//! very launch that wants to write, and std has no way to only try for it. So a thread of its own
//! waits for the lock and lends it out for a moment. If it gets none, text is written without it.

use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::Stream;
use super::stdio::retry;

/// How long a write waits for the host program to let go.
const PATIENCE: Duration = Duration::from_millis(100);

/// How long a loan serves further writes, which spares each of them a new thread. The host
/// program's own prints wait this long at most, beyond the write in progress.
const TERM: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Free,
    /// The lender's thread was made then, and has yet to run.
    Starting(Instant),
    /// The lender has been waiting for std's lock since then.
    Waiting(Instant),
    /// The lender has it.
    Offered,
    /// The first write was made then.
    Lent(Instant),
    /// The lender is to let go.
    Ending,
}

struct Loan {
    /// Held during a write, so that the loan outlasts it.
    state: Mutex<State>,
    changed: Condvar,
}

static LOANS: [Loan; 2] = [const {
    Loan {
        state: Mutex::new(State::Free),
        changed: Condvar::new(),
    }
}; 2];

/// The right to write to `stream`, after whatever the host program had left in std's buffer.
pub(super) fn borrow(stream: Stream) -> MutexGuard<'static, State> {
    let loan = &LOANS[stream as usize];
    let mut state = loan.state();
    loop {
        let wait = match *state {
            State::Free => {
                let lender = thread::Builder::new().spawn(move || match stream {
                    Stream::Stdout => loan.lend(|| io::stdout().lock()),
                    Stream::Stderr => loan.lend(|| io::stderr().lock()),
                });
                if lender.is_err() {
                    return state;
                }
                *state = State::Starting(Instant::now());
                PATIENCE
            }
            State::Waiting(since) => match PATIENCE.checked_sub(since.elapsed()) {
                Some(left) => left,
                None => return state,
            },
            State::Offered => {
                loan.set(&mut state, State::Lent(Instant::now()));
                return state;
            }
            State::Lent(since) if since.elapsed() < TERM => return state,
            State::Starting(_) | State::Lent(_) | State::Ending => PATIENCE,
        };
        let before = *state;
        state = loan.wait_while(state, wait, |state| state == before);
    }
}

/// Ends the loans now, since a launch has ended and the host program may want to print.
pub(super) fn give_back() {
    for loan in &LOANS {
        // Another server may be in a write that blocks.
        if let Ok(mut state) = loan.state.try_lock()
            && matches!(*state, State::Lent(_))
        {
            loan.set(&mut state, State::Ending);
        }
    }
}

impl Loan {
    fn lend<Lock: Write + AsRawFd>(&self, take_lock: impl FnOnce() -> Lock) {
        let asked = Instant::now();
        self.set(&mut self.state(), State::Waiting(asked));
        let mut lock = take_lock();
        let mut state = self.state();
        // If the stream has failed, the borrower's own write says so.
        let _ = retry(lock.as_raw_fd(), || lock.flush());
        if asked.elapsed() < PATIENCE {
            self.set(&mut state, State::Offered);
            state = self.wait_while(state, PATIENCE, |state| state == State::Offered);
            state = self.wait_while(state, TERM, |state| matches!(state, State::Lent(_)));
        }
        drop(lock);
        self.set(&mut state, State::Free);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set(&self, state: &mut State, new: State) {
        *state = new;
        self.changed.notify_all();
    }

    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        limit: Duration,
        lasts: impl Fn(State) -> bool,
    ) -> MutexGuard<'a, State> {
        let woken = (self.changed).wait_timeout_while(state, limit, |state| lasts(*state));
        woken.unwrap_or_else(PoisonError::into_inner).0
    }
}
