//! The types that several of C's headers have, laid out as glibc's are on a 64-bit system.

use core::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

/// Seconds since 1970.
pub type time_t = c_long;
/// Microseconds of a program's time.
pub type clock_t = c_long;
/// Names a clock.
pub type clockid_t = c_int;
/// A place in a file.
pub type fpos_t = c_long;
/// A character's code point.
pub type wchar_t = c_int;
/// C's `long double`, on a GPU.
#[doc(hidden)]
pub type LongDouble = f64;
/// A size, or -1.
pub type ssize_t = isize;
/// A wide character, or `WEOF`.
pub type wint_t = c_uint;
/// A place in a file, or a file's size.
pub type off_t = c_long;
/// A file's kind and permissions.
pub type mode_t = c_uint;
/// Names a device.
pub type dev_t = c_ulong;
/// Names a file on its device.
pub type ino_t = c_ulong;
/// Counts a file's names.
pub type nlink_t = c_ulong;
/// The size of a block of a file.
pub type blksize_t = c_long;
/// Counts blocks of 512 bytes.
pub type blkcnt_t = c_long;
/// Names a user.
pub type uid_t = c_uint;
/// Names a group.
pub type gid_t = c_uint;
/// Names a process.
pub type pid_t = c_int;
/// Microseconds.
pub type useconds_t = c_uint;
/// Microseconds, with a sign.
pub type suseconds_t = c_long;

/// Says whether its first item is less than the second, equal or greater, by its result's sign.
pub type Comparison = unsafe extern "C" fn(*const c_void, *const c_void) -> c_int;
/// A [`Comparison`] with a third argument that is passed through.
pub type ComparisonWith = unsafe extern "C" fn(*const c_void, *const c_void, *mut c_void) -> c_int;
/// What runs when a program ends.
pub type Handler = extern "C" fn();

/// A time or a duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct timespec {
    /// Seconds.
    pub tv_sec: time_t,
    /// Nanoseconds, below a second.
    pub tv_nsec: c_long,
}

/// The same, less finely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct timeval {
    /// Seconds.
    pub tv_sec: time_t,
    /// Microseconds, below a second.
    pub tv_usec: suseconds_t,
}

/// The part of a character that a conversion has not finished with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct mbstate_t {
    /// The bytes that were read, the first one lowest, or one unit of UTF-16.
    pub(crate) low: c_uint,
    /// A fifth byte, and from bit 8 on how many there are. A unit of UTF-16 counts as none.
    pub(crate) high: c_uint,
}

/// A date and a time of day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct tm {
    /// The second.
    pub tm_sec: c_int,
    /// The minute.
    pub tm_min: c_int,
    /// The hour.
    pub tm_hour: c_int,
    /// The day of the month, from 1.
    pub tm_mday: c_int,
    /// The month, from 0.
    pub tm_mon: c_int,
    /// The years since 1900.
    pub tm_year: c_int,
    /// The days since Sunday.
    pub tm_wday: c_int,
    /// The days since 1 January.
    pub tm_yday: c_int,
    /// Above 0 in daylight saving time.
    pub tm_isdst: c_int,
    /// Seconds east of Greenwich.
    /// Declared if `DEFAULT`.
    pub tm_gmtoff: c_long,
    /// The name of the time zone.
    /// Declared if `DEFAULT`.
    pub tm_zone: *const c_char,
}
