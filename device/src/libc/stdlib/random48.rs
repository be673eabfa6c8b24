//! `drand48` and its kin: POSIX's linear generator of 48 bits.

use core::ffi::{c_long, c_ushort};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

/// Threads that share it each get another number of the one sequence.
static STATE: AtomicU64 = AtomicU64::new(0);

fn after(state: u64) -> u64 {
    state.wrapping_mul(0x5_deec_e66d).wrapping_add(11) % (1 << 48)
}

fn next() -> u64 {
    let (Ok(state) | Err(state)) = STATE.fetch_update(Relaxed, Relaxed, |state| Some(after(state)));
    after(state)
}

/// # Safety
/// `state` has three numbers that may be changed.
unsafe fn next_of(state: *mut c_ushort) -> u64 {
    // SAFETY: the caller's promise.
    let parts = unsafe { &mut *state.cast::<[c_ushort; 3]>() };
    let bits = after(
        parts
            .iter()
            .rfold(0, |bits, &part| bits << 16 | u64::from(part)),
    );
    *parts = [0, 16, 32].map(|shift| (bits >> shift) as c_ushort);
    bits
}

fn fraction(bits: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | bits << 4) - 1.0
}

/// Starts the shared sequence again.
/// Declared if `DEFAULT || XOPEN`.
pub extern "C" fn srand48(seed: c_long) {
    STATE.store(u64::from(seed as u32) << 16 | 0x330e, Relaxed);
}

/// A number from 0 to below 1.
/// Declared if `DEFAULT || XOPEN`.
pub extern "C" fn drand48() -> f64 {
    fraction(next())
}

/// A number of 31 bits.
/// Declared if `DEFAULT || XOPEN`.
pub extern "C" fn lrand48() -> c_long {
    (next() >> 17) as c_long
}

/// A number of 32 bits, with a sign.
/// Declared if `DEFAULT || XOPEN`.
pub extern "C" fn mrand48() -> c_long {
    ((next() >> 16) as i32).into()
}

/// As `drand48`, from the caller's own state.
/// Declared if `DEFAULT || XOPEN`.
pub unsafe extern "C" fn erand48(state: *mut c_ushort) -> f64 {
    // SAFETY: the caller passes its state.
    fraction(unsafe { next_of(state) })
}

/// As `lrand48`, from the caller's own state.
/// Declared if `DEFAULT || XOPEN`.
pub unsafe extern "C" fn nrand48(state: *mut c_ushort) -> c_long {
    // SAFETY: the caller passes its state.
    (unsafe { next_of(state) } >> 17) as c_long
}

/// As `mrand48`, from the caller's own state.
/// Declared if `DEFAULT || XOPEN`.
pub unsafe extern "C" fn jrand48(state: *mut c_ushort) -> c_long {
    // SAFETY: the caller passes its state.
    ((unsafe { next_of(state) } >> 16) as i32).into()
}
