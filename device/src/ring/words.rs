//! Where a payload's words go: nowhere, straight into the ring, or into one piece of it.

use core::marker::PhantomData;

use wavelibc_wire::record::MAX_LANE_WORDS;

use crate::payload::{Payload, Words};
use crate::request::Input;

/// Longer than a lane's words may be, so there is no use in looking further for a NUL.
pub const MAX_SCAN: u32 = 4 * MAX_LANE_WORDS;

/// The words that `len` bytes take, or more than a lane may have.
#[inline(always)]
pub fn words_for(len: usize) -> u32 {
    (len.min(4 * MAX_LANE_WORDS as usize + 1) as u32).div_ceil(4)
}

/// The first word of the `len` bytes at `start`, with zeros after the last byte.
///
/// # Safety
/// `start` has `len` readable bytes, and `len` is not zero.
#[inline(always)]
pub unsafe fn read_word(start: *const u8, len: u32) -> u32 {
    // SAFETY: only bytes below `len` are read.
    unsafe {
        if len >= 4 {
            return start.cast::<u32>().read_unaligned();
        }
        let byte = |at: u32| {
            if at < len {
                u32::from(start.add(at as usize).read()) << (8 * at)
            } else {
                0
            }
        };
        u32::from(start.read()) | byte(1) | byte(2)
    }
}

/// Writes an input that has been measured, if there is one, and returns the place after it.
///
/// # Safety
/// It is readable, and `to` has room for its words.
#[inline(always)]
pub unsafe fn append(to: *mut u32, input: Option<Input>) -> *mut u32 {
    let Some(input @ Input { start, len }) = input else {
        return to;
    };
    // SAFETY: the caller's promise, and only bytes below the length are read.
    unsafe {
        to.write(input.length_word());
        let to = to.add(1);
        let word = |at: u32| start.add(at as usize).cast::<u32>().read_unaligned();
        if len.wrapping_sub(1) < 3 {
            to.write(read_word(start, len));
        }
        if len >= 4 {
            // The last word is read where it ends with the last byte.
            let last = (len - 1) & !3;
            (to.byte_add(last as usize)).write(word(len - 4) >> (8 * (len.wrapping_neg() & 3)));
            let mut at = 0;
            while {
                to.byte_add(at as usize).write(word(at));
                at += 4;
                at < last
            } {}
        }
        to.byte_add(((len + 3) & !3) as usize)
    }
}

/// One lane's words, which can be written a piece at a time.
pub trait Source {
    /// The number of words, if it is the same for all lanes.
    const WORDS: Option<u32>;

    /// The number of words.
    fn count(&self) -> u32;

    /// Writes `count` words from word `first` on. Successive calls ask for successive words.
    ///
    /// # Safety
    /// `to` has room for `count` words.
    unsafe fn write(&mut self, first: u32, count: u32, to: *mut u32);
}

/// A macro's arguments. A stored reference would leave a null check behind on amdgcn, which keeps
/// a large payload in scratch.
pub struct Arguments<'a, P>(*const P, PhantomData<&'a P>);

impl<P> Clone for Arguments<'_, P> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Arguments<'_, P> {}

impl<'a, P> Arguments<'a, P> {
    #[inline(always)]
    pub fn new(payload: &'a P) -> Self {
        Self(payload, PhantomData)
    }

    #[inline(always)]
    fn get(&self) -> &'a P {
        // SAFETY: the pointer was made from a reference with this lifetime.
        unsafe { &*self.0 }
    }
}

impl<P: Payload> Source for Arguments<'_, P> {
    const WORDS: Option<u32> = P::WORDS;

    #[inline(always)]
    fn count(&self) -> u32 {
        if let Some(words) = P::WORDS {
            return words;
        }
        let mut counter = Counter(0);
        self.get().encode(&mut counter);
        counter.0
    }

    #[inline(always)]
    unsafe fn write(&mut self, first: u32, count: u32, to: *mut u32) {
        // SAFETY: the caller has room for `count` words.
        let mut out = unsafe { Window::new(first, count, to) };
        self.get().encode(&mut out);
    }
}

struct Counter(u32);

impl Words for Counter {
    #[inline(always)]
    fn word(&mut self, _word: u32) {
        self.skip(1);
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.skip(words_for(bytes.len()));
    }

    #[inline(always)]
    fn skip(&mut self, words: u32) -> bool {
        self.0 = self.0.saturating_add(words);
        true
    }
}

/// Keeps the words that fall within `count` words at `to`, and drops the others.
///
/// So a payload that changes between the count and the write, as racing threads can make it, still
/// touches nobody else's words. With constant bounds the checks fold away.
pub struct Window {
    to: *mut u32,
    count: u32,
    /// The next word's place in the window; negative before it.
    next: i32,
}

impl Window {
    /// Keeps `count` words from word `first` on.
    ///
    /// # Safety
    /// `to` has room for `count` words.
    #[inline(always)]
    pub unsafe fn new(first: u32, count: u32, to: *mut u32) -> Self {
        Self {
            to,
            count,
            next: first.wrapping_neg() as i32,
        }
    }
}

impl Words for Window {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        if (self.next as u32) < self.count {
            // SAFETY: `new`'s caller has room for `count` words.
            unsafe { self.to.add(self.next as u32 as usize).write(word) };
        }
        self.next = self.next.wrapping_add(1);
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        let after = self.next.wrapping_add(words_for(bytes.len()) as i32);
        for index in self.next.max(0)..after.min(self.count as i32) {
            let done = 4 * (index - self.next) as u32;
            // SAFETY: this word lies both in the window and in `bytes`.
            unsafe {
                let word = read_word(bytes.as_ptr().add(done as usize), bytes.len() as u32 - done);
                self.to.add(index as usize).write(word);
            }
        }
        self.next = after;
    }

    #[inline(always)]
    fn skip(&mut self, words: u32) -> bool {
        let after = self.next.wrapping_add(words as i32);
        let unwanted = after <= 0 || self.next >= self.count as i32;
        if unwanted {
            self.next = after;
        }
        unwanted
    }
}

/// Writes every word, one after another.
pub struct Cursor(*mut u32);

impl Cursor {
    /// # Safety
    /// `to` has room for all the words that will come.
    #[inline(always)]
    pub unsafe fn new(to: *mut u32) -> Self {
        Self(to)
    }
}

impl Words for Cursor {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        // SAFETY: `new`'s caller has room.
        unsafe {
            self.0.write(word);
            self.0 = self.0.add(1);
        }
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        let (mut done, len) = (0, bytes.len() as u32);
        while done < len {
            // SAFETY: the rest of `bytes` is readable, and not empty.
            self.word(unsafe { read_word(bytes.as_ptr().add(done as usize), len - done) });
            done += 4;
        }
    }

    #[inline(always)]
    fn skip(&mut self, _words: u32) -> bool {
        false
    }
}

/// The part of one piece that a lane has yet to fill.
pub struct Room {
    to: *mut u32,
    left: u32,
}

impl Room {
    /// # Safety
    /// `to` has room for `left` words.
    #[inline(always)]
    pub unsafe fn new(to: *mut u32, left: u32) -> Self {
        Self { to, left }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.left == 0
    }

    /// It is not full.
    #[inline(always)]
    pub fn push(&mut self, word: u32) {
        // SAFETY: `new`'s caller has room.
        unsafe {
            self.to.write(word);
            (self.to, self.left) = (self.to.add(1), self.left - 1);
        }
    }

    /// Takes as much from the start of `bytes` as fits, padded to a word.
    ///
    /// # Safety
    /// They are readable.
    #[inline(always)]
    pub unsafe fn fill_from(&mut self, bytes: &mut Input) {
        let mut whole = self.left.min(bytes.len / 4);
        bytes.len -= 4 * whole;
        // SAFETY: the caller's promise, and only bytes below the length are read.
        unsafe {
            if whole > 0 {
                loop {
                    self.push(bytes.start.cast::<u32>().read_unaligned());
                    (bytes.start, whole) = (bytes.start.add(4), whole - 1);
                    if whole == 0 {
                        break;
                    }
                }
            }
            if !self.is_full() & (bytes.len > 0) {
                self.push(read_word(bytes.start, bytes.len & 3));
                bytes.len = 0;
            }
        }
    }
}
