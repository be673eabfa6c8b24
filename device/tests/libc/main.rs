//! The C functions that need no host, built for the CPU and called beside glibc's.

use std::ffi::{CStr, CString, c_int};
use std::fmt::Debug;
use std::{mem, ptr};

use fastrand::Rng;
use wavelibc::libc::{errno, set_errno};

/// Our function and glibc's of the same name, as pointers of one type.
macro_rules! both {
    ($name:ident($($parameter:ty),*)) => {{
        let ours: unsafe extern "C" fn($($parameter),*) -> _ = wavelibc::libc::$name;
        crate::Both::new(stringify!($name), ours)
    }};
}

mod math;
mod numbers;
mod strings;
mod time;

const ROUNDS: usize = 5_000;

struct Both<F> {
    name: &'static str,
    ours: F,
    glibcs: F,
}

impl<F: Copy> Both<F> {
    fn new(name: &'static str, ours: F) -> Self {
        let symbol = CString::new(name).unwrap();
        // SAFETY: the names are C strings, and `both!` passes a function pointer of C's signature.
        unsafe {
            let library = libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_NOW);
            let found = libc::dlsym(library, symbol.as_ptr());
            assert!(!found.is_null(), "glibc has no {name}");
            let glibcs = mem::transmute_copy(&found);
            Self { name, ours, glibcs }
        }
    }

    /// Makes the same call of each, and compares what `call` observes, and `errno`.
    #[track_caller]
    fn agree<T: PartialEq + Debug>(&self, input: impl Debug, mut call: impl FnMut(F) -> T) {
        let [ours, glibcs] = [self.ours, self.glibcs].map(|function| {
            set_errno(0);
            (call(function), errno())
        });
        assert_eq!(ours, glibcs, "{} of {input:?}", self.name);
    }
}

/// Puts this thread in the locale that kernels have.
fn use_utf8() {
    // SAFETY: the name is a C string, and the locale is never freed.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, c"C.UTF-8".as_ptr(), ptr::null_mut());
        assert!(!locale.is_null());
        libc::uselocale(locale);
    }
}

/// Few different bytes, so that strings often begin alike and contain each other.
fn text(random: &mut Rng, alphabet: &[u8], longest: usize) -> CString {
    let bytes = (0..random.usize(..=longest)).map(|_| alphabet[random.usize(..alphabet.len())]);
    CString::new(bytes.collect::<Vec<_>>()).unwrap()
}

/// Each power of two and its neighbours, with both signs.
fn boundaries() -> impl Iterator<Item = i64> {
    let near = (0..64).flat_map(|bit| (-2..=2).map(move |step| (1_i64 << bit).wrapping_add(step)));
    near.flat_map(|number| [number, number.wrapping_neg()])
}

fn boundary_ints() -> impl Iterator<Item = c_int> {
    boundaries().map(|number| number as c_int)
}

/// # Safety
/// `text` is null or a C string.
unsafe fn copied(text: *const std::ffi::c_char) -> Option<CString> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_owned())
}
