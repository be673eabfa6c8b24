//! What `string.h` has, for wide characters.

use core::ffi::c_int;
use core::ptr::null_mut;

use super::characters;
use crate::libc::{malloc, wchar_t};

/// As `strlen`.
pub unsafe extern "C" fn wcslen(text: *const wchar_t) -> usize {
    // SAFETY: the caller passes a wide string.
    unsafe { characters(text) }.count()
}

/// As `strnlen`.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn wcsnlen(text: *const wchar_t, limit: usize) -> usize {
    // SAFETY: the caller passes a 0 or `limit` characters.
    unsafe { characters(text) }.take(limit).count()
}

/// As `memcpy`.
pub unsafe extern "C" fn wmemcpy(
    to: *mut wchar_t,
    from: *const wchar_t,
    len: usize,
) -> *mut wchar_t {
    // SAFETY: the caller passes `len` characters on each side, which do not overlap.
    unsafe { to.copy_from_nonoverlapping(from, len) };
    to
}

/// As `memmove`.
pub unsafe extern "C" fn wmemmove(
    to: *mut wchar_t,
    from: *const wchar_t,
    len: usize,
) -> *mut wchar_t {
    // SAFETY: the caller passes `len` characters on each side.
    unsafe { to.copy_from(from, len) };
    to
}

/// As `memset`.
pub unsafe extern "C" fn wmemset(to: *mut wchar_t, character: wchar_t, len: usize) -> *mut wchar_t {
    // SAFETY: the caller passes `len` characters.
    (0..len).for_each(|at| unsafe { *to.add(at) = character });
    to
}

/// As `memcmp`.
pub unsafe extern "C" fn wmemcmp(left: *const wchar_t, right: *const wchar_t, len: usize) -> c_int {
    // SAFETY: the caller passes `len` characters on each side, or fewer and then a difference.
    let mut orders = (0..len).map(|at| unsafe { (*left.add(at)).cmp(&*right.add(at)) });
    orders
        .find(|order| order.is_ne())
        .map_or(0, |order| order as c_int)
}

/// As `memchr`.
pub unsafe extern "C" fn wmemchr(
    start: *const wchar_t,
    character: wchar_t,
    len: usize,
) -> *mut wchar_t {
    // SAFETY: the caller passes `len` characters, or fewer and then the one that is sought.
    let found = (0..len).find(|&at| unsafe { *start.add(at) } == character);
    found.map_or(null_mut(), |at| start.wrapping_add(at).cast_mut())
}

/// As `strcpy`.
pub unsafe extern "C" fn wcscpy(to: *mut wchar_t, from: *const wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string, and room for it elsewhere.
    unsafe { wmemcpy(to, from, wcslen(from) + 1) }
}

/// As `strncpy`.
pub unsafe extern "C" fn wcsncpy(
    to: *mut wchar_t,
    from: *const wchar_t,
    len: usize,
) -> *mut wchar_t {
    // SAFETY: the caller passes room for `len` characters, and elsewhere a 0 or as many.
    unsafe {
        let copied = wcsnlen(from, len);
        wmemset(to.add(copied), 0, len - copied);
        wmemcpy(to, from, copied)
    }
}

/// As `strcat`.
pub unsafe extern "C" fn wcscat(to: *mut wchar_t, from: *const wchar_t) -> *mut wchar_t {
    // SAFETY: the rules are the same.
    unsafe { wcsncat(to, from, usize::MAX) }
}

/// As `strncat`.
pub unsafe extern "C" fn wcsncat(
    to: *mut wchar_t,
    from: *const wchar_t,
    limit: usize,
) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string with room after it, and elsewhere a 0 or `limit` characters.
    unsafe {
        let len = wcsnlen(from, limit);
        *wmemcpy(to.add(wcslen(to)), from, len).add(len) = 0;
    }
    to
}

/// As `strdup`.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn wcsdup(text: *const wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string, and the new block has room.
    unsafe {
        let copy = malloc((wcslen(text) + 1) * size_of::<wchar_t>()).cast::<wchar_t>();
        if copy.is_null() {
            copy
        } else {
            wcscpy(copy, text)
        }
    }
}

/// As `strcmp`.
pub unsafe extern "C" fn wcscmp(left: *const wchar_t, right: *const wchar_t) -> c_int {
    // SAFETY: the caller passes wide strings.
    unsafe { wcsncmp(left, right, usize::MAX) }
}

/// As `strncmp`.
pub unsafe extern "C" fn wcsncmp(
    left: *const wchar_t,
    right: *const wchar_t,
    limit: usize,
) -> c_int {
    // SAFETY: the caller passes a 0 or `limit` characters on each side, and an earlier 0 is a difference.
    unsafe { wmemcmp(left, right, limit.min(wcsnlen(left, limit) + 1)) }
}

/// The same as `wcscmp`, in these locales.
pub unsafe extern "C" fn wcscoll(left: *const wchar_t, right: *const wchar_t) -> c_int {
    // SAFETY: the caller passes wide strings.
    unsafe { wcscmp(left, right) }
}

/// As `strxfrm`.
pub unsafe extern "C" fn wcsxfrm(to: *mut wchar_t, from: *const wchar_t, room: usize) -> usize {
    // SAFETY: the caller passes a wide string, and that much room elsewhere.
    unsafe {
        let len = wcslen(from);
        wmemcpy(to, from, room.min(len + 1));
        len
    }
}

/// As `strchr`.
pub unsafe extern "C" fn wcschr(text: *const wchar_t, character: wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string.
    unsafe { wmemchr(text, character, wcslen(text) + 1) }
}

/// As `strrchr`.
pub unsafe extern "C" fn wcsrchr(text: *const wchar_t, character: wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string.
    let found = unsafe { (0..=wcslen(text)).rfind(|&at| *text.add(at) == character) };
    found.map_or(null_mut(), |at| text.wrapping_add(at).cast_mut())
}

/// As `strspn`.
pub unsafe extern "C" fn wcsspn(text: *const wchar_t, set: *const wchar_t) -> usize {
    // SAFETY: the caller passes wide strings.
    unsafe {
        characters(text)
            .take_while(|&each| characters(set).any(|member| member == each))
            .count()
    }
}

/// As `strcspn`.
pub unsafe extern "C" fn wcscspn(text: *const wchar_t, set: *const wchar_t) -> usize {
    // SAFETY: the caller passes wide strings.
    unsafe {
        characters(text)
            .take_while(|&each| characters(set).all(|member| member != each))
            .count()
    }
}

/// As `strpbrk`.
pub unsafe extern "C" fn wcspbrk(text: *const wchar_t, set: *const wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes wide strings.
    unsafe {
        let found = text.add(wcscspn(text, set));
        if *found == 0 {
            null_mut()
        } else {
            found.cast_mut()
        }
    }
}

/// As `strstr`.
pub unsafe extern "C" fn wcsstr(text: *const wchar_t, wanted: *const wchar_t) -> *mut wchar_t {
    // SAFETY: the caller passes wide strings.
    unsafe {
        let len = wcslen(wanted);
        let found = (0..=wcslen(text)).find(|&at| wmemcmp(text.add(at), wanted, len) == 0);
        found.map_or(null_mut(), |at| text.add(at).cast_mut())
    }
}

/// As `strtok_r`.
pub unsafe extern "C" fn wcstok(
    text: *mut wchar_t,
    delimiters: *const wchar_t,
    rest: *mut *mut wchar_t,
) -> *mut wchar_t {
    // SAFETY: the caller passes a wide string that may be changed, now or in an earlier call, and another.
    unsafe {
        let start = if text.is_null() { *rest } else { text };
        if start.is_null() {
            return start;
        }
        let token = start.add(wcsspn(start, delimiters));
        *rest = wcspbrk(token, delimiters);
        if !(*rest).is_null() {
            **rest = 0;
            *rest = (*rest).add(1);
        }
        if *token == 0 { null_mut() } else { token }
    }
}
