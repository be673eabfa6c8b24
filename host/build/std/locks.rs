//! Plain spin locks, which the builder's pass `locks` lets the lanes of a wave share.
//!
//! Each acquire here pairs with the release of the same type's last holder.

mod thread_parking;

pub use thread_parking::Parker;

use crate::cell::Cell;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicU32, AtomicU64};
use crate::sync::once::OnceExclusiveState;
use crate::sys::c;
use crate::time::{Duration, Instant};

#[inline(always)]
#[track_caller]
pub fn wait_for(holder: u64) {
    if c::__wavelibc_wait_for(holder) {
        return;
    }
    if holder == c::pthread_self() {
        panic!("this thread waits for a lock that it holds itself");
    }
    panic!(
        "a thread of the same wave holds this lock, and cannot run while this one waits: \
         take and release the lock in one function, with no barrier between"
    );
}

/// Holds its holder's key, or 0.
pub struct Mutex(AtomicU64);

impl Mutex {
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    #[inline]
    pub fn try_lock(&self) -> bool {
        self.0
            .compare_exchange(0, c::pthread_self(), Acquire, Relaxed)
            .is_ok()
    }

    #[inline]
    #[track_caller]
    pub fn lock(&self) {
        while let Err(holder) = self
            .0
            .compare_exchange(0, c::pthread_self(), Acquire, Relaxed)
        {
            wait_for(holder);
        }
    }

    #[inline]
    pub unsafe fn unlock(&self) {
        self.0.store(0, Release);
    }
}

/// Holds the writer's key, or [`NO_WRITER`] plus the number of readers.
pub struct RwLock(AtomicU64);

const NO_WRITER: u64 = 1 << 63;

impl RwLock {
    pub const fn new() -> Self {
        Self(AtomicU64::new(NO_WRITER))
    }

    #[inline]
    fn add_reader(&self) -> Result<u64, u64> {
        self.0.try_update(Acquire, Relaxed, |state| {
            (state >= NO_WRITER).then(|| state + 1)
        })
    }

    #[inline]
    fn add_writer(&self) -> Result<u64, u64> {
        self.0
            .compare_exchange(NO_WRITER, c::pthread_self(), Acquire, Relaxed)
    }

    #[inline]
    pub fn try_read(&self) -> bool {
        self.add_reader().is_ok()
    }

    #[inline]
    pub fn try_write(&self) -> bool {
        self.add_writer().is_ok()
    }

    #[inline]
    #[track_caller]
    pub fn read(&self) {
        while let Err(holder) = self.add_reader() {
            wait_for(holder);
        }
    }

    #[inline]
    #[track_caller]
    pub fn write(&self) {
        while let Err(holder) = self.add_writer() {
            wait_for(holder);
        }
    }

    #[inline]
    pub unsafe fn read_unlock(&self) {
        self.0.fetch_sub(1, Release);
    }

    #[inline]
    pub unsafe fn write_unlock(&self) {
        self.0.store(NO_WRITER, Release);
    }

    #[inline]
    pub unsafe fn downgrade(&self) {
        self.0.store(NO_WRITER + 1, Release);
    }
}

/// Counts the notifications. The mutex orders all else.
pub struct Condvar(AtomicU32);

impl Condvar {
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    pub fn notify_one(&self) {
        self.notify_all();
    }

    pub fn notify_all(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    #[inline]
    unsafe fn wait_while(&self, mutex: &Mutex, has_time: impl Fn() -> bool) -> bool {
        let seen = self.0.load(Relaxed);
        // SAFETY: the caller holds it.
        unsafe { mutex.unlock() };
        while self.0.load(Relaxed) == seen && has_time() {
            c::sched_yield();
        }
        mutex.lock();
        self.0.load(Relaxed) != seen
    }

    #[inline]
    pub unsafe fn wait(&self, mutex: &Mutex) {
        // SAFETY: the caller holds it.
        unsafe { self.wait_while(mutex, || true) };
    }

    #[inline]
    pub unsafe fn wait_timeout(&self, mutex: &Mutex, time: Duration) -> bool {
        let start = Instant::now();
        // SAFETY: the caller holds it.
        unsafe { self.wait_while(mutex, || start.elapsed() < time) }
    }
}

/// Holds one of the three states, or the key of the thread that is running the closure.
pub struct Once(AtomicU64);

const INCOMPLETE: u64 = 0;
const POISONED: u64 = 1;
const COMPLETE: u64 = 2;

pub struct OnceState {
    was_poisoned: bool,
    next: Cell<u64>,
}

impl OnceState {
    pub fn is_poisoned(&self) -> bool {
        self.was_poisoned
    }

    pub fn poison(&self) {
        self.next.set(POISONED);
    }
}

impl Once {
    pub const fn new() -> Self {
        Self(AtomicU64::new(INCOMPLETE))
    }

    #[inline]
    pub fn is_completed(&self) -> bool {
        self.0.load(Acquire) == COMPLETE
    }

    pub(crate) fn state(&mut self) -> OnceExclusiveState {
        match *self.0.get_mut() {
            COMPLETE => OnceExclusiveState::Complete,
            POISONED => OnceExclusiveState::Poisoned,
            _ => OnceExclusiveState::Incomplete,
        }
    }

    pub(crate) fn set_state(&mut self, state: OnceExclusiveState) {
        *self.0.get_mut() = match state {
            OnceExclusiveState::Complete => COMPLETE,
            OnceExclusiveState::Poisoned => POISONED,
            OnceExclusiveState::Incomplete => INCOMPLETE,
        };
    }

    #[cold]
    #[track_caller]
    pub fn wait(&self, _ignores_poison: bool) {
        while !self.is_completed() {
            c::sched_yield();
        }
    }

    /// No panic poisons it, since a panic ends the kernel. Only callers that ignore poison set it.
    #[cold]
    #[track_caller]
    pub fn call(&self, _ignores_poison: bool, run: &mut impl FnMut(&crate::sync::OnceState)) {
        let claim = |state| (state < COMPLETE).then(|| c::pthread_self());
        let was_poisoned = loop {
            match self.0.try_update(Acquire, Acquire, claim) {
                Ok(state) => break state == POISONED,
                Err(COMPLETE) => return,
                Err(holder) => wait_for(holder),
            }
        };
        let inner = OnceState {
            was_poisoned,
            next: Cell::new(COMPLETE),
        };
        let state = crate::sync::OnceState { inner };
        run(&state);
        self.0.store(state.inner.next.get(), Release);
    }
}
