//! The C API. `wavelibc.h` is generated from the signatures and their one-line comments.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use wavelibc_host::hip::Attachment;
use wavelibc_host::{CodeObject, Error, Options, Report, cuda, drain_on_abort, hip};

use crate::callback::{AfterC, Callback, Calling};
use crate::flags::ServerFlags;

/// What all the functions that attach take.
#[repr(C)]
pub struct Setup {
    code: *const c_void,
    code_size: usize,
    flags: *const c_char,
    callback: Option<Callback>,
    data: *mut c_void,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Keeps the error for `wavelibc_last_error`, and lets no panic out.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("wavelibc has panicked".into()));
    let keep = |why: String| {
        let text = CString::new(why.replace('\0', " ")).unwrap_or_default();
        // The thread may be ending.
        _ = LAST_ERROR.try_with(|last| last.replace(text));
    };
    result.map_err(keep).ok()
}

/// # Safety
/// `setup` is null, or is filled in as the header says.
unsafe fn attach(
    setup: *const Setup,
    how: impl FnOnce(&CodeObject, Options) -> Result<Attachment, Error>,
) -> *mut Attachment {
    let attached = guarded(|| {
        // SAFETY: the caller's promise.
        let (code, options) = unsafe {
            let setup = setup.as_ref().filter(|setup| !setup.code.is_null());
            let setup = setup.ok_or("the setup, or its code, is null")?;
            let flags = (!setup.flags.is_null()).then(|| CStr::from_ptr(setup.flags).to_bytes());
            let flags = ServerFlags::parse(flags.unwrap_or_default())?;
            let options = match setup.callback {
                Some(callback) => flags.options(Calling::new(callback, setup.data)),
                None => flags.options(AfterC::default()),
            };
            (
                slice::from_raw_parts(setup.code.cast::<u8>(), setup.code_size),
                options,
            )
        };
        (drain_on_abort(|_| {}).and_then(|()| how(&CodeObject::parse(code)?, options)))
            .map_err(|error| error.to_string())
    });
    attached.map_or(ptr::null_mut(), |server| Box::into_raw(Box::new(server)))
}

/// A failure of the kernel or of its output is an error, even where the runtime has seen none.
fn status(drain: impl FnOnce() -> Option<Result<Report, Error>>) -> c_int {
    let drained = guarded(|| {
        match drain()
            .ok_or("the server is null")?
            .map_err(|error| error.to_string())?
        {
            Report {
                output_error: Some(why),
                ..
            } => Err(format!("cannot write the kernel's output: {why}")),
            Report { panics: 1.., .. } => Err("the kernel panicked or aborted".into()),
            Report { dropped: 1, .. } => Err("1 call was dropped".into()),
            Report {
                dropped: calls @ 2..,
                ..
            } => Err(format!("{calls} calls were dropped")),
            _ => Ok(()),
        }
    });
    drained.map_or(-1, |()| 0)
}

/// Serves a hipModule_t of the current GPU, none of whose kernels is running. Returns null if that fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelibc_attach_hip(
    module: *mut c_void,
    setup: *const Setup,
) -> *mut Attachment {
    // SAFETY: the header's rules are those of both functions.
    unsafe { attach(setup, |code, options| hip::attach(module, code, options)) }
}

/// The same for a CUmodule of the current context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelibc_attach_cuda(
    module: *mut c_void,
    setup: *const Setup,
) -> *mut Attachment {
    // SAFETY: the header's rules are those of both functions.
    unsafe { attach(setup, |code, options| cuda::attach(module, code, options)) }
}

/// The same under HIP with no module handle, given the address on the GPU of the variable __wavelibc_client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelibc_attach_client(
    client: *mut c_void,
    setup: *const Setup,
) -> *mut Attachment {
    // SAFETY: the header's rules are those of both functions.
    unsafe {
        attach(setup, |code, options| {
            hip::attach_at(client.addr() as u64, code, options)
        })
    }
}

/// Waits for the GPU and delivers all output. No kernel of the module may be launched meanwhile. Returns 0 or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelibc_drain(server: *mut Attachment) -> c_int {
    // SAFETY: the caller passes null, or a server that no other thread is using.
    status(|| unsafe { server.as_mut() }.map(Attachment::drain))
}

/// Drains, and frees the server even if that fails. The module must still be loaded. Returns 0 or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelibc_detach(server: *mut Attachment) -> c_int {
    // SAFETY: the caller passes null, or a server that it gives up.
    status(|| (!server.is_null()).then(|| unsafe { Box::from_raw(server) }.detach()))
}

/// Why this thread's last failed call failed. The text lasts until its next one does.
#[unsafe(no_mangle)]
pub extern "C" fn wavelibc_last_error() -> *const c_char {
    (LAST_ERROR.try_with(|last| last.borrow().as_ptr())).unwrap_or(c"".as_ptr())
}
