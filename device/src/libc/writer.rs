//! Writes short texts without the host.

use core::slice::IterMut;

/// Fills a buffer, and drops what does not fit.
pub struct Writer<'a>(IterMut<'a, u8>);

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self(buffer.iter_mut())
    }

    /// The bytes that still fit.
    #[cfg(gpu)]
    pub fn room(&self) -> usize {
        self.0.len()
    }

    pub fn byte(&mut self, byte: u8) {
        if let Some(place) = self.0.next() {
            *place = byte;
        }
    }

    pub fn text(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.byte(byte));
    }

    /// As `%*.*d` does.
    pub fn number(&mut self, number: i32, least_digits: u32, width: u32) {
        let size = number.unsigned_abs();
        let digits = (size.checked_ilog10().unwrap_or(0) + 1).max(least_digits);
        (digits + u32::from(number < 0)..width).for_each(|_| self.byte(b' '));
        if number < 0 {
            self.byte(b'-');
        }
        for place in (0..digits).rev() {
            let shifted = (0..place).fold(size, |rest, _| rest / 10);
            self.byte(b'0' + (shifted % 10) as u8);
        }
    }
}
