//! What `fopen`'s second argument asks for.

use std::io;

use cap_std::fs::{OpenOptions, OpenOptionsExt};

#[derive(Clone, Copy)]
pub(crate) struct Mode {
    letter: u8,
    pub(crate) is_exclusive: bool,
    pub(crate) reads: bool,
    pub(crate) writes: bool,
}

impl Mode {
    pub(crate) const TEMPORARY: Self = Self {
        letter: b'w',
        is_exclusive: false,
        reads: true,
        writes: true,
    };

    /// As glibc does, it looks at seven letters, and ignores those that it does not know.
    pub(crate) fn parse(text: &[u8]) -> io::Result<Self> {
        let Some((&letter @ (b'r' | b'w' | b'a'), rest)) = text[..text.len().min(7)].split_first()
        else {
            return Err(io::Error::other("the mode must start with r, w or a"));
        };
        Ok(Self {
            letter,
            is_exclusive: letter != b'r' && rest.contains(&b'x'),
            reads: letter == b'r' || rest.contains(&b'+'),
            writes: letter != b'r' || rest.contains(&b'+'),
        })
    }

    pub(crate) fn appends(self) -> bool {
        self.letter == b'a'
    }

    pub(crate) fn options(self) -> OpenOptions {
        let mut options = OpenOptions::new();
        options
            .read(self.reads)
            .write(self.writes)
            .create(self.letter != b'r');
        options
            .truncate(self.letter == b'w')
            .append(self.appends())
            .create_new(self.is_exclusive);
        // Opening a named pipe must not stall the server.
        options.custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
        options
    }

    /// The same, for a file that is known to be regular and needs no sandbox.
    pub(crate) fn plain_options(self) -> std::fs::OpenOptions {
        let mut options = std::fs::OpenOptions::new();
        options.read(self.reads).write(self.writes);
        options.truncate(self.letter == b'w').append(self.appends());
        options.create_new(self.is_exclusive);
        options
    }
}
