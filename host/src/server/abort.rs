//! Draining every server when the process aborts.

use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::{mem, process, ptr, thread};

use super::thread::Shared;
use crate::Error;
use crate::report::Report;

/// How long an abort waits for the drain, which may need a lock that the aborting thread holds.
const PATIENCE_MILLISECONDS: i32 = 30_000;

static SERVERS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// The handler's end of the line to the draining thread, the action that it replaced, and the process.
static HOOK: OnceLock<(UnixStream, libc::sigaction, u32)> = OnceLock::new();

pub(super) fn register(server: &Arc<Shared>) {
    let mut servers = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
    servers.retain(|server| server.strong_count() > 0);
    servers.push(Arc::downgrade(server));
}

/// Makes `SIGABRT` deliver all that kernels have published before the process ends.
///
/// HIP 6 aborts the process when a kernel traps or faults. Panics and `abort` are safe without
/// this under a hostcall server, since they wait for the host before they trap.
///
/// `then` gets each server's report. It can still read buffers, and may end the process itself.
/// If it returns, the abort goes
/// on to whatever handled the signal before. Only the first call in a process has an effect.
pub fn drain_on_abort(then: impl FnOnce(&[Report]) + Send + 'static) -> Result<(), Error> {
    install(then).map_err(|error| Error::Runtime(format!("cannot handle SIGABRT: {error}")))
}

fn install(then: impl FnOnce(&[Report]) + Send + 'static) -> io::Result<()> {
    let (handler_end, mut line) = UnixStream::pair()?;
    // SAFETY: zeros are a valid `sigaction`, and the call only reads the current one.
    let (previous, mut action) = unsafe {
        let mut previous: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGABRT, ptr::null(), &mut previous);
        (previous, mem::zeroed::<libc::sigaction>())
    };
    if HOOK.set((handler_end, previous, process::id())).is_err() {
        return Ok(());
    }
    // A signal handler may not lock or allocate, so a thread does the work.
    thread::Builder::new()
        .name("wavelibc-abort".into())
        .spawn(move || {
            if line.read_exact(&mut [0]).is_ok() {
                crate::aborting::begin();
                then(&drain_all());
                let _ = line.write_all(&[0]);
            }
        })?;
    action.sa_sigaction = on_abort as extern "C" fn(i32) as usize;
    // SAFETY: the handler makes only async-signal-safe calls.
    match unsafe { libc::sigaction(libc::SIGABRT, &action, ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn drain_all() -> Vec<Report> {
    let servers = SERVERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    let drain = |server: Arc<Shared>| {
        let mut service = server.visit();
        let service = service.as_mut()?;
        service.stop();
        Some(service.drain(None, &|| false))
    };
    servers
        .iter()
        .filter_map(Weak::upgrade)
        .filter_map(drain)
        .collect()
}

extern "C" fn on_abort(signal: i32) {
    let Some((line, previous, owner)) = HOOK.get() else {
        return;
    };
    let mut done = libc::pollfd {
        fd: line.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: these calls are async-signal-safe, and their pointers are to live values.
    unsafe {
        // A forked child shares the line, and would stop its parent's servers.
        if process::id() == *owner {
            libc::send(done.fd, [0u8].as_ptr().cast(), 1, libc::MSG_NOSIGNAL);
            libc::poll(&mut done, 1, PATIENCE_MILLISECONDS);
        }
        libc::sigaction(signal, previous, ptr::null_mut());
        libc::raise(signal);
    }
}
