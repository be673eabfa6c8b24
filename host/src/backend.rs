//! What a back end provides: memory, loading and launching. None of them knows a format or a record.

pub(crate) mod cuda;
#[cfg(feature = "emulator")]
pub(crate) mod emulator;
pub(crate) mod hip;
pub(crate) mod hsa;
mod kernarg;
mod library;
pub(crate) mod module_api;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::code_object::{CodeObject, Kernel};
use crate::module::closed_pipe::ClosedPipe;
use crate::{DeviceInfo, EmulatorStats, Error, Failure};

/// One GPU. Every method may be called from any thread while kernels run.
pub(crate) trait Device: Send + Sync {
    fn info(&self) -> &DeviceInfo;

    /// Uninitialised memory on the GPU. `len` is not zero.
    fn allocate(&self, len: usize) -> Result<Memory, Error>;

    /// Uninitialised, page-aligned host memory that the GPU can reach, or `None` if there is none
    /// of that kind. `len` is not zero.
    fn allocate_host(&self, len: usize, coherent: bool) -> Result<Option<Memory>, Error>;

    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error>;

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error>;

    /// Fills the start of a new allocation with zeros.
    fn clear(&self, address: u64, len: usize) -> Result<(), Error> {
        const PIECE: usize = 4 << 20;
        let zeros = vec![0; len.min(PIECE)];
        ((0..len).step_by(PIECE))
            .try_for_each(|at| self.write(address + at as u64, &zeros[..PIECE.min(len - at)]))
    }

    fn load(&self, code: &CodeObject) -> Result<Box<dyn Image>, Error>;

    /// The most bytes that a thread gets for a dynamic stack, if the runtime has a limit of its own.
    fn dynamic_stack_limit(&self) -> Option<u32> {
        None
    }
}

/// A loaded code object. Dropping it unloads it.
pub(crate) trait Image: Send + Sync {
    /// The address and size of a global.
    fn global(&self, name: &str) -> Result<Option<(u64, usize)>, Error>;

    /// Runs a kernel to its end, or to the time-out. `Err` means that it never started.
    fn run(&self, dispatch: &Dispatch) -> Result<Run, Error>;
}

/// An allocation. Dropping it frees it.
pub(crate) struct Memory {
    pub address: u64,
    /// Null for memory on the GPU.
    pub host: *mut u8,
    free: Option<Box<dyn FnOnce() + Send + Sync>>,
}

// SAFETY: the pointer is only handed out; each user answers for its own accesses.
unsafe impl Send for Memory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memory {}

impl Memory {
    fn new(address: u64, host: *mut u8, free: impl FnOnce() + Send + Sync + 'static) -> Self {
        Self {
            address,
            host,
            free: Some(Box::new(free)),
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(free) = self.free.take() {
            free();
        }
    }
}

/// A launch that has been checked against its kernel.
pub(crate) struct Dispatch<'a> {
    pub kernel: &'a Kernel,
    /// In workgroups.
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The explicit arguments, each at its offset.
    pub arguments: Vec<u8>,
    /// Scratch bytes for each lane, in all.
    pub stack: u32,
    pub dynamic_lds: u32,
    pub timeout: Option<Duration>,
    pub cancel: Option<&'a AtomicBool>,
    pub closed_pipe: Option<&'a ClosedPipe>,
}

impl Dispatch<'_> {
    /// The reason to stop waiting for the kernel, if there is one by now.
    pub fn interruption(&self, start: Instant) -> Option<Failure> {
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Some(Failure::Cancelled);
        }
        let timeout = self.timeout.filter(|&limit| start.elapsed() >= limit);
        (timeout.map(Failure::Timeout)).or_else(|| self.closed_pipe?.failure())
    }

    fn work_items(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.grid[axis] * self.block[axis])
    }

    fn dimensions(&self) -> u16 {
        self.work_items()
            .iter()
            .rposition(|&count| count > 1)
            .unwrap_or(0) as u16
            + 1
    }
}

/// How a kernel that started has ended.
pub(crate) struct Run {
    pub failure: Option<Failure>,
    /// The wait was given up and the runtime cannot kill a kernel.
    pub still_running: bool,
    pub elapsed: Duration,
    pub emulator: Option<EmulatorStats>,
    /// Where the waves of an interrupted kernel were, if the back end can tell.
    pub waves: Option<String>,
}

impl Run {
    pub fn ended(start: Instant, failure: Option<Failure>) -> Self {
        Self {
            failure,
            still_running: false,
            elapsed: start.elapsed(),
            emulator: None,
            waves: None,
        }
    }
}

/// Why a back end has no GPU to offer. Unlike an [`Error`], it can be kept and given out again.
#[derive(Clone)]
enum Unavailable {
    NoRuntime(String),
    NoGpu(String),
    Unusable(String),
}

impl From<Unavailable> for Error {
    fn from(reason: Unavailable) -> Self {
        match reason {
            Unavailable::NoRuntime(text) => Self::NoRuntime(text),
            Unavailable::NoGpu(text) => Self::NoGpu(text),
            Unavailable::Unusable(text) => Self::UnusableGpu(text),
        }
    }
}

impl From<Error> for Unavailable {
    fn from(error: Error) -> Self {
        Self::Unusable(error.to_string())
    }
}

/// Opens each GPU with its index among the usable ones. One that wavelibc does not know, such as an
/// integrated one, is left out, and is an error only if there is no other.
fn usable<H, T>(
    handles: impl IntoIterator<Item = H>,
    open: impl Fn(usize, H) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let (mut opened, mut first_error) = (Vec::new(), None);
    for handle in handles {
        match open(opened.len(), handle) {
            Ok(gpu) => opened.push(gpu),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error
        .filter(|_| opened.is_empty())
        .map_or(Ok(opened), Err)
}

/// The text before the first NUL.
fn text_in(bytes: &[u8]) -> String {
    let end = bytes
        .iter()
        .position(|&byte| byte == 0)
        .unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).trim().to_owned()
}

fn c_name(name: &str) -> Result<std::ffi::CString, Error> {
    std::ffi::CString::new(name)
        .map_err(|_| Error::Invalid(format!("the name {name:?} contains a NUL")))
}

/// Names the likely cause when ROCm turns down a code object that our own checks let through.
fn refusal(code: &CodeObject, device: &DeviceInfo, runtime: &str, complaint: &str) -> Error {
    let hint = if code.target().is_generic() {
        format!(
            "; it may predate generic targets, so build it for {}",
            device.target.processor()
        )
    } else if code.version() >= Some(6) {
        "; it may predate code object version 6, so build it with version 5".into()
    } else {
        String::new()
    };
    Error::CodeObject(format!(
        "{runtime} refuses the code object ({complaint}){hint}"
    ))
}
