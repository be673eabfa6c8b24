//! `<wchar.h>`.

headers! {
    multibyte numbers strings
    #[cfg(gpu)] formats
    #[cfg(gpu)] streams
}

use super::{wchar_t, wint_t};

/// What the functions on wide characters return when they fail.
pub const WEOF: wint_t = wint_t::MAX;

/// The characters of a wide string.
///
/// # Safety
/// For as long as the result is used, they can be read up to a 0, or as far as it goes.
unsafe fn characters(text: *const wchar_t) -> impl Iterator<Item = wchar_t> + Clone {
    // SAFETY: the caller's promise, and no 0 came before.
    (0..)
        .map(move |at| unsafe { *text.add(at) })
        .take_while(|&character| character != 0)
}
