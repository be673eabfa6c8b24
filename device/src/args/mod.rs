//! From the arguments of a macro call to the words of its payload.
//!
//! Everything is inlined into the call, where sizes and offsets are constants, so that arguments
//! go from registers to the ring with no buffer in between.

pub mod c;
mod encoder;
mod fields;
mod format;
pub mod formatting;
mod parts;
mod styles;
mod types;
mod write;

#[cfg(not(gpu))]
mod on_cpu;
#[cfg(gpu)]
mod on_gpu;

pub use encoder::Encoder;
pub use format::{Encode, Format};
#[cfg(not(gpu))]
use on_cpu::Call;
#[cfg(gpu)]
use on_gpu::Call;

/// What the macros expand to.
pub mod exports {
    pub use wavelibc_macros::c_call;
    #[cfg(llvm_rpc)]
    pub use wavelibc_macros::formatted_call as rust_call;
    #[cfg(not(llvm_rpc))]
    pub use wavelibc_macros::rust_call;
    pub use wavelibc_wire::site::{Descriptor, Kind, MARK_LEN};

    pub use super::formatting::{DebugField, Field, no_options, options};
    #[cfg(not(gpu))]
    pub use super::on_cpu::*;
    #[cfg(gpu)]
    pub use super::on_gpu::*;
    pub use super::parts::SHAPE_SIZE;
    pub use super::styles::{OnDevice, argument, count};
    pub use super::write::{WriteStream, choose};
    pub use super::{Encode, Encoder, Nothing, Pair, c, total};
}

/// No arguments.
pub struct Nothing;

/// The arguments in `.0`, then those in `.1`.
pub struct Pair<A, B>(pub A, pub B);

/// The sum of `sizes`, if all are fixed.
pub const fn total(mut sizes: &[Option<u32>]) -> Option<u32> {
    let mut sum = 0;
    while let [first, rest @ ..] = sizes {
        let Some(size) = first else { return None };
        sum += *size;
        sizes = rest;
    }
    Some(sum)
}
