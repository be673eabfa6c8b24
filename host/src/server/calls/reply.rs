//! What comes of one lane's request.

use std::io::{self, ErrorKind};

use wavelibc_wire::call::{FAILED, errno};

/// What the lane is told.
#[derive(Default)]
pub(crate) struct Reply {
    pub(crate) value: i64,
    /// An error number, or 0.
    pub(crate) error: u32,
    /// No more than the request had room for.
    pub(crate) output: Vec<u8>,
    /// How much of the output the lane has already.
    pub(crate) fetched: usize,
}

/// A call that is wrong in itself. It is counted, and the sink is told why.
pub(crate) struct Refusal {
    pub(crate) error: u32,
    pub(crate) why: String,
}

/// Work that may take any time, and so is left to a worker.
pub(crate) struct Job {
    pub(crate) run: Box<dyn FnOnce() -> Result<Reply, Refusal> + Send>,
    /// The memory that it holds while it waits.
    pub(crate) bytes: usize,
}

pub(crate) enum Handled {
    Now(Reply),
    Later(Job),
}

impl Reply {
    pub(crate) fn of(value: i64) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }

    pub(crate) fn with(value: i64, output: Vec<u8>) -> Self {
        Self {
            output,
            ..Self::of(value)
        }
    }

    /// Their number, and the bytes too if they fit.
    pub(crate) fn if_it_fits(bytes: Vec<u8>, room: usize) -> Self {
        match bytes.len() {
            len if len <= room => Self::with(len as i64, bytes),
            len => Self::of(len as i64),
        }
    }

    pub(crate) fn failed(error: u32) -> Self {
        Self {
            error,
            ..Self::of(FAILED)
        }
    }

    /// 0, unless a stream has lost text with this error number.
    pub(crate) fn status(loss: Option<u32>) -> Self {
        loss.map_or(Self::of(0), Self::failed)
    }

    pub(crate) fn of_error(error: &io::Error) -> Self {
        Self::failed(errno_of(error))
    }

    pub(crate) fn of_result(result: io::Result<u64>) -> Self {
        result.map_or_else(
            |error| Self::of_error(&error),
            |value| Self::of(value as i64),
        )
    }
}

/// The system's error number, or the nearest to an error of our own.
pub(crate) fn errno_of(error: &io::Error) -> u32 {
    error.raw_os_error().unwrap_or(match error.kind() {
        ErrorKind::NotFound => libc::ENOENT,
        ErrorKind::PermissionDenied => libc::EACCES,
        ErrorKind::IsADirectory => libc::EISDIR,
        ErrorKind::QuotaExceeded => libc::EMFILE,
        ErrorKind::StorageFull => libc::ENOSPC,
        _ => libc::EINVAL,
    }) as u32
}

impl Refusal {
    pub(crate) fn new(error: u32, why: impl ToString) -> Self {
        Self {
            error,
            why: why.to_string(),
        }
    }

    pub(crate) fn invalid(why: impl ToString) -> Self {
        Self::new(errno::EINVAL, why)
    }
}

impl From<wavelibc_format::Error> for Refusal {
    fn from(error: wavelibc_format::Error) -> Self {
        let number = match error {
            wavelibc_format::Error::WideCharacter(_) => errno::EILSEQ,
            wavelibc_format::Error::TooLong => errno::EOVERFLOW,
            _ => errno::EINVAL,
        };
        Self::new(number, error)
    }
}

impl From<Reply> for Handled {
    fn from(reply: Reply) -> Self {
        Self::Now(reply)
    }
}
