//! The standard input of a Rust program, which may have read ahead into std's buffer.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek};

use super::{DESCRIPTOR, is_regular};
use crate::server::io::source::Source;

pub(super) struct Stdin;

impl Source for Stdin {
    fn peek(&mut self, to: &mut [u8]) -> io::Result<usize> {
        match is_regular() {
            true => self.file()?.peek(to),
            false => io::stdin().lock().fill_buf()?.read(to),
        }
    }

    fn consume(&mut self, len: usize) {
        match is_regular() {
            true => (&**DESCRIPTOR).consume(len),
            false => io::stdin().lock().consume(len),
        }
    }

    fn file(&mut self) -> io::Result<&File> {
        if is_regular() {
            let mut stdin = io::stdin().lock();
            let buffered = stdin.fill_buf()?.len();
            (&**DESCRIPTOR).seek_relative(-(buffered as i64))?;
            stdin.consume(buffered);
        }
        Ok(&DESCRIPTOR)
    }
}
