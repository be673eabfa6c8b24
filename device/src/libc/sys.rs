//! The headers in `sys/`.

headers! { ioctl mman time times wait }

// The header's own name is that of its structure.
#[path = "sys/stat.rs"]
mod stat_h;
pub use self::stat_h::*;
