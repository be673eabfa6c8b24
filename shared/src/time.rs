//! The host's clocks, which have Linux's numbers, and the time that it formats.

/// The time since 1970.
pub const REAL: u32 = 0;
/// A time that never goes back.
pub const STEADY: u32 = 1;
/// The time since the server attached, which stands for a program's processor time.
pub const PROGRAM: u32 = 2;

/// What `strftime` sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
pub struct Moment {
    /// The `int`s of C's `struct tm`, in glibc's order.
    pub fields: [i32; 9],
    /// 1 if its zone is called GMT, and 0 for UTC.
    pub is_gmt: u32,
    /// Its seconds east of Greenwich.
    pub offset: i64,
    /// What `mktime` makes of it.
    pub seconds: i64,
}

/// What it sends instead for a zone of any other name.
#[repr(C)]
pub struct ZonedMoment {
    /// The date.
    pub moment: Moment,
    /// A C string, unless the name is too long.
    pub zone: [u8; 64],
}
