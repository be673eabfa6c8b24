//! `IsTerminal`.

use crate::io::{Stderr, StderrLock, Stdin, StdinLock, Stdout, StdoutLock};

pub trait HasDescriptor {
    const DESCRIPTOR: i32;
}

macro_rules! descriptors {
    ($($stream:ty = $number:literal),*) => {$(
        impl HasDescriptor for $stream {
            const DESCRIPTOR: i32 = $number;
        }
    )*};
}

descriptors!(Stdin = 0, StdinLock<'_> = 0, Stdout = 1, StdoutLock<'_> = 1);
// The grants open no terminal.
descriptors!(Stderr = 2, StderrLock<'_> = 2, crate::fs::File = -1);

pub fn is_terminal<T: HasDescriptor>(_: &T) -> bool {
    T::DESCRIPTOR >= 0 && crate::sys::c::isatty(T::DESCRIPTOR) == 1
}
