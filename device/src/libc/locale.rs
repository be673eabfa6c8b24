//! `<locale.h>`, for C and C.UTF-8. They differ only in whether there are characters beyond ASCII.

use core::ffi::{CStr, c_char, c_int};
use core::ptr::null_mut;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::errno::{EINVAL, ENOENT};

use super::text::Text;
use super::writer::Writer;
use super::{getenv, strcspn, strncmp, strstr};
use crate::errno::fail;
use crate::parts::{is_used, uses};

constants! {
    /// A category of the locale.
    c_int: LC_CTYPE = 0, LC_NUMERIC = 1, LC_TIME = 2, LC_COLLATE = 3, LC_MONETARY = 4, LC_MESSAGES = 5, LC_ALL = 6;
}

const CATEGORIES: [&CStr; LC_ALL as usize] = [
    c"LC_CTYPE",
    c"LC_NUMERIC",
    c"LC_TIME",
    c"LC_COLLATE",
    c"LC_MONETARY",
    c"LC_MESSAGES",
];
const EVERY: u32 = (1 << LC_ALL) - 1;

/// A bit for each category that is C.UTF-8.
static CHOSEN: AtomicU32 = AtomicU32::new(0);

/// How numbers and money are written.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct lconv {
    pub decimal_point: *mut c_char,
    pub thousands_sep: *mut c_char,
    pub grouping: *mut c_char,
    pub int_curr_symbol: *mut c_char,
    pub currency_symbol: *mut c_char,
    pub mon_decimal_point: *mut c_char,
    pub mon_thousands_sep: *mut c_char,
    pub mon_grouping: *mut c_char,
    pub positive_sign: *mut c_char,
    pub negative_sign: *mut c_char,
    pub int_frac_digits: c_char,
    pub frac_digits: c_char,
    pub p_cs_precedes: c_char,
    pub p_sep_by_space: c_char,
    pub n_cs_precedes: c_char,
    pub n_sep_by_space: c_char,
    pub p_sign_posn: c_char,
    pub n_sign_posn: c_char,
    pub int_p_cs_precedes: c_char,
    pub int_p_sep_by_space: c_char,
    pub int_n_cs_precedes: c_char,
    pub int_n_sep_by_space: c_char,
    pub int_p_sign_posn: c_char,
    pub int_n_sign_posn: c_char,
}

/// A program that chooses locales starts in C, as C says. Any other has UTF-8 throughout.
#[inline(always)]
pub(super) fn has_utf8() -> bool {
    !is_used!(locale) || CHOSEN.load(Relaxed) & 1 << LC_CTYPE != 0
}

/// Whether `name` chooses C.UTF-8 for a category, or else C. `None` for any other locale.
///
/// # Safety
/// `name` is a C string.
unsafe fn is_utf8(mut name: *const c_char, category: &CStr) -> Option<bool> {
    // SAFETY: the caller's promise, and the rest are C strings too.
    unsafe {
        if *name == 0 {
            let mut values = [c"LC_ALL", category, c"LANG"]
                .into_iter()
                .map(|variable| getenv(variable.as_ptr()));
            match values.find(|value| !value.is_null() && **value != 0) {
                Some(value) => name = value,
                None => return Some(true),
            }
        } else if Text::new(name).has(b'=') {
            let part = Some(strstr(name, category.as_ptr())).filter(|part| !part.is_null())?;
            let mut value = Text::new(part).after(|byte| byte != b'=');
            value.next()?;
            name = value.place();
        }
        let len = strcspn(name, c";".as_ptr());
        let known = [c"C", c"POSIX", c"C.UTF-8", c"C.utf8", c"C.utf-8", c"C.UTF8"];
        let index = known.iter().position(|known| {
            known.count_bytes() == len && strncmp(name, known.as_ptr(), len) == 0
        })?;
        Some(index >= 2)
    }
}

fn name_of(is_utf8: bool) -> &'static CStr {
    if is_utf8 { c"C.UTF-8" } else { c"C" }
}

/// Chooses a locale, unless the name is null. Returns the name of the one in force, or null if there is no such.
#[cold]
#[optimize(size)]
pub unsafe extern "C" fn setlocale(category: c_int, name: *const c_char) -> *mut c_char {
    static mut MIXED: [u8; 128] = [0; _];
    uses!(locale);
    let mask = match category {
        0..LC_ALL => 1 << category,
        LC_ALL => EVERY,
        _ => return fail(EINVAL, null_mut()),
    };
    let mut chosen = CHOSEN.load(Relaxed);
    if !name.is_null() {
        for (bit, category) in CATEGORIES
            .into_iter()
            .enumerate()
            .filter(|(bit, _)| mask >> bit & 1 != 0)
        {
            // SAFETY: the caller passes a C string.
            let Some(is_utf8) = (unsafe { is_utf8(name, category) }) else {
                return fail(ENOENT, null_mut());
            };
            chosen = chosen & !(1 << bit) | u32::from(is_utf8) << bit;
        }
        CHOSEN.store(chosen, Relaxed);
    }
    if chosen & mask == 0 || chosen & mask == mask {
        return name_of(chosen & mask != 0).as_ptr().cast_mut();
    }
    let mixed = &raw mut MIXED;
    // SAFETY: C lets no other thread call this meanwhile, and lets a call overwrite the last one's text.
    let mut out = Writer::new(unsafe { &mut *mixed });
    for (bit, category) in CATEGORIES.into_iter().enumerate() {
        [category, c"=", name_of(chosen >> bit & 1 != 0)]
            .iter()
            .for_each(|part| out.text(part.to_bytes()));
        out.byte(if bit + 1 < CATEGORIES.len() { b';' } else { 0 });
    }
    mixed.cast()
}

/// The conventions of both locales: a point, and nothing else.
pub extern "C" fn localeconv() -> *mut lconv {
    /// The texts of `lconv`, and then its numbers, which all say "not available".
    #[repr(C)]
    struct Conventions(*const c_char, [*const c_char; 9], [c_char; 14]);
    const PLAIN: &Conventions =
        &Conventions(c".".as_ptr(), [c"".as_ptr(); _], [i8::MAX as c_char; _]);
    core::ptr::from_ref(PLAIN).cast_mut().cast()
}
