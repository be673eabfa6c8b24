//! `<pthread.h>`. No thread can be started, but those of a launch can share what libraries guard.

use core::ffi::{c_int, c_long, c_uint, c_ulong, c_void};
use core::ptr::null_mut;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::host::{end_because, unsupported};
use super::lock::Lock;
use super::{
    CLOCK_REALTIME, EAGAIN, EBUSY, EDEADLK, EINVAL, EPERM, ESRCH, ETIMEDOUT, Handler,
    clock_gettime, timespec,
};
use crate::arch;
use crate::per_thread::per_thread;
use crate::program::thread_key;

constants! {
    /// A kind of mutex.
    c_int: PTHREAD_MUTEX_NORMAL = 0, PTHREAD_MUTEX_RECURSIVE = 1, PTHREAD_MUTEX_ERRORCHECK = 2, PTHREAD_MUTEX_DEFAULT = 0;
    /// The first value of a `pthread_once_t`.
    c_int: PTHREAD_ONCE_INIT = 0;
}

/// Names a thread.
pub type pthread_t = c_ulong;
/// How a thread would be started.
pub type pthread_attr_t = c_long;
/// A kind of mutex.
pub type pthread_mutexattr_t = c_int;
/// Nothing can be set.
pub type pthread_condattr_t = c_int;
/// Whether a function has run.
pub type pthread_once_t = c_int;
/// Names a variable of which each thread has its own.
pub type pthread_key_t = c_uint;
/// What a thread would run.
pub type ThreadStart = extern "C" fn(*mut c_void) -> *mut c_void;
/// What would get a variable's value at the end of a thread.
pub type Destructor = Option<extern "C" fn(*mut c_void)>;

/// A mutex. All zeros are a free one of the normal kind.
#[derive(Debug, Default)]
#[repr(C)]
pub struct pthread_mutex_t {
    lock: [c_ulong; 2],
    kind: c_int,
}

/// A condition. A wait may end for no reason, and here always does soon, so it needs no state.
#[derive(Debug, Default)]
#[repr(C)]
pub struct pthread_cond_t {
    unused: c_int,
}

const KEYS: usize = 32;

/// No key is given out twice, so a new one is null in every thread.
static KEYS_TAKEN: AtomicU32 = AtomicU32::new(0);

/// Fails with `EAGAIN`.
pub extern "C" fn pthread_create(
    _thread: *mut pthread_t,
    _how: *const pthread_attr_t,
    _start: ThreadStart,
    _argument: *mut c_void,
) -> c_int {
    unsupported(
        "starting a thread has failed: a kernel has only those of its launch",
        0,
        EAGAIN,
    )
}

/// Gives `ESRCH`.
pub extern "C" fn pthread_join(_thread: pthread_t, _result: *mut *mut c_void) -> c_int {
    ESRCH
}

/// Gives `ESRCH`.
pub extern "C" fn pthread_detach(_thread: pthread_t) -> c_int {
    ESRCH
}

/// This thread.
pub extern "C" fn pthread_self() -> pthread_t {
    thread_key()
}

/// Not 0 if they are the same.
pub extern "C" fn pthread_equal(left: pthread_t, right: pthread_t) -> c_int {
    (left == right).into()
}

/// Runs a function in one thread, while all others that come here wait. Returns 0.
pub unsafe extern "C" fn pthread_once(once: *mut pthread_once_t, function: Handler) -> c_int {
    const RUNNING: u32 = 1;
    const DONE: u32 = 2;
    // SAFETY: the caller passes a word that only this function uses.
    let state = unsafe { AtomicU32::from_ptr(once.cast()) };
    if state.load(Relaxed) == 0 && state.compare_exchange(0, RUNNING, Relaxed, Relaxed).is_ok() {
        function();
        // Pairs with the acquire below.
        arch::fence(Release);
        state.store(DONE, Relaxed);
    }
    // LLVM may not copy the wait into the losers' way, where they would keep the winner waiting.
    #[cfg(target_arch = "amdgpu")]
    core::arch::amdgpu::wave_barrier();
    while state.load(Relaxed) != DONE {
        arch::nap();
    }
    // Pairs with the release above.
    arch::fence(Acquire);
    0
}

/// # Safety
/// It is a mutex that outlasts the result.
unsafe fn parts<'a>(mutex: *mut pthread_mutex_t) -> (&'a Lock, c_int) {
    const { assert!(size_of::<Lock>() == size_of::<[c_ulong; 2]>()) };
    // SAFETY: the caller's promise, and the first field is only used as a lock.
    unsafe { (&*mutex.cast(), (*mutex).kind) }
}

/// Chooses the normal kind. Returns 0.
pub unsafe extern "C" fn pthread_mutexattr_init(kind: *mut pthread_mutexattr_t) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { pthread_mutexattr_settype(kind, PTHREAD_MUTEX_DEFAULT) }
}

/// Chooses a kind. Returns 0 or `EINVAL`.
pub unsafe extern "C" fn pthread_mutexattr_settype(
    place: *mut pthread_mutexattr_t,
    kind: c_int,
) -> c_int {
    if !(PTHREAD_MUTEX_NORMAL..=PTHREAD_MUTEX_ERRORCHECK).contains(&kind) {
        return EINVAL;
    }
    // SAFETY: the caller passes a place for it.
    unsafe { *place = kind };
    0
}

/// Returns 0.
pub extern "C" fn pthread_mutexattr_destroy(_kind: *mut pthread_mutexattr_t) -> c_int {
    0
}

/// Makes a free mutex. Returns 0.
pub unsafe extern "C" fn pthread_mutex_init(
    mutex: *mut pthread_mutex_t,
    kind: *const pthread_mutexattr_t,
) -> c_int {
    // SAFETY: the caller passes a place for a mutex, and null or a kind.
    unsafe {
        *mutex = pthread_mutex_t {
            lock: [0; 2],
            kind: kind.as_ref().copied().unwrap_or(0),
        }
    };
    0
}

/// Returns 0, or `EBUSY` if it is held.
pub unsafe extern "C" fn pthread_mutex_destroy(mutex: *mut pthread_mutex_t) -> c_int {
    // SAFETY: the caller passes a mutex.
    if unsafe { parts(mutex) }.0.is_free() {
        0
    } else {
        EBUSY
    }
}

/// Takes a mutex. Returns 0 or `EDEADLK`.
pub unsafe extern "C" fn pthread_mutex_lock(mutex: *mut pthread_mutex_t) -> c_int {
    // SAFETY: the caller passes a mutex.
    match unsafe { parts(mutex) } {
        (lock, PTHREAD_MUTEX_NORMAL) if lock.is_mine() => {
            end_because(b"waits for a mutex", b"", b"it holds that itself")
        }
        (lock, PTHREAD_MUTEX_ERRORCHECK) if lock.is_mine() => return EDEADLK,
        (lock, _) => lock.take(),
    }
    0
}

/// Takes a mutex if it can. Returns 0 or `EBUSY`.
pub unsafe extern "C" fn pthread_mutex_trylock(mutex: *mut pthread_mutex_t) -> c_int {
    // SAFETY: the caller passes a mutex.
    let (lock, kind) = unsafe { parts(mutex) };
    if (kind == PTHREAD_MUTEX_RECURSIVE || !lock.is_mine()) && lock.try_take() {
        0
    } else {
        EBUSY
    }
}

/// Gives a mutex back. Returns 0 or `EPERM`.
pub unsafe extern "C" fn pthread_mutex_unlock(mutex: *mut pthread_mutex_t) -> c_int {
    // SAFETY: the caller passes a mutex.
    let (lock, kind) = unsafe { parts(mutex) };
    if kind != PTHREAD_MUTEX_NORMAL && !lock.is_mine() {
        return EPERM;
    }
    lock.give_back();
    0
}

/// Returns 0.
pub extern "C" fn pthread_cond_init(
    _condition: *mut pthread_cond_t,
    _how: *const pthread_condattr_t,
) -> c_int {
    0
}

/// Returns 0.
pub extern "C" fn pthread_cond_destroy(_condition: *mut pthread_cond_t) -> c_int {
    0
}

/// Returns 0: every waiter looks again soon.
pub extern "C" fn pthread_cond_signal(_condition: *mut pthread_cond_t) -> c_int {
    0
}

/// The same.
pub extern "C" fn pthread_cond_broadcast(_condition: *mut pthread_cond_t) -> c_int {
    0
}

/// Gives the mutex back for a moment.
pub unsafe extern "C" fn pthread_cond_wait(
    _condition: *mut pthread_cond_t,
    mutex: *mut pthread_mutex_t,
) -> c_int {
    // SAFETY: the caller passes a mutex.
    unsafe {
        if let error @ 1.. = pthread_mutex_unlock(mutex) {
            return error;
        }
        arch::nap();
        pthread_mutex_lock(mutex)
    }
}

/// As `pthread_cond_wait`. It gives `ETIMEDOUT` from this time on.
pub unsafe extern "C" fn pthread_cond_timedwait(
    condition: *mut pthread_cond_t,
    mutex: *mut pthread_mutex_t,
    end: *const timespec,
) -> c_int {
    // SAFETY: the caller passes a mutex and a time.
    unsafe {
        let mut now = timespec::default();
        match pthread_cond_wait(condition, mutex) {
            0 if clock_gettime(CLOCK_REALTIME, &mut now) != 0 => EINVAL,
            0 if (now.tv_sec, now.tv_nsec) >= ((*end).tv_sec, (*end).tv_nsec) => ETIMEDOUT,
            result => result,
        }
    }
}

/// Makes a variable that is null in every thread. Returns 0, or `EAGAIN` after 32. The destructor never runs.
pub unsafe extern "C" fn pthread_key_create(
    key: *mut pthread_key_t,
    _destructor: Destructor,
) -> c_int {
    let Ok(taken) = KEYS_TAKEN.fetch_update(Relaxed, Relaxed, |taken| {
        (taken < KEYS as u32).then_some(taken + 1)
    }) else {
        return unsupported(
            "pthread_key_create has failed: a code object may make 32 keys",
            0,
            EAGAIN,
        );
    };
    // SAFETY: the caller passes a place for it.
    unsafe { *key = taken };
    0
}

/// Returns 0.
pub extern "C" fn pthread_key_delete(_key: pthread_key_t) -> c_int {
    0
}

fn value_of(key: pthread_key_t) -> Option<*mut *mut c_void> {
    let values = per_thread!([*mut c_void; KEYS] = [null_mut(); _]);
    (key < KEYS_TAKEN.load(Relaxed))
        .then(|| values.cast::<*mut c_void>().wrapping_add(key as usize))
}

/// This thread's value.
pub extern "C" fn pthread_getspecific(key: pthread_key_t) -> *mut c_void {
    // SAFETY: the place is this thread's.
    value_of(key).map_or(null_mut(), |place| unsafe { *place })
}

/// Sets this thread's value. Returns 0 or `EINVAL`.
pub extern "C" fn pthread_setspecific(key: pthread_key_t, value: *const c_void) -> c_int {
    // SAFETY: the place is this thread's.
    value_of(key)
        .map(|place| unsafe { *place = value.cast_mut() })
        .map_or(EINVAL, |()| 0)
}
