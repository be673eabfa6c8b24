//! Between streams and descriptors, and the streams to other processes that a kernel cannot have.

use core::ffi::{VaList, c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::{EBADF, EINVAL};
use wavelibc_wire::stream::FAILURE;

use super::{block, memory};
use crate::Stream;
use crate::errno::fail;
use crate::libc::fcntl::control_flags;
use crate::libc::host::{descriptor_of, stream_of, unsupported};
use crate::libc::text::Text;
use crate::libc::{
    ECHILD, ENOSYS, F_GETFL, F_SETFL, O_ACCMODE, O_APPEND, O_RDONLY, O_RDWR, O_WRONLY,
};
use crate::libc::{SEEK_END, STDERR_FILENO, lseek};
use crate::request::Request;
use crate::transport::{Chosen, Transport};

/// The access and `O_APPEND` that `fopen`'s mode asks for.
///
/// # Safety
/// `mode` is a C string.
pub(super) unsafe fn flags_of(mode: *const c_char) -> Option<c_int> {
    // SAFETY: the caller's promise.
    let mode = unsafe { Text::new(mode) };
    let (access, append) = match mode.peek() {
        b'r' => (O_RDONLY, 0),
        b'w' => (O_WRONLY, 0),
        b'a' => (O_WRONLY, O_APPEND),
        _ => return fail(EINVAL, None),
    };
    Some(append | if mode.has(b'+') { O_RDWR } else { access })
}

/// The stream of an open file, or null if that is not open for this mode.
/// Declared if `POSIX`.
pub unsafe extern "C" fn fdopen(descriptor: c_int, mode: *const c_char) -> Stream {
    // SAFETY: the caller passes a C string.
    let Some(wanted) = (unsafe { flags_of(mode) }) else {
        return null_mut();
    };
    let flags @ 0.. = control_flags(descriptor, F_GETFL, 0) else {
        return null_mut();
    };
    if flags & O_ACCMODE != O_RDWR && flags & O_ACCMODE != wanted & O_ACCMODE {
        return fail(EINVAL, null_mut());
    }
    if wanted & !flags & O_APPEND != 0 && descriptor > STDERR_FILENO {
        control_flags(descriptor, F_SETFL, flags | O_APPEND);
        if wanted & O_ACCMODE == O_WRONLY {
            lseek(descriptor, 0, SEEK_END);
        }
    }
    stream_of(descriptor)
}

/// A stream's descriptor, or -1.
/// Declared if `POSIX`.
pub extern "C" fn fileno(stream: Stream) -> c_int {
    match descriptor_of(stream.addr() as i64) {
        descriptor @ 0.. if stream.addr() < FAILURE as usize && !memory::has(stream) => descriptor,
        _ => fail(EBADF, -1),
    }
}

/// `fprintf` to a descriptor.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn dprintf(
    descriptor: c_int,
    format: *const c_char,
    arguments: ...
) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { vdprintf(descriptor, format, arguments) }
}

/// `dprintf` with a `va_list`.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn vdprintf(
    descriptor: c_int,
    format: *const c_char,
    arguments: VaList,
) -> c_int {
    let stream = stream_of(descriptor);
    let request = Request::on(stream, Op::Print).varargs(format, block(arguments));
    // SAFETY: the caller passes a format with its arguments, and the call is made within `using`.
    Chosen::using(stream, || unsafe { request.send() }.value) as c_int
}

/// Fails.
/// Declared if `POSIX2`.
pub extern "C" fn popen(_command: *const c_char, _mode: *const c_char) -> Stream {
    unsupported(
        "popen has failed: a kernel cannot start a program",
        ENOSYS,
        null_mut(),
    )
}

/// Gives -1 and `ECHILD`.
/// Declared if `POSIX2`.
pub extern "C" fn pclose(_stream: Stream) -> c_int {
    fail(ECHILD as u32, -1)
}
