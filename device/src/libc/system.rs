//! On the CPU, the functions that would need a host or the heap are the system's own.

use core::ffi::{c_char, c_int, c_void};

use super::types::{Handler, clock_t, clockid_t, time_t, timespec, tm};

macro_rules! system {
    ($($safety:ident fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        // SAFETY: these are C's signatures, and C defines the safe ones for every argument.
        unsafe extern "C" {$(
            #[doc = concat!("The system's `", stringify!($name), "`.")]
            pub $safety fn $name $parameters $(-> $result)?;
        )*}
    };
}

system! {
    safe fn malloc(size: usize) -> *mut c_void;
    safe fn calloc(count: usize, size: usize) -> *mut c_void;
    safe fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void;
    unsafe fn posix_memalign(place: *mut *mut c_void, alignment: usize, size: usize) -> c_int;
    unsafe fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    unsafe fn free(block: *mut c_void);

    unsafe fn strtof(text: *const c_char, end: *mut *mut c_char) -> f32;
    unsafe fn strtod(text: *const c_char, end: *mut *mut c_char) -> f64;
    unsafe fn atof(text: *const c_char) -> f64;

    safe fn atexit(handler: Handler) -> c_int;
    safe fn at_quick_exit(handler: Handler) -> c_int;
    safe fn quick_exit(status: c_int) -> !;
    safe fn _Exit(status: c_int) -> !;
    unsafe fn getenv(name: *const c_char) -> *mut c_char;

    unsafe fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int;
    unsafe fn timespec_get(time: *mut timespec, base: c_int) -> c_int;
    unsafe fn time(place: *mut time_t) -> time_t;
    safe fn clock() -> clock_t;
    unsafe fn nanosleep(duration: *const timespec, left: *mut timespec) -> c_int;
    unsafe fn strftime(to: *mut c_char, room: usize, format: *const c_char, date: *const tm) -> usize;
}
