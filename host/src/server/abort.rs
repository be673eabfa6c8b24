//! Draining every server when the process aborts or exits.

use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Duration;
use std::{mem, process, ptr, thread};

use super::thread::Shared;
use crate::Error;
use crate::report::Report;

/// How long an abort waits for the drain, which may need a lock that the aborting thread holds.
const PATIENCE_MILLISECONDS: i32 = 30_000;

/// How long an exit waits for a server's lock.
const PATIENCE_AT_EXIT: Duration = Duration::from_secs(2);

static SERVERS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// The handlers' end of the line to the draining thread, and the process that has that thread.
static LINE: OnceLock<(UnixStream, u32)> = OnceLock::new();

/// The handler is installed for two reasons, once each, since the program may have replaced it between.
const FOR_UNANSWERED_CALLS: usize = 0;
const FOR_THE_PROGRAM: usize = 1;
/// The action that each of the two replaced.
static PREVIOUS: [OnceLock<libc::sigaction>; 2] = [const { OnceLock::new() }; 2];

type Conclusion = Box<dyn FnOnce(&[Report]) + Send>;

/// What follows the drain. Its lock also lets one thread at a time install a handler.
static CONCLUSION: Mutex<Option<Conclusion>> = Mutex::new(None);

pub(super) fn register(server: &Arc<Shared>) {
    let mut servers = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
    servers.retain(|server| server.strong_count() > 0);
    servers.push(Arc::downgrade(server));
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
    install::<FOR_THE_PROGRAM>(|conclusion| *conclusion = Some(Box::new(then)))
}

/// A call that does not wait for the host must outlive the process's end, as one that waits does.
pub(super) fn guard_unanswered_calls() -> Result<(), Error> {
    // SAFETY: the hook is a plain function that does not unwind.
    install::<FOR_UNANSWERED_CALLS>(|_| _ = unsafe { libc::atexit(on_exit) })
}

/// Only the first call for each reason has an effect, and runs `first`.
fn install<const REASON: usize>(first: impl FnOnce(&mut Option<Conclusion>)) -> Result<(), Error> {
    let failed = |error| Error::Runtime(format!("cannot handle SIGABRT: {error}"));
    let mut conclusion = CONCLUSION.lock().unwrap_or_else(PoisonError::into_inner);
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
    if PREVIOUS[REASON].set(previous).is_err() {
        return Ok(());
    }
    first(&mut conclusion);
    action.sa_sigaction = on_abort::<REASON> as extern "C" fn(i32) as usize;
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
                crate::aborting::begin();
                let reports = drain_all();
                let conclusion = (CONCLUSION.lock().unwrap_or_else(PoisonError::into_inner)).take();
                conclusion.into_iter().for_each(|then| then(&reports));
                let _ = line.write_all(&[0]);
            }
        })?;
    Ok(handler_end)
}

fn servers() -> Vec<Arc<Shared>> {
    let servers = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
    servers.iter().filter_map(Weak::upgrade).collect()
}

extern "C" fn on_exit() {
    // A forked child would print its parent's calls again.
    if LINE.get().is_some_and(|(_, owner)| *owner == process::id()) {
        let catch_up = |server: &Arc<Shared>| server.catch_up_within(PATIENCE_AT_EXIT);
        super::without_termination(|| servers().iter().for_each(catch_up));
    }
}

fn drain_all() -> Vec<Report> {
    let drain = |server: Arc<Shared>| {
        let mut service = server.visit();
        let service = service.as_mut()?;
        service.stop();
        Some(service.drain(None, &|| false))
    };
    servers().into_iter().filter_map(drain).collect()
}

extern "C" fn on_abort<const REASON: usize>(signal: i32) {
    let Some(previous) = PREVIOUS[REASON].get() else {
        return;
    };
    await_drain();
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
