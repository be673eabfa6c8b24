//! Finding bytes, strings and tokens.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use wavelibc_intrinsics::bytes::position;

use super::{memcmp, strlen};
use crate::libc::strncasecmp;
use crate::libc::text::{Text, read};
use crate::per_thread::per_thread;

/// The first such byte, or null.
pub unsafe extern "C" fn memchr(start: *const c_void, byte: c_int, len: usize) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes, or fewer and then the one that is sought.
    let at = unsafe { position(start.cast(), [byte as u8; 2], Some(len)) };
    if at < len { start.wrapping_byte_add(at).cast_mut() } else { null_mut() }
}

/// The last such byte, or null.
/// Declared if `GNU`.
pub unsafe extern "C" fn memrchr(start: *const c_void, byte: c_int, len: usize) -> *mut c_void {
    let mut places = (0..len).map(|at| start.wrapping_byte_add(at).cast_mut());
    // SAFETY: the caller passes `len` bytes.
    let found = places.rfind(|place| unsafe { read(place.cast()) } == byte as u8);
    found.unwrap_or_default()
}

/// As `strstr`, with capital letters as small ones.
/// Declared if `GNU`.
pub unsafe extern "C" fn strcasestr(text: *const c_char, wanted: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes C strings.
    unsafe {
        let (mut text, len) = (Text::new(text), strlen(wanted));
        while strncasecmp(text.place(), wanted, len) != 0 {
            if text.next().is_none() {
                return null_mut();
            }
        }
        text.place()
    }
}

/// As `strchr`, but it gives the NUL if there is no such byte.
/// Declared if `GNU`.
pub unsafe extern "C" fn strchrnul(text: *const c_char, byte: c_int) -> *mut c_char {
    // SAFETY: the caller passes a C string.
    unsafe { text.add(position(text.cast(), [byte as u8, 0], None)).cast_mut() }
}

/// The first place where `wanted` stands, or null.
/// Declared if `GNU`.
pub unsafe extern "C" fn memmem(
    start: *const c_void,
    len: usize,
    wanted: *const c_void,
    wanted_len: usize,
) -> *mut c_void {
    // SAFETY: the caller passes `len` bytes and `wanted_len` bytes.
    unsafe { search(start.cast(), wanted.cast(), wanted_len, |at| at < len).cast() }
}

/// The first place where `wanted` stands in the text, or null.
pub unsafe extern "C" fn strstr(text: *const c_char, wanted: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes C strings, and the search stops at the first NUL.
    unsafe {
        let has = |at| read(text.add(at).cast()) != 0;
        search(text.cast(), wanted.cast(), strlen(wanted), has).cast()
    }
}

/// Compares only where a rolling hash agrees, so that the time is the sum of the lengths and not
/// their product.
///
/// # Safety
/// `wanted` has `len` bytes. `start` has each byte that `has` accepts, which is asked in order.
unsafe fn search(
    start: *const u8,
    wanted: *const u8,
    len: usize,
    has: impl Fn(usize) -> bool,
) -> *mut u8 {
    const FACTOR: u32 = 0x0100_0193;
    // SAFETY: the caller's promise.
    let byte = |side: *const u8, at| u32::from(unsafe { read(side.add(at)) });
    let append = |hash: u32, byte| hash.wrapping_mul(FACTOR).wrapping_add(byte);
    let goal = (0..len).fold(0, |hash, at| append(hash, byte(wanted, at)));
    let weight = (0..len).fold(1, |power, _| append(power, 0));
    let (mut hash, mut end) = (0, 0usize);
    loop {
        let first = end.checked_sub(len);
        let place = start.wrapping_add(first.unwrap_or(0));
        // SAFETY: `has` has accepted these bytes.
        let is_equal = || unsafe { memcmp(place.cast(), wanted.cast(), len) } == 0;
        if first.is_some() && hash == goal && is_equal() {
            return place.cast_mut();
        }
        if !has(end) {
            return null_mut();
        }
        let oldest = first.map_or(0, |first| byte(start, first));
        hash = append(hash, byte(start, end)).wrapping_sub(oldest.wrapping_mul(weight));
        end += 1;
    }
}

/// The first such byte of a string or its NUL, or null.
pub unsafe extern "C" fn strchr(text: *const c_char, byte: c_int) -> *mut c_char {
    // SAFETY: the caller passes a C string.
    unsafe {
        let found = strchrnul(text, byte);
        if *found as u8 == byte as u8 { found } else { null_mut() }
    }
}

/// The last such byte of a string or its NUL, or null.
pub unsafe extern "C" fn strrchr(text: *const c_char, byte: c_int) -> *mut c_char {
    // SAFETY: the caller passes a C string.
    let (mut text, mut found) = (unsafe { Text::new(text) }, null_mut());
    loop {
        if text.peek() == byte as u8 {
            found = text.place();
        }
        if text.next().is_none() {
            return found;
        }
    }
}

/// How many bytes at the start are in the set.
pub unsafe extern "C" fn strspn(text: *const c_char, set: *const c_char) -> usize {
    // SAFETY: the caller passes C strings.
    let (text, set) = unsafe { (Text::new(text), Text::new(set)) };
    text.after(|byte| set.has(byte)).since(text)
}

/// How many bytes at the start are not in the set.
pub unsafe extern "C" fn strcspn(text: *const c_char, set: *const c_char) -> usize {
    // SAFETY: the caller passes C strings.
    let (text, set) = unsafe { (Text::new(text), Text::new(set)) };
    text.after(|byte| !set.has(byte)).since(text)
}

/// The first byte that is in the set, or null.
pub unsafe extern "C" fn strpbrk(text: *const c_char, set: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes C strings.
    let (text, set) = unsafe { (Text::new(text), Text::new(set)) };
    let found = text.after(|byte| !set.has(byte));
    if found.peek() != 0 {
        found.place()
    } else {
        null_mut()
    }
}

/// Cuts off the field before the next delimiter. Null once `*rest` is.
/// Declared if `DEFAULT`.
pub unsafe extern "C" fn strsep(rest: *mut *mut c_char, delimiters: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string that may be changed, or null, and another.
    unsafe {
        let field = *rest;
        if !field.is_null() {
            *rest = strpbrk(field, delimiters);
            if !(*rest).is_null() {
                **rest = 0;
                *rest = (*rest).add(1);
            }
        }
        field
    }
}

/// Cuts off the next token, of `text` or else of `*rest`. Null if there is none.
/// Declared if `POSIX`.
pub unsafe extern "C" fn strtok_r(
    text: *mut c_char,
    delimiters: *const c_char,
    rest: *mut *mut c_char,
) -> *mut c_char {
    // SAFETY: the caller passes a C string that may be changed, now or in an earlier call, and another.
    unsafe {
        let start = if text.is_null() { *rest } else { text };
        let token = start.add(strspn(start, delimiters));
        *rest = token.add(strcspn(token, delimiters));
        if **rest != 0 {
            **rest = 0;
            *rest = (*rest).add(1);
        }
        if *token == 0 { null_mut() } else { token }
    }
}

/// As `strtok_r`, with a place of this thread's own.
pub unsafe extern "C" fn strtok(text: *mut c_char, delimiters: *const c_char) -> *mut c_char {
    let rest = per_thread!(*mut c_char = null_mut());
    // SAFETY: the place is this thread's, and the other rules are the same.
    unsafe {
        match text.is_null() && (*rest).is_null() {
            true => null_mut(),
            false => strtok_r(text, delimiters, rest),
        }
    }
}
