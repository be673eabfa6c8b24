//! The standard streams. Each write is one call of the libc, so it stays whole and in order with C's.

use crate::borrow::Cow;
use crate::cell::{Cell, RefCell};
use crate::io::{self, Write};
use crate::ops::Deref;
use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sys::c::{self, checked};
use crate::{fmt, sys};

pub const STDIN_BUF_SIZE: usize = sys::io::DEFAULT_BUF_SIZE;

pub struct Stdin;
pub struct Output<const IS_ERROR: bool>;
pub type Stdout = Output<false>;
pub type Stderr = Output<true>;

impl Stdin {
    pub const fn new() -> Self {
        Self
    }
}

impl io::Read for Stdin {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        // SAFETY: it has that room.
        checked(unsafe { c::read(0, to.as_mut_ptr(), to.len()) })
    }
}

impl<const IS_ERROR: bool> Output<IS_ERROR> {
    pub const fn new() -> Self {
        Self
    }

    fn stream() -> c::Stream {
        if IS_ERROR { c::stderr } else { c::stdout }
    }

    /// It does not wait for the host. A failure shows in `flush`, and fails the launch.
    #[cold]
    #[optimize(size)]
    fn send(bytes: &[u8]) {
        // SAFETY: the bytes are readable, and the stream is open.
        unsafe { c::fwrite(bytes.as_ptr(), 1, bytes.len(), Self::stream()) };
    }

    /// For `print!` and its kin, which wait only in a program that takes the lock elsewhere.
    #[cold]
    #[optimize(size)]
    pub fn print(arguments: fmt::Arguments<'_>) {
        let text = text_of(arguments);
        let lock = c::__wavelibc_is_used_console_lock().then_some(&LOCKS[IS_ERROR as usize]);
        lock.inspect(|lock| lock.take());
        Self::send(text.as_bytes());
        lock.inspect(|lock| lock.give_back());
    }
}

impl<const IS_ERROR: bool> Write for Output<IS_ERROR> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::send(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        // SAFETY: the stream is open.
        checked(unsafe { c::fflush(Self::stream()) }).map(drop)
    }
}

/// rustc compiles it here, and not again in each crate.
#[inline(never)]
pub fn text_of(arguments: fmt::Arguments<'_>) -> Cow<'static, str> {
    arguments.as_str().map(Cow::from).unwrap_or_else(|| {
        let mut text = String::new();
        let is_whole = fmt::write(&mut text, arguments).is_ok();
        assert!(is_whole, "a formatting trait has returned an error");
        text.into()
    })
}

pub fn write_line_to_stderr(text: &str) {
    Stderr::send(&[text.as_bytes(), b"\n"].concat());
}

pub fn is_ebadf(error: &io::Error) -> bool {
    error.raw_os_error() == Some(9)
}

pub fn panic_output() -> Option<impl Write> {
    Some(Stderr::new())
}

/// Takes the place of `std`'s buffer of lines, and holds nothing back.
pub struct LineWriter<W>(W);

impl<W> LineWriter<W> {
    pub fn new(inner: W) -> Self {
        Self(inner)
    }

    pub fn with_capacity(_: usize, inner: W) -> Self {
        Self(inner)
    }
}

impl<W: Write> Write for LineWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Its holder may take it again. Each take and each release is one atomic, so that the builder can pair them.
struct Lock {
    holder: AtomicU64,
    depth: Cell<u32>,
}

// SAFETY: only the holder uses `depth`.
unsafe impl Sync for Lock {}

static LOCKS: [Lock; 2] = [const {
    Lock {
        holder: AtomicU64::new(0),
        depth: Cell::new(0),
    }
}; 2];

impl Lock {
    #[inline]
    fn take(&self) {
        let me = c::pthread_self();
        // Pairs with the release in `give_back`.
        while let Err(holder) = self.holder.compare_exchange(0, me, Acquire, Relaxed)
            && holder != me
        {
            sys::sync::wait_for(holder);
        }
        self.depth.set(self.depth.get() + 1);
    }

    #[inline]
    fn give_back(&self) {
        self.depth.set(self.depth.get() - 1);
        let holder = if self.depth.get() == 0 {
            0
        } else {
            c::pthread_self()
        };
        self.holder.store(holder, Release);
    }
}

/// Says which stream a value is for.
pub trait ForStream {
    const IS_ERROR: bool;
}

impl<W> ForStream for RefCell<LineWriter<W>> {
    const IS_ERROR: bool = false;
}

/// Takes the place of `std`'s lock around a stream.
pub struct ReentrantLock<T>(T);
pub struct ReentrantLockGuard<'a, T: ForStream>(&'a T);

// SAFETY: the value is reached only under its stream's lock.
unsafe impl<T: Send> Sync for ReentrantLock<T> {}
impl<T: ForStream> !Send for ReentrantLockGuard<'_, T> {}

impl<T: ForStream> ReentrantLock<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    #[inline]
    pub fn lock(&self) -> ReentrantLockGuard<'_, T> {
        c::__wavelibc_uses_console_lock();
        LOCKS[T::IS_ERROR as usize].take();
        ReentrantLockGuard(&self.0)
    }

    /// Only `std`'s flush at exit calls it, and nothing is buffered.
    pub fn try_lock(&self) -> Option<ReentrantLockGuard<'_, T>> {
        None
    }
}

impl<T: ForStream> Deref for ReentrantLockGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T: ForStream> Drop for ReentrantLockGuard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        LOCKS[T::IS_ERROR as usize].give_back();
    }
}
