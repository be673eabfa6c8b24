//! The stack of a kernel for an AMD GPU that recurses, calls through a pointer or has a local of
//! variable size.

/// A table that only the builder and the code read. A code object that has it checks its stack, and
/// its kernels' sizes include the [`RESERVE`].
pub const NEEDS_SYMBOL: &str = "__wavelibc_stack_needs";

/// The function that reports an overflow, and ends the kernel.
pub const OVERFLOW_SYMBOL: &str = "__wavelibc_stack_overflow";

/// The bytes that each thread gets beyond its known frames, as from LLVM's own loader.
pub const RESERVE: u32 = 16 << 10;

/// The most bytes that a thread can have: ROCr's limit for a wave, shared among its lanes.
pub const fn most_bytes(wave_size: u32) -> u32 {
    ((8 << 20) - (1 << 10)) / wave_size
}
