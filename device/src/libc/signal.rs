//! `<signal.h>`. Only `raise` and `abort` send a signal, to their own thread. The host's never arrive.

use core::ffi::{c_int, c_ulong, c_void};
use core::mem::transmute;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize};

use wavelibc_wire::call::errno::EINVAL;

use super::host::end_because;
use super::writer::Writer;
use super::{pid_t, uid_t};
use crate::errno::fail;
use crate::parts::uses;
use crate::per_thread::per_thread;

constants! {
    /// A signal.
    c_int: SIGHUP = 1, SIGINT = 2, SIGQUIT = 3, SIGILL = 4, SIGTRAP = 5, SIGABRT = 6, SIGBUS = 7, SIGFPE = 8, SIGKILL = 9, SIGUSR1 = 10, SIGSEGV = 11, SIGUSR2 = 12, SIGPIPE = 13, SIGALRM = 14, SIGTERM = 15, SIGSTKFLT = 16, SIGCHLD = 17, SIGCONT = 18, SIGSTOP = 19, SIGTSTP = 20, SIGTTIN = 21, SIGTTOU = 22, SIGURG = 23, SIGXCPU = 24, SIGXFSZ = 25, SIGVTALRM = 26, SIGPROF = 27, SIGWINCH = 28, SIGIO = 29, SIGPWR = 30, SIGSYS = 31;
    /// A flag of `sigaction`.
    /// Declared if `POSIX`.
    c_int: SA_NOCLDSTOP = 1, SA_SIGINFO = 4, SA_ONSTACK = 0x800_0000, SA_RESTART = 0x1000_0000, SA_NODEFER = 0x4000_0000,
        SA_RESETHAND = -0x8000_0000;
    /// What `sigprocmask` does with its set.
    /// Declared if `POSIX`.
    c_int: SIG_BLOCK = 0, SIG_UNBLOCK = 1, SIG_SETMASK = 2;
}

/// The address of a handler, or one of the three constants.
pub type sighandler_t = usize;
/// The signal does what it does by default.
pub const SIG_DFL: sighandler_t = 0;
/// The signal is ignored.
pub const SIG_IGN: sighandler_t = 1;
/// What `signal` returns when it fails.
pub const SIG_ERR: sighandler_t = usize::MAX;

/// A set of signals.
/// Declared if `POSIX`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct sigset_t {
    bits: [c_ulong; 16],
}

/// What a handler with `SA_SIGINFO` is told.
/// Declared if `POSIX`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct siginfo_t {
    pub si_signo: c_int,
    pub si_errno: c_int,
    pub si_code: c_int,
    padding: c_int,
    pub si_pid: pid_t,
    pub si_uid: uid_t,
    pub si_addr: *mut c_void,
}

/// What a signal does.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct sigaction {
    pub sa_handler: sighandler_t,
    pub sa_mask: sigset_t,
    pub sa_flags: c_int,
}

/// The same for all threads, which the program orders.
struct Action {
    handler: AtomicUsize,
    mask: AtomicU64,
    flags: AtomicI32,
}

static ACTIONS: [Action; 64] = [const {
    Action {
        handler: AtomicUsize::new(SIG_DFL),
        mask: AtomicU64::new(0),
        flags: AtomicI32::new(0),
    }
}; _];

const UNSTOPPABLE: u64 = bit(SIGKILL) | bit(SIGSTOP);

const fn bit(number: c_int) -> u64 {
    1 << ((number - 1) as u32 % 64)
}

/// glibc keeps 32 and 33 for itself.
fn action_of(number: c_int) -> Option<&'static Action> {
    let action = ACTIONS
        .get(number.wrapping_sub(1) as usize)
        .filter(|_| !matches!(number, 32 | 33));
    action.or_else(|| fail(EINVAL, None))
}

/// This thread's signals that are blocked, and those of them that wait.
fn own() -> *mut [u64; 2] {
    per_thread!([u64; 2] = [0; _])
}

pub(super) fn blocked() -> u64 {
    // SAFETY: the variable is this thread's.
    unsafe { (*own())[0] }
}

/// Sets this thread's mask, and delivers what may now arrive.
pub(super) fn block(mask: u64) {
    // SAFETY: the variable is this thread's, and no reference to it lasts through a handler.
    unsafe {
        let mask = mask & !UNSTOPPABLE;
        (*own())[0] = mask;
        while let ready @ 1.. = (*own())[1] & !mask {
            let number = ready.trailing_zeros() as c_int + 1;
            (*own())[1] &= !bit(number);
            deliver(number);
            (*own())[0] = mask;
        }
    }
}

fn deliver(number: c_int) {
    const HARMLESS: u64 = bit(SIGCHLD) | bit(SIGCONT) | bit(SIGURG) | bit(SIGWINCH);
    if !run_handler(number) && HARMLESS & bit(number) == 0 {
        let mut deed = [0; 16];
        let mut out = Writer::new(&mut deed);
        out.text(b"raised signal ");
        out.number(number, 1, 0);
        end_because(if number < 10 { &deed[..15] } else { &deed }, b"", b"");
    }
}

/// Says whether the signal is handled or ignored. The caller sets the mask afterwards.
fn run_handler(number: c_int) -> bool {
    let action = &ACTIONS[(number - 1) as usize % ACTIONS.len()];
    let (handler, flags) = (action.handler.load(Relaxed), action.flags.load(Relaxed));
    if handler > SIG_IGN {
        if flags & SA_RESETHAND != 0 {
            action.handler.store(SIG_DFL, Relaxed);
        }
        let itself = if flags & SA_NODEFER == 0 {
            bit(number)
        } else {
            0
        };
        // That of `raise` in glibc.
        let mut info = siginfo_t {
            si_signo: number,
            si_code: -6,
            ..siginfo_t::default()
        };
        // SAFETY: the variable is this thread's, and the program has given a handler of this type.
        unsafe {
            (*own())[0] |= action.mask.load(Relaxed) | itself;
            match flags & SA_SIGINFO {
                0 => transmute::<usize, extern "C" fn(c_int)>(handler)(number),
                _ => {
                    transmute::<usize, extern "C" fn(c_int, *mut siginfo_t, *mut c_void)>(handler)(
                        number,
                        &mut info,
                        null_mut(),
                    )
                }
            }
        }
    }
    handler != SIG_DFL
}

/// `abort` runs it even if it is blocked.
pub(super) fn run_abort_handler() {
    run_handler(SIGABRT);
}

/// Runs a signal's handler in this thread, or ends the kernel if it has none. Returns 0 or -1.
pub extern "C" fn raise(number: c_int) -> c_int {
    if number != 0 {
        if action_of(number).is_none() {
            return -1;
        }
        // SAFETY: the variable is this thread's.
        unsafe { (*own())[1] |= bit(number) };
        block(blocked());
    }
    0
}

/// Stores what a signal does, and then changes that. Either may be null. Returns 0 or -1.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigaction(
    number: c_int,
    new: *const sigaction,
    old: *mut sigaction,
) -> c_int {
    uses!(signals);
    // SAFETY: the caller passes null or an action.
    let new =
        unsafe { new.as_ref() }.map(|new| (new.sa_handler, new.sa_mask.bits[0], new.sa_flags));
    let Some(action) =
        action_of(number).filter(|_| new.is_none() || bit(number) & UNSTOPPABLE == 0)
    else {
        return fail(EINVAL, -1);
    };
    // SAFETY: the caller passes null or a place for an action.
    if let Some(old) = unsafe { old.as_mut() } {
        (old.sa_handler, old.sa_flags) = (action.handler.load(Relaxed), action.flags.load(Relaxed));
        old.sa_mask.bits[0] = action.mask.load(Relaxed);
    }
    if let Some((handler, mask, flags)) = new {
        action.handler.store(handler, Relaxed);
        action.mask.store(mask & !UNSTOPPABLE, Relaxed);
        action.flags.store(flags, Relaxed);
        if handler == SIG_IGN {
            // SAFETY: the variable is this thread's.
            unsafe { (*own())[1] &= !bit(number) };
        }
    }
    0
}

/// Sets a handler that stays. Returns the last one, or `SIG_ERR`.
pub unsafe extern "C" fn signal(number: c_int, handler: sighandler_t) -> sighandler_t {
    let new = sigaction {
        sa_handler: handler,
        sa_flags: SA_RESTART,
        ..sigaction::default()
    };
    let mut old = sigaction::default();
    // SAFETY: both actions outlive the call, and the caller passes a handler.
    match handler != SIG_ERR && unsafe { sigaction(number, &new, &mut old) } == 0 {
        true => old.sa_handler,
        false => fail(EINVAL, SIG_ERR),
    }
}

/// Empties a set. Returns 0.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigemptyset(set: *mut sigset_t) -> c_int {
    // SAFETY: the caller passes a place for a set.
    unsafe { (*set).bits[0] = 0 };
    0
}

/// Puts every signal in a set. Returns 0.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigfillset(set: *mut sigset_t) -> c_int {
    // SAFETY: the caller passes a place for a set.
    unsafe { (*set).bits[0] = !(bit(32) | bit(33)) };
    0
}

/// Adds a signal to a set. Returns 0 or -1.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigaddset(set: *mut sigset_t, number: c_int) -> c_int {
    // SAFETY: the caller passes a set.
    action_of(number)
        .map(|_| unsafe { (*set).bits[0] |= bit(number) })
        .map_or(-1, |()| 0)
}

/// Takes a signal out of a set. Returns 0 or -1.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigdelset(set: *mut sigset_t, number: c_int) -> c_int {
    // SAFETY: the caller passes a set.
    action_of(number)
        .map(|_| unsafe { (*set).bits[0] &= !bit(number) })
        .map_or(-1, |()| 0)
}

/// 1 if the set has the signal, 0 if not, or -1.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigismember(set: *const sigset_t, number: c_int) -> c_int {
    // SAFETY: the caller passes a set.
    let bits = unsafe { (*set).bits[0] };
    if (1..=64).contains(&number) {
        (bits & bit(number) != 0).into()
    } else {
        fail(EINVAL, -1)
    }
}

/// Stores this thread's mask, and then changes it. Either set may be null. Returns 0 or -1.
/// Declared if `POSIX`.
pub unsafe extern "C" fn sigprocmask(
    how: c_int,
    set: *const sigset_t,
    old: *mut sigset_t,
) -> c_int {
    // SAFETY: the caller passes null or a set.
    let mask = match (how, unsafe { set.as_ref() }.map(|set| set.bits[0])) {
        (_, None) => blocked(),
        (SIG_BLOCK, Some(bits)) => blocked() | bits,
        (SIG_UNBLOCK, Some(bits)) => blocked() & !bits,
        (SIG_SETMASK, Some(bits)) => bits,
        _ => return fail(EINVAL, -1),
    };
    // SAFETY: the caller passes null or a place for a set.
    if let Some(old) = unsafe { old.as_mut() } {
        old.bits[0] = blocked();
    }
    block(mask);
    0
}
