//! The types that implement [`Format`](super::Format).

#[cfg(feature = "alloc")]
mod alloc;
mod containers;
#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "num-complex")]
mod num_complex;
mod primitives;
mod values;

pub(super) use primitives::Pointee;
