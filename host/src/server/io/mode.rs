//! How a file is opened: what `fopen`'s second argument or `open`'s flags ask for.

use std::io;

use rustix::fs::OFlags;
use wavelibc_wire::file::Open;

#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub(crate) flags: Open,
    /// Those of a new file, before the process's mask.
    pub(crate) permissions: u32,
}

impl Mode {
    pub(crate) const fn of(flags: Open) -> Self {
        let permissions = 0o666;
        Self { flags, permissions }
    }

    /// As glibc does, it looks at seven letters, and ignores those that it does not know.
    pub(crate) fn parse(text: &[u8]) -> io::Result<Self> {
        let mut flags = match text.first() {
            Some(b'r') => Open::empty(),
            Some(b'w') => Open::WRITE_ONLY | Open::CREATE | Open::TRUNCATE,
            Some(b'a') => Open::WRITE_ONLY | Open::CREATE | Open::APPEND,
            _ => return Err(io::Error::other("the mode must start with r, w or a")),
        };
        for letter in text.iter().take(7) {
            match letter {
                b'+' => flags = (flags - Open::WRITE_ONLY) | Open::READ_WRITE,
                b'x' if flags.contains(Open::CREATE) => flags |= Open::EXCLUSIVE,
                b'e' => flags |= Open::CLOSE_ON_EXEC,
                _ => {}
            }
        }
        Ok(Self::of(flags))
    }

    pub(crate) fn from_flags(bits: u32, permissions: u32) -> io::Result<Self> {
        Open::from_bits(bits)
            .filter(|flags| !flags.contains(Open::WRITE_ONLY | Open::READ_WRITE))
            .map(|flags| Self { flags, permissions })
            .ok_or_else(|| io::Error::other(format!("the flags {bits:#o} are not supported")))
    }

    pub(crate) fn reads(self) -> bool {
        !self.flags.contains(Open::WRITE_ONLY)
    }

    pub(crate) fn writes(self) -> bool {
        self.flags.intersects(Open::WRITE_ONLY | Open::READ_WRITE)
    }

    /// Whether opening it, or using it, can change anything.
    pub(crate) fn changes(self) -> bool {
        self.writes() || self.flags.intersects(Open::CREATE | Open::TRUNCATE)
    }

    pub(crate) fn appends(self) -> bool {
        self.flags.contains(Open::APPEND)
    }

    /// Whether a link at the path's end is followed.
    pub(crate) fn follows(self) -> bool {
        let is_new = self.flags.contains(Open::CREATE | Open::EXCLUSIVE);
        !is_new && !self.flags.contains(Open::NO_FOLLOW)
    }

    /// The host's own flags. Opening a named pipe must not stall the server.
    pub(crate) fn system_flags(self) -> OFlags {
        let pairs = [
            (Open::WRITE_ONLY, OFlags::WRONLY),
            (Open::READ_WRITE, OFlags::RDWR),
            (Open::CREATE, OFlags::CREATE),
            (Open::EXCLUSIVE, OFlags::EXCL),
            (Open::TRUNCATE, OFlags::TRUNC),
            (Open::APPEND, OFlags::APPEND),
            (Open::SYNC_DATA, OFlags::DSYNC),
            (Open::SYNC_ALL, OFlags::SYNC),
            (Open::FOLDER, OFlags::DIRECTORY),
        ];
        let given = pairs
            .into_iter()
            .filter(|&(ours, _)| self.flags.contains(ours));
        let always = OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        given.fold(always, |all, (_, flag)| all | flag)
    }
}
