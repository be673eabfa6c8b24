//! `<utime.h>`.

use core::ffi::{c_char, c_int};

use super::{time_t, timeval, utimes};

/// A file's times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct utimbuf {
    /// That of the last access.
    pub actime: time_t,
    /// That of the last modification.
    pub modtime: time_t,
}

/// As `utimensat`, in seconds.
pub unsafe extern "C" fn utime(path: *const c_char, times: *const utimbuf) -> c_int {
    let finer = |times: &utimbuf| {
        [times.actime, times.modtime].map(|tv_sec| timeval { tv_sec, tv_usec: 0 })
    };
    // SAFETY: the caller passes a C string, and null or the times. Their copy outlives the call.
    unsafe {
        let times = times.as_ref().map(finer);
        utimes(
            path,
            times
                .as_ref()
                .map_or(core::ptr::null(), |times| times.as_ptr()),
        )
    }
}
