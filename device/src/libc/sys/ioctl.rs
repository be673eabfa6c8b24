//! `<sys/ioctl.h>`. Only regular files open, and they take no request.

use core::ffi::{c_int, c_ulong, c_ushort};

use crate::libc::ENOSYS;
use crate::libc::host::unsupported;

constants! {
    /// Asks for a terminal's size.
    c_ulong: TIOCGWINSZ = 0x5413;
}

/// A terminal's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct winsize {
    /// In characters.
    pub ws_row: c_ushort,
    /// In characters.
    pub ws_col: c_ushort,
    /// In pixels.
    pub ws_xpixel: c_ushort,
    /// In pixels.
    pub ws_ypixel: c_ushort,
}

/// Fails.
pub unsafe extern "C" fn ioctl(_descriptor: c_int, _request: c_ulong, _: ...) -> c_int {
    unsupported(
        "ioctl has failed: a kernel cannot control a device",
        ENOSYS,
        -1,
    )
}
