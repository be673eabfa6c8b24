// What follows is wavelibc's.

use crate::sys::stdio::{ForStream, LineWriter, ReentrantLock, ReentrantLockGuard};

impl ForStream for RefCell<StderrRaw> {
    const IS_ERROR: bool = true;
}

/// Keeps the text of one `write!` together.
macro whole_formats() {
    fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> io::Result<()> {
        self.write_all(stdio::text_of(arguments).as_bytes())
    }
}
