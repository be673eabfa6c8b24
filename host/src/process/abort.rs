//! Drains every server when the process aborts.

use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, process, ptr, thread};

use parking_lot::Mutex;

use super::{exit, servers};
use crate::Error;
use crate::report::Report;

/// How long an abort waits for the drain, which may need a lock that the aborting thread holds.
const PATIENCE_MILLISECONDS: i32 = 30_000;

/// The handler's end of the line to the draining thread, and the process that has that thread.
static LINE: OnceLock<(UnixStream, u32)> = OnceLock::new();

/// The actions that the handler has replaced. There are two if the program has put its own between.
static PREVIOUS: [OnceLock<libc::sigaction>; 2] = [const { OnceLock::new() }; 2];
/// How many of those an abort has yet to go on to.
static DEPTH: AtomicUsize = AtomicUsize::new(0);

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);

type Conclusion = Box<dyn FnOnce(&[Report]) + Send>;

/// What follows the drain. Its lock also lets one thread at a time install the handler.
static CONCLUSION: Mutex<Option<Conclusion>> = Mutex::new(None);

/// Whether the process is on its way out. HIP 6 aborts it, and can then copy nothing more.
pub(crate) fn has_begun() -> bool {
    HAS_BEGUN.load(Relaxed)
}

/// Makes `SIGABRT` deliver all that kernels have published before the process ends.
///
/// HIP 6 aborts the process when a kernel traps or faults. The first server on a GPU installs such a
/// handler itself, so this is for `then`, or for a program that has replaced it since.
///
/// `then` gets each server's report. It can still read buffers, and may end the process itself.
/// If it returns, the abort goes
/// on to whatever handled the signal before. Only the first call in a process has an effect.
pub fn drain_on_abort(then: impl FnOnce(&[Report]) + Send + 'static) -> Result<(), Error> {
    let mut conclusion = CONCLUSION.lock();
    if conclusion.is_some() || has_begun() {
        return Ok(());
    }
    *conclusion = Some(Box::new(then));
    install()
}

/// A call that does not wait for the host must outlive the process's end, as one that waits does.
pub(crate) fn guard_unanswered_calls() -> Result<(), Error> {
    exit::add_hook();
    let _installing = CONCLUSION.lock();
    LINE.get().map_or_else(install, |_| Ok(()))
}

/// Makes the handler the current one, unless it is.
fn install() -> Result<(), Error> {
    let failed = |error| Error::Runtime(format!("cannot handle SIGABRT: {error}"));
    if LINE.get().is_none() {
        let line = start_draining_thread().map_err(failed)?;
        LINE.get_or_init(|| (line, process::id()));
    }
    // SAFETY: zeros are a valid `sigaction`, and the call only reads the current one.
    let (previous, mut action) = unsafe {
        let mut previous: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGABRT, ptr::null(), &mut previous);
        (previous, mem::zeroed::<libc::sigaction>())
    };
    action.sa_sigaction = on_abort as extern "C" fn(i32) as usize;
    if previous.sa_sigaction == action.sa_sigaction {
        return Ok(());
    }
    PREVIOUS[DEPTH.load(Relaxed)].get_or_init(|| previous);
    DEPTH.fetch_add(1, Relaxed);
    // SAFETY: the handler makes only async-signal-safe calls.
    match unsafe { libc::sigaction(libc::SIGABRT, &action, ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(failed(io::Error::last_os_error())),
    }
}

/// A signal handler may not lock or allocate, so a thread does the work.
fn start_draining_thread() -> io::Result<UnixStream> {
    let (handler_end, mut line) = UnixStream::pair()?;
    thread::Builder::new()
        .name("wavelibc-abort".into())
        .spawn(move || {
            if line.read_exact(&mut [0]).is_ok() {
                HAS_BEGUN.store(true, Relaxed);
                let reports = servers::drain();
                let conclusion = CONCLUSION.lock().take();
                conclusion.into_iter().for_each(|then| then(&reports));
                let _ = line.write_all(&[0]);
            }
        })?;
    Ok(handler_end)
}

extern "C" fn on_abort(signal: i32) {
    await_drain();
    // Another thread may have aborted too.
    let (Ok(depth) | Err(depth)) =
        DEPTH.fetch_update(Relaxed, Relaxed, |depth| depth.checked_sub(1));
    let Some(previous) = PREVIOUS[depth.saturating_sub(1)].get() else {
        return;
    };
    // SAFETY: these calls are async-signal-safe, and the pointer is to a live value.
    unsafe {
        libc::sigaction(signal, previous, ptr::null_mut());
        libc::raise(signal);
    }
}

/// Has every server drained for good. A signal handler may call it.
pub(super) fn await_drain() {
    // A forked child shares the line, and would stop its parent's servers.
    let Some((line, _)) = LINE.get().filter(|(_, owner)| *owner == process::id()) else {
        return;
    };
    let mut done = libc::pollfd {
        fd: line.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    let lost = b"wavelibc: output is lost: its reader took too long when the process had to end\n";
    // SAFETY: these calls are async-signal-safe, and their pointers are to live values.
    unsafe {
        libc::send(done.fd, [0u8].as_ptr().cast(), 1, libc::MSG_NOSIGNAL);
        loop {
            match libc::poll(&mut done, 1, PATIENCE_MILLISECONDS) {
                0 => {
                    libc::write(libc::STDERR_FILENO, lost.as_ptr().cast(), lost.len());
                    break;
                }
                1.. => break,
                // Another signal has come.
                _ => {}
            }
        }
    }
}
