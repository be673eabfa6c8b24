//! C's constants, other than the error numbers.

use core::ffi::c_int;

use super::{clock_t, clockid_t};

/// A status for `exit`.
pub const EXIT_SUCCESS: c_int = 0;
/// A status for `exit`.
pub const EXIT_FAILURE: c_int = 1;
/// The greatest result of `rand`.
pub const RAND_MAX: c_int = c_int::MAX;
/// `fseek` counts from the start.
pub const SEEK_SET: c_int = 0;
/// `fseek` counts from the present place.
pub const SEEK_CUR: c_int = 1;
/// `fseek` counts from the end.
pub const SEEK_END: c_int = 2;
/// The rate of `clock`.
pub const CLOCKS_PER_SEC: clock_t = 1_000_000;
/// The base for `timespec_get`.
pub const TIME_UTC: c_int = 1;
/// The time since 1970.
pub const CLOCK_REALTIME: clockid_t = 0;
/// A time that never goes back.
pub const CLOCK_MONOTONIC: clockid_t = 1;
/// The time that `clock` gives.
pub const CLOCK_PROCESS_CPUTIME_ID: clockid_t = 2;
