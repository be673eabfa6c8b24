//! What is chosen when a server attaches.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, Read};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use wavelibc_wire::function::HostFunction;
use wavelibc_wire::ring::{Capacity, MAX_CAPACITY, PIECE};

use super::io::stdin::Input;
use crate::Error;
use crate::output::{Sink, Stdio};

/// One thread cannot read the ring and write the text for many more.
const DEFAULT_FORMAT_THREADS: usize = 8;
const MAX_FORMAT_THREADS: usize = 64;

const MAX_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// When the host reads a kernel's output. One code object works with every kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrintfKind {
    /// `Hostcall` where there is coherent host memory, else `Buffered`, with a report that says so.
    Auto,
    /// While the kernel runs. A wave that finds the buffer full waits, and nothing is lost.
    #[default]
    Hostcall,
    /// After the kernel. Calls that find the buffer full are dropped whole, counted and reported.
    Buffered,
}

impl FromStr for PrintfKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Auto, Self::Hostcall, Self::Buffered]
            .into_iter()
            .find(|kind| kind.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::Invalid(format!(
                    "unknown printf kind {name:?}: use auto, hostcall or buffered"
                ))
            })
    }
}

impl fmt::Display for PrintfKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Hostcall => "hostcall",
            Self::Buffered => "buffered",
        })
    }
}

/// The last of the `log` crate's levels that a kernel prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    /// None.
    Off,
    /// Only `error!`.
    Error,
    /// Also `warn!`.
    Warn,
    /// Also `info!`.
    Info,
    /// Also `debug!`.
    Debug,
    /// All.
    #[default]
    Trace,
}

impl FromStr for LogLevel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [
            Self::Off,
            Self::Error,
            Self::Warn,
            Self::Info,
            Self::Debug,
            Self::Trace,
        ]
        .into_iter()
        .find(|level| format!("{level:?}").eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            Error::Invalid(format!(
                "unknown log level {name:?}: use off, error, warn, info, debug or trace"
            ))
        })
    }
}

/// How a server completes a code object's calls.
///
/// By default it serves while the kernel runs, through 4 MiB, to the process's standard streams,
/// and lets the kernel open no file and see no variable of the environment.
pub struct Options {
    pub(crate) kind: PrintfKind,
    buffer: usize,
    pub(crate) sync: bool,
    format_threads: Option<usize>,
    poll_interval: Duration,
    pub(crate) log_level: LogLevel,
    pub(crate) allowed_dirs: Vec<PathBuf>,
    pub(crate) readable_dirs: Vec<PathBuf>,
    pub(crate) working_dir: Option<PathBuf>,
    pub(crate) grants: Grants,
    pub(crate) stdin: Input,
    pub(crate) on_loss: Option<OnLoss>,
    pub(crate) sink: Box<dyn Sink>,
    pub(crate) functions: Vec<Arc<dyn HostFunction>>,
}

/// Hears of each failure to write, on the serving thread.
pub(crate) type OnLoss = Box<dyn Fn(&io::Error) + Send>;

/// What a code object gets in the GPU's memory, if it uses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grants {
    pub(crate) heap: Option<usize>,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Vec<(OsString, OsString)>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            kind: PrintfKind::default(),
            buffer: 4 << 20,
            sync: false,
            format_threads: None,
            poll_interval: Duration::from_millis(5),
            log_level: LogLevel::default(),
            allowed_dirs: Vec::new(),
            readable_dirs: Vec::new(),
            grants: Grants::default(),
            working_dir: None,
            stdin: Input::OfRust,
            on_loss: None,
            sink: Box::new(Stdio::new()),
            functions: Vec::new(),
        }
    }

    /// Chooses when the output is read.
    #[must_use]
    pub fn kind(mut self, kind: PrintfKind) -> Self {
        self.kind = kind;
        self
    }

    /// Sets the ring's size, from 4 KiB to 1 GiB. It is rounded up to a power of two.
    #[must_use]
    pub fn buffer(mut self, bytes: usize) -> Self {
        self.buffer = bytes;
        self
    }

    /// Makes every print wait until the sink has flushed it. A buffered server cannot do that.
    #[must_use]
    pub fn sync(mut self, sync: bool) -> Self {
        self.sync = sync;
        self
    }

    /// Sets how many threads format a flood of prints, from 1 to 64. The default is one for each core,
    /// up to 8. All but the serving thread end with the flood.
    #[must_use]
    pub fn format_threads(mut self, threads: usize) -> Self {
        self.format_threads = Some(threads);
        self
    }

    /// Sets how long an idle server sleeps between looks at the ring, up to a second. That bounds the
    /// delay of the first call after a silence. The default is 5 ms; at zero it keeps a core busy.
    #[must_use]
    pub fn poll_interval(mut self, interval: Duration) -> Self {
        self.poll_interval = interval;
        self
    }

    /// Has a kernel with wavelibc's `log` feature leave out the messages beyond `level`.
    #[must_use]
    pub fn log_level(mut self, level: LogLevel) -> Self {
        self.log_level = level;
        self
    }

    /// Lets the kernel write, remove and rename files under `dir`, but not read them.
    #[must_use]
    pub fn allow_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.allowed_dirs.push(dir.into());
        self
    }

    /// Lets the kernel read the files under `dir`.
    #[must_use]
    pub fn allow_read(mut self, dir: impl Into<PathBuf>) -> Self {
        self.readable_dirs.push(dir.into());
        self
    }

    /// Has the kernel's relative paths start in `dir`, and not in the process's working folder. It
    /// grants nothing.
    #[must_use]
    pub fn working_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.working_dir = Some(dir.into());
        self
    }

    /// Sets the size of the heap, from 1 KiB to 256 GiB. The default is 64 MiB. Only a code object
    /// that allocates gets one, and keeps it for as long as it is loaded.
    #[must_use]
    pub fn heap(mut self, bytes: usize) -> Self {
        self.grants.heap = Some(bytes);
        self
    }

    /// Adds to the arguments of `main`. The first is the program's name, which is `main` if there are none.
    #[must_use]
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        (self.grants.arguments).extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets a variable for `getenv`.
    #[must_use]
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        let name = name.into();
        self.grants
            .environment
            .retain(|(earlier, _)| *earlier != name);
        self.grants.environment.push((name, value.into()));
        self
    }

    /// Gives the kernel `input` as its standard input, in place of the process's.
    #[must_use]
    pub fn stdin(mut self, input: impl Read + Send + 'static) -> Self {
        self.stdin = Input::Own(Box::new(input));
        self
    }

    /// Shares the process's standard input with C's `stdin`, and not with Rust's. Not part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn stdin_of_c(mut self) -> Self {
        self.stdin = Input::OfC;
        self
    }

    /// Sends the kernel's standard output and standard error, and wavelibc's reports, to `sink`.
    #[must_use]
    pub fn sink(mut self, sink: impl Sink + 'static) -> Self {
        self.sink = Box::new(sink);
        self
    }

    /// Lets kernels call a function that `wavelibc::host_functions!` has declared. Pass what its
    /// `serve` returns.
    ///
    /// It runs on a worker thread, so it may block. It must not call the GPU runtime, which may be
    /// waiting for the kernel that waits for it.
    #[must_use]
    pub fn function(mut self, function: impl HostFunction) -> Self {
        self.functions.push(Arc::new(function));
        self
    }

    pub(crate) fn threads(&self) -> Result<usize, Error> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        match (self.format_threads).unwrap_or_else(|| cores().min(DEFAULT_FORMAT_THREADS)) {
            threads @ 1..=MAX_FORMAT_THREADS => Ok(threads),
            threads => Err(Error::Invalid(format!(
                "formatting on {threads} threads is impossible: it takes from 1 to {MAX_FORMAT_THREADS}"
            ))),
        }
    }

    pub(crate) fn interval(&self) -> Result<Duration, Error> {
        match self.poll_interval {
            interval if interval <= MAX_POLL_INTERVAL => Ok(interval),
            interval => Err(Error::Invalid(format!(
                "a poll interval of {interval:?} is too long: it may be up to {MAX_POLL_INTERVAL:?}"
            ))),
        }
    }

    pub(crate) fn capacity(&self) -> Result<Capacity, Error> {
        match u32::try_from(self.buffer) {
            Ok(bytes @ PIECE..=MAX_CAPACITY) => Ok(Capacity(bytes.next_power_of_two())),
            _ => Err(Error::Invalid(format!(
                "a buffer of {} bytes is impossible: it takes from {PIECE} to {MAX_CAPACITY}",
                self.buffer
            ))),
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("kind", &self.kind)
            .field("buffer", &self.buffer)
            .field("sync", &self.sync)
            .field("format_threads", &self.format_threads)
            .field("poll_interval", &self.poll_interval)
            .field("log_level", &self.log_level)
            .field("allowed_dirs", &self.allowed_dirs)
            .field("readable_dirs", &self.readable_dirs)
            .field("working_dir", &self.working_dir)
            .field("heap", &self.grants.heap)
            .finish_non_exhaustive()
    }
}
