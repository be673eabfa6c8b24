//! Hands a `printf!` call to LLVM's server, which needs the format itself.

use core::mem::MaybeUninit;

use super::encoder::Encoder;
use super::fields::Fields;
use crate::Stream;
use crate::payload::Words;
use crate::transport::{self, Encoding};

/// The id of a shape. Nothing that uses one compiles with this transport.
pub type Site = u64;

/// Room for the block of `T`: no field more than doubles in size, as an `f32` does.
#[repr(C, align(4))]
struct Room<T>([MaybeUninit<T>; 2]);

/// Writes a block in [`Encoding::Macro`].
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

/// Completes `printf!` and `fprintf!`.
#[inline(always)]
#[allow(
    clippy::not_unsafe_ptr_arg_deref,
    reason = "the device only passes a stream on"
)]
pub fn print_c<T: Fields>(format: &[u8], stream: Stream, fields: T) {
    let mut room = Room::<T>([const { MaybeUninit::uninit() }; 2]);
    let start = (&raw mut room).cast::<u32>();
    fields.encode(true, &mut Encoder::new(&mut Block(start)));
    // SAFETY: the macro has checked the fields against the format, and their strings are borrowed.
    let print = || unsafe { transport::print(stream, format, start.cast(), Encoding::Macro) };
    transport::using(stream, || print().into());
}
