//! What several headers' functions need to reach the host.

use core::ffi::{VaList, c_char, c_int};
use core::mem::transmute;

use wavelibc_wire::call::Op;
use wavelibc_wire::stream::{INVALID, STDIN};

use crate::Stream;
use crate::errno::fail;
use crate::request::{Ending, Input, Request};
use crate::stream::from_handle;
use crate::transport::{Chosen, Transport};

/// On both GPU targets a `va_list` is a pointer to the arguments. `VaList::arg` would crash rustc
/// on nvptx64, and the device has no need to know the types.
#[inline(always)]
pub fn block(arguments: VaList) -> *const u8 {
    // SAFETY: `VaList` is a transparent wrapper of that pointer, and `va_end` does nothing.
    unsafe { transmute(arguments) }
}

/// A descriptor and a stream are two spellings of one handle.
#[inline(always)]
pub fn stream_of(descriptor: c_int) -> Stream {
    from_handle(u32::try_from(descriptor).map_or(INVALID, |descriptor| descriptor + STDIN))
}

/// The descriptor for a handle that the host has given, or -1 for a failure.
#[inline(always)]
pub fn descriptor_of(handle: i64) -> c_int {
    (handle - i64::from(STDIN)).max(-1) as c_int
}

/// Makes a call with a number and a path.
///
/// # Safety
/// `path` is null or a C string.
#[inline(always)]
pub unsafe fn on_path(op: Op, number: u32, path: *const c_char) -> c_int {
    let request = Request::new(op).number(0, number).input(0, Input::c(path));
    // SAFETY: the caller's promise.
    unsafe { request.send() }.value as c_int
}

/// Makes [a change](wavelibc_wire::file::change) to a file. Returns 0 or -1.
///
/// # Safety
/// `path` is null or a C string.
pub unsafe fn change(descriptor: c_int, path: *const c_char, kind: u32, values: [i64; 4]) -> c_int {
    let request = Request::on(stream_of(descriptor), Op::Change).number(0, kind);
    let request = request
        .input(0, Input::c(path))
        .input(1, Input::of(&values));
    // SAFETY: the caller's promise, and `values` outlives the call.
    unsafe { request.send() }.value as c_int
}

/// As [`change`], of an open file.
pub fn change_open(descriptor: c_int, kind: u32, values: [i64; 4]) -> c_int {
    // SAFETY: there is no path.
    unsafe { change(descriptor, core::ptr::null(), kind, values) }
}

/// Fails as C says, and has the host show why, once in a launch.
#[inline(always)]
pub fn unsupported<T>(message: &str, error: c_int, value: T) -> T {
    let request =
        Request::new(Op::Unsupported).input(0, Input::counted(message.as_ptr(), message.len()));
    // SAFETY: the message has that length.
    unsafe { request.send() };
    fail(error as u32, value)
}

/// Ends the kernel with a report of what this thread did, the mangled name of a C++ type, and a detail.
#[cold]
#[optimize(size)]
pub fn end_because(deed: &[u8], type_name: &[u8], detail: &[u8]) -> ! {
    Chosen::end(Ending {
        texts: [deed, type_name, detail],
        ..Ending::new(Op::Fail)
    })
}
