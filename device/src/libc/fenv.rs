//! `<fenv.h>`. The hardware has a rounding mode and flags only for a whole wave, where C wants them for
//! each thread. So every thread rounds to the nearest, and no exception has a macro.

use core::ffi::c_int;

use super::ENOSYS;
use super::host::unsupported;

constants! {
    /// A rounding mode. Only the first can be set.
    c_int: FE_TONEAREST = 0, FE_DOWNWARD = 0x400, FE_UPWARD = 0x800, FE_TOWARDZERO = 0xc00;
    /// All the exceptions that can be tested.
    c_int: FE_ALL_EXCEPT = 0;
}

/// The rounding mode.
pub type fenv_t = c_int;
/// The flags.
pub type fexcept_t = c_int;

fn without_flags(exceptions: c_int, failure: c_int) -> c_int {
    match exceptions {
        0 => 0,
        _ => unsupported(
            "fenv.h has failed: a thread has no floating-point flags of its own",
            ENOSYS,
            failure,
        ),
    }
}

/// `FE_TONEAREST`.
pub extern "C" fn fegetround() -> c_int {
    FE_TONEAREST
}

/// Returns 0 for `FE_TONEAREST`, and fails for any other mode.
pub extern "C" fn fesetround(mode: c_int) -> c_int {
    match mode {
        FE_TONEAREST => 0,
        _ => unsupported(
            "fesetround has failed: a thread has no rounding mode of its own",
            ENOSYS,
            1,
        ),
    }
}

/// Returns 0 for no exception, and else fails.
pub extern "C" fn feclearexcept(exceptions: c_int) -> c_int {
    without_flags(exceptions, 1)
}

/// The same.
pub extern "C" fn feraiseexcept(exceptions: c_int) -> c_int {
    without_flags(exceptions, 1)
}

/// The same.
pub extern "C" fn fesetexceptflag(_flags: *const fexcept_t, exceptions: c_int) -> c_int {
    without_flags(exceptions, 1)
}

/// The same.
pub unsafe extern "C" fn fegetexceptflag(flags: *mut fexcept_t, exceptions: c_int) -> c_int {
    // SAFETY: the caller passes a place for them.
    unsafe { *flags = 0 };
    without_flags(exceptions, 1)
}

/// Returns 0, with a message if it is asked for any exception.
pub extern "C" fn fetestexcept(exceptions: c_int) -> c_int {
    without_flags(exceptions, 0)
}

/// Stores the one environment. Returns 0.
pub unsafe extern "C" fn fegetenv(environment: *mut fenv_t) -> c_int {
    // SAFETY: the caller passes a place for it.
    unsafe { *environment = FE_TONEAREST };
    0
}

/// The same, since no exception traps.
pub unsafe extern "C" fn feholdexcept(environment: *mut fenv_t) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { fegetenv(environment) }
}

/// Returns 0: there is one environment.
pub extern "C" fn fesetenv(_environment: *const fenv_t) -> c_int {
    0
}

/// The same.
pub extern "C" fn feupdateenv(_environment: *const fenv_t) -> c_int {
    0
}
