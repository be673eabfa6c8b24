//! A message with the exit status that goes with it.

use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error {
    pub message: String,
    pub status: u8,
    /// Whether the kernel chose the status.
    pub is_exit: bool,
}

impl Error {
    /// The call or a file is wrong.
    pub fn wrong(message: impl Into<String>) -> Error {
        Error {
            message: message.into(),
            status: 2,
            is_exit: false,
        }
    }

    /// The kernel or its output failed.
    pub fn failed(message: impl Into<String>) -> Error {
        Error {
            message: message.into(),
            status: 1,
            is_exit: false,
        }
    }

    /// A process's status is the low byte of what it passes to `exit`, and so is a kernel's.
    pub fn exited(message: String, status: i32) -> Error {
        Error {
            message,
            status: status as u8,
            is_exit: true,
        }
    }

    /// A status that speaks for itself has no message.
    pub fn show(&self) {
        if !self.message.is_empty() {
            crate::note(&self.message);
        }
    }

    /// Adds the flag that mends it. The libraries' messages know nothing of the command.
    pub fn with_flag(mut self, flag: &str) -> Error {
        self.message += &format!(" (use {flag})");
        self
    }

    /// For `map_err`: a result cannot be written.
    pub fn unsaved<Cause: Display>(path: &Path) -> impl FnOnce(Cause) -> Error {
        move |cause| Error::failed(format!("cannot write {}: {cause}", path.display()))
    }

    /// For `map_err`: a file that the call names cannot be used.
    pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::wrong(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl From<wavelibc_host::Error> for Error {
    fn from(error: wavelibc_host::Error) -> Error {
        Error {
            is_exit: matches!(error.failure(), Some(wavelibc_host::Failure::Exit(_))),
            ..Error::exited(error.to_string(), error.exit_status())
        }
    }
}

impl From<wavelibc_build::Error> for Error {
    fn from(error: wavelibc_build::Error) -> Error {
        Error::wrong(error.to_string())
    }
}

/// Refuses a path that cannot become a file, before the work whose result would go there.
pub fn check_writable(path: &Path) -> Result {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let fault = match folder {
        _ if path.is_dir() => "it is a folder".to_owned(),
        _ if path.as_os_str().is_empty() => "the name is empty".to_owned(),
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ => return Ok(()),
    };
    Err(Error::wrong(format!(
        "cannot write {}: {fault}",
        path.display()
    )))
}
