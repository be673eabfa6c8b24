//! `errno`, whose numbers and texts are Linux's.

use crate::io::ErrorKind::{self, *};
use crate::sys::c;

pub type RawOsError = i32;

pub fn errno() -> i32 {
    // SAFETY: it is this thread's own.
    unsafe { *c::__errno_location() }
}

pub fn is_interrupted(error: i32) -> bool {
    decode_error_kind(error) == Interrupted
}

pub fn error_string(error: i32) -> String {
    // SAFETY: it gives a C string.
    unsafe { crate::ffi::CStr::from_ptr(c::strerror(error)) }
        .to_string_lossy()
        .into_owned()
}

pub fn decode_error_kind(error: i32) -> ErrorKind {
    match error {
        1 | 13 => PermissionDenied,
        2 => NotFound,
        4 => Interrupted,
        7 => ArgumentListTooLong,
        11 => WouldBlock,
        12 => OutOfMemory,
        16 => ResourceBusy,
        17 => AlreadyExists,
        18 => CrossesDevices,
        20 => NotADirectory,
        21 => IsADirectory,
        22 => InvalidInput,
        26 => ExecutableFileBusy,
        27 => FileTooLarge,
        28 => StorageFull,
        29 => NotSeekable,
        30 => ReadOnlyFilesystem,
        31 => TooManyLinks,
        32 => BrokenPipe,
        35 => Deadlock,
        36 => InvalidFilename,
        38 | 95 => Unsupported,
        39 => DirectoryNotEmpty,
        40 => FilesystemLoop,
        98 => AddrInUse,
        99 => AddrNotAvailable,
        100 => NetworkDown,
        101 => NetworkUnreachable,
        103 => ConnectionAborted,
        104 => ConnectionReset,
        107 => NotConnected,
        110 => TimedOut,
        111 => ConnectionRefused,
        113 => HostUnreachable,
        115 => InProgress,
        116 => StaleNetworkFileHandle,
        122 => QuotaExceeded,
        _ => Uncategorized,
    }
}
