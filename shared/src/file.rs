//! What the operations on descriptors, paths and folders send and answer. The numbers and layouts are
//! those of Linux on x86-64, whatever the host is.

bitflags::bitflags! {
    /// The flags of `open` that a host acts on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Open: u32 {
        /// `O_WRONLY`
        const WRITE_ONLY = 1;
        /// `O_RDWR`
        const READ_WRITE = 2;
        /// `O_CREAT`
        const CREATE = 0o100;
        /// `O_EXCL`
        const EXCLUSIVE = 0o200;
        /// `O_NOCTTY`
        const NO_TERMINAL = 0o400;
        /// `O_TRUNC`
        const TRUNCATE = 0o1000;
        /// `O_APPEND`
        const APPEND = 0o2000;
        /// `O_NONBLOCK`, which means nothing for a regular file.
        const NO_WAIT = 0o4000;
        /// `O_DSYNC`
        const SYNC_DATA = 0o10_000;
        /// `O_LARGEFILE`, which every file has.
        const LARGE = 0o100_000;
        /// `O_DIRECTORY`
        const FOLDER = 0o200_000;
        /// `O_NOFOLLOW`
        const NO_FOLLOW = 0o400_000;
        /// `O_CLOEXEC`
        const CLOSE_ON_EXEC = 0o2_000_000;
        /// What `O_SYNC` adds to `O_DSYNC`.
        const SYNC_ALL = 0o4_000_000;
    }
}

/// What [`Op::Change`](crate::call::Op::Change) does. Its second input is four `i64`.
pub mod change {
    /// Sets the permissions to the first.
    pub const MODE: u32 = 0;
    /// Sets the user and the group to the first two. -1 keeps one.
    pub const OWNER: u32 = 1;
    /// Sets the times of access and of modification, which are two of C's `timespec`.
    pub const TIMES: u32 = 2;
    /// As [`TIMES`], of a link itself.
    pub const LINK_TIMES: u32 = 3;
    /// Sets the size to the first.
    pub const SIZE: u32 = 4;
    /// Waits until the disk has the file.
    pub const SYNC: u32 = 5;
}

/// The numbers that [`Op::Identity`](crate::call::Op::Identity) gives.
pub mod identity {
    /// `getpid`
    pub const PROCESS: u32 = 0;
    /// `getuid`
    pub const USER: u32 = 1;
    /// `geteuid`
    pub const EFFECTIVE_USER: u32 = 2;
    /// `getgid`
    pub const GROUP: u32 = 3;
    /// `getegid`
    pub const EFFECTIVE_GROUP: u32 = 4;
}

/// The most bytes that `getentropy` gives.
pub const MAX_ENTROPY: usize = 256;

/// C's `struct stat`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct Status {
    pub device: u64,
    pub inode: u64,
    pub links: u64,
    pub mode: u32,
    pub user: u32,
    pub group: u32,
    pub padding: u32,
    pub special_device: u64,
    pub size: u64,
    pub block_size: u64,
    pub blocks: u64,
    /// Seconds and nanoseconds of the last access, modification and change of status.
    pub times: [[i64; 2]; 3],
}

/// C's `struct flock`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct Lock {
    pub kind: i16,
    pub whence: i16,
    pub padding: u32,
    pub start: i64,
    pub len: i64,
    pub process: i32,
    pub end_padding: u32,
}

/// The start of C's `struct dirent`. In a folder's list a C string follows it, padded to 8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(C, packed)]
pub struct FolderEntry {
    /// The file's number on its device.
    pub inode: u64,
    /// Where in the list the next entry starts.
    pub next: u64,
    /// The bytes up to there.
    pub len: u16,
    /// C's `d_type`.
    pub kind: u8,
}
