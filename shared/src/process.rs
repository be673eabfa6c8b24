//! What a host gives a program, and how it runs one that has C's `main`.

/// The [`Process`]'s symbol. Only a code object that uses it has it.
pub const SYMBOL: &str = "__wavelibc_process";

/// The kernel that calls `main` in every thread.
pub const MAIN_KERNEL: &str = "main";
/// The kernel that runs a program's constructors. One thread runs it before the first `main`.
pub const START_KERNEL: &str = "__wavelibc_start";
/// The kernel that runs its exit handlers. One thread runs it once all have returned from `main`.
pub const FINISH_KERNEL: &str = "__wavelibc_finish";

/// The host writes it before a kernel runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct Process {
    /// The address of C's `argv`, or 0.
    pub arguments: u64,
    /// The address of a list like it, of `NAME=VALUE`, or 0.
    pub environment: u64,
    /// C's `argc`.
    pub argument_count: i32,
    /// The first result of `main` that was not 0. Threads write it atomically.
    pub status: i32,
    /// Names the thread that is running exit handlers, or is 0. Threads write it atomically.
    pub exiting: u64,
}

/// A byte in a program that runs on Rust's `std`, whose status after a panic is 101.
pub const STD_SYMBOL: &str = "__wavelibc_std";

/// The operand of `s_sleep` in the library's own waits, by which the builder tells them from spin locks.
pub const OWN_WAIT: u32 = 125;
