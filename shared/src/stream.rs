//! Stream handles, which are 24 bits wide.

/// Not a stream: what a null or an impossible pointer becomes.
pub const INVALID: u32 = 0;
/// Standard input.
pub const STDIN: u32 = 0x10_0000;
/// Standard output.
pub const STDOUT: u32 = 0x10_0001;
/// Standard error.
pub const STDERR: u32 = 0x10_0002;
/// The handles of opened files. None is given out twice.
pub const FILES: core::ops::Range<u32> = 0x10_0003..FAILURE;
/// Not a stream: the text is the report of a failed assertion, and the wave traps next.
pub const FAILURE: u32 = 0xff_ffff;
