//! Where a stream's bytes come from. They are looked at before they are taken, so what a kernel does
//! not read stays for whoever comes next.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::unix::fs::FileExt;

pub(crate) trait Source: Send {
    /// Copies some of the next bytes, and waits if there are none yet. It gives 0 at the end.
    fn peek(&mut self, to: &mut [u8]) -> io::Result<usize>;

    /// Takes this many of those.
    fn consume(&mut self, len: usize);

    /// The file behind it, whose position is that of the next byte.
    fn file(&mut self) -> io::Result<&File> {
        Err(io::Error::from_raw_os_error(libc::ESPIPE))
    }
}

impl Source for &File {
    fn peek(&mut self, to: &mut [u8]) -> io::Result<usize> {
        let position = self.stream_position()?;
        self.read_at(to, position)
    }

    fn consume(&mut self, len: usize) {
        // The file has just shown that it reaches there.
        _ = self.seek_relative(len as i64);
    }

    fn file(&mut self) -> io::Result<&File> {
        Ok(self)
    }
}

impl<R: Read + Send> Source for BufReader<R> {
    fn peek(&mut self, to: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(to)
    }

    fn consume(&mut self, len: usize) {
        BufRead::consume(self, len);
    }
}
