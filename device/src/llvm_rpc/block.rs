//! Lays out a macro's arguments in memory, where the translation reads them.

use core::mem::MaybeUninit;

use crate::payload::{Payload, Words};

/// Room for the block of `T`: no field more than doubles in size, as an `f32` does.
#[repr(C, align(4))]
struct Room<T>([MaybeUninit<T>; 2]);

/// Writes a block in [`Encoding::Macro`](super::arguments::Encoding::Macro).
struct Block(*mut u32);

impl Words for Block {
    #[inline(always)]
    fn word(&mut self, word: u32) {
        // SAFETY: the only `Block` starts at the `Room` of the fields that it is given.
        unsafe {
            self.0.write(word);
            self.0 = self.0.add(1);
        }
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        let address = bytes.as_ptr().expose_provenance() as u64;
        self.word(address as u32);
        self.word((address >> 32) as u32);
    }

    #[inline(always)]
    fn skip(&mut self, _words: u32) -> bool {
        false
    }
}

/// Calls `then` with the block of `arguments`.
#[inline(always)]
pub fn with_block<T: Payload>(arguments: &T, then: impl FnOnce(*const u8)) {
    let mut room = Room::<T>([const { MaybeUninit::uninit() }; 2]);
    let start = (&raw mut room).cast::<u32>();
    arguments.encode(&mut Block(start));
    then(start.cast());
}
