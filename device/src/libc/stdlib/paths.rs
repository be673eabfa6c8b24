//! Whole paths, and new files with names of their own.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;

use wavelibc_wire::call::Op;

use crate::errno::fail;
use crate::libc::fcntl::open_with;
use crate::libc::{EEXIST, EINVAL, ENAMETOOLONG, O_CREAT, O_EXCL, O_RDWR};
use crate::libc::{errno, free, getentropy, malloc, mkdir, set_errno, strcmp, strlen};
use crate::request::{Input, Request};

const PATH_MAX: usize = 4096;

/// Stores a path from the root and with no links. Null stands for a new block, and with it a `room` of
/// 0 for enough.
///
/// # Safety
/// `path` is a C string, and `to` is null or has that room.
pub(crate) unsafe fn resolve(
    path: *const c_char,
    to: *mut c_char,
    room: usize,
    too_long: u32,
) -> *mut c_char {
    let room = if room == 0 { PATH_MAX } else { room };
    let place = if to.is_null() {
        malloc(room).cast()
    } else {
        to
    };
    if place.is_null() {
        return place;
    }
    let request = Request::new(Op::RealPath).input(0, Input::c(path));
    // SAFETY: the caller's promise, and the NUL goes within the room.
    unsafe {
        let len = request.output(place, room - 1).send().value;
        if (0..room as i64).contains(&len) {
            place.add(len as usize).write(0);
            return place;
        }
        if to.is_null() {
            free(place.cast());
        }
        fail(if len < 0 { 0 } else { too_long }, null_mut())
    }
}

/// The path from the root and with no links, in `to` or else on the heap. Null if that fails.
/// Declared if `DEFAULT || XOPEN >= 420`.
pub unsafe extern "C" fn realpath(path: *const c_char, to: *mut c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string, and null or room for any path.
    unsafe { resolve(path, to, PATH_MAX, ENAMETOOLONG as u32) }
}

/// Fills in the `XXXXXX` at the end until `make` finds that the name is new. Returns its result.
///
/// # Safety
/// `template` is a C string that may be changed.
unsafe fn make_new(template: *mut c_char, make: impl Fn() -> c_int) -> c_int {
    const LETTERS: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    const TRIES: u32 = 100;
    // SAFETY: the caller's promise, and the six letters lie within the string.
    unsafe {
        let end = template.add(strlen(template).saturating_sub(6));
        if strcmp(end, c"XXXXXX".as_ptr()) != 0 {
            return fail(EINVAL as u32, -1);
        }
        let (letters, before) = (end.cast::<[u8; 6]>(), errno());
        for _ in 0..TRIES {
            let mut bytes = [0u8; 6];
            if getentropy(bytes.as_mut_ptr().cast(), 6) != 0 {
                break;
            }
            *letters = bytes.map(|byte| LETTERS[usize::from(byte) % LETTERS.len()]);
            match make() {
                -1 if errno() == EEXIST => {}
                -1 => break,
                made => {
                    set_errno(before);
                    return made;
                }
            }
        }
    }
    -1
}

/// Opens a new file for reading and writing. Returns its descriptor, or -1.
/// Declared if `POSIX >= 2008 || XOPEN >= 420`.
pub unsafe extern "C" fn mkstemp(template: *mut c_char) -> c_int {
    // SAFETY: the caller passes a C string that may be changed.
    unsafe {
        make_new(template, || {
            open_with(template, O_RDWR | O_CREAT | O_EXCL, 0o600)
        })
    }
}

/// Makes a new folder. Returns its name, or null.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn mkdtemp(template: *mut c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string that may be changed.
    match unsafe { make_new(template, || mkdir(template, 0o700)) } {
        0 => template,
        _ => null_mut(),
    }
}
