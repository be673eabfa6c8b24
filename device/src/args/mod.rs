//! From the arguments of a macro call to the words of its payload.
//!
//! Everything is inlined into the call, where sizes and offsets are constants, so that arguments
//! go from registers to the ring with no buffer in between.

pub mod c;
mod encoder;
mod fields;
mod format;
pub mod rust;

#[cfg(not(gpu))]
mod on_cpu;
#[cfg(gpu)]
mod on_gpu;

pub use format::Format;

/// What the macros expand to.
pub mod exports {
    pub use wavelibc_macros::c_call;
    #[cfg(not(llvm_rpc))]
    pub use wavelibc_macros::rust_call;
    pub use wavelibc_wire::site::{Descriptor, Kind};

    pub use super::encoder::Encoder;
    #[cfg(not(gpu))]
    pub use super::on_cpu::*;
    #[cfg(gpu)]
    pub use super::on_gpu::*;
    pub use super::{Nothing, Pair, c, rust, total};
    #[cfg(llvm_rpc)]
    pub use crate::__refuse_rust_call as rust_call;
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
