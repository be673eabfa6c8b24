//! Reads C strings.

use core::ffi::c_char;

pub use wavelibc_intrinsics::bytes::read;

/// A place in a C string. As an iterator it gives the bytes before the NUL, and stops on that.
#[derive(Clone, Copy)]
pub struct Text(*const u8);

impl Text {
    /// # Safety
    /// For as long as the result is used, the bytes can be read up to a NUL, or as far as it goes.
    pub unsafe fn new(start: *const c_char) -> Self {
        Self(start.cast())
    }

    pub fn place(self) -> *mut c_char {
        self.0.cast_mut().cast()
    }

    /// The byte here, which may be the NUL.
    pub fn peek(self) -> u8 {
        // SAFETY: `new`'s promise, and no step passes a NUL.
        unsafe { read(self.0) }
    }

    /// The first place from here on with the NUL, or with a byte that `skips` refuses.
    pub fn after(mut self, mut skips: impl FnMut(u8) -> bool) -> Self {
        while self.take_if(&mut skips).is_some() {}
        self
    }

    /// Steps over this byte if it is wanted, and is not the NUL.
    pub fn take_if(&mut self, wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        let byte = Some(self.peek()).filter(|&byte| byte != 0 && wanted(byte))?;
        self.0 = self.0.wrapping_add(1);
        Some(byte)
    }

    /// The bytes between an earlier place and this one.
    pub fn since(self, start: Self) -> usize {
        self.0.addr() - start.0.addr()
    }

    pub fn has(mut self, byte: u8) -> bool {
        self.any(|each| each == byte)
    }
}

impl Iterator for Text {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.take_if(|_| true)
    }
}

/// C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
