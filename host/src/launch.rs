//! Describing a launch, and checking it against the kernel before a runtime sees it.

mod arg;
mod typed;

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use wavelibc_wire::stack;
use wavelibc_wire::target::Vendor;

pub use self::arg::Arg;
pub use self::typed::{Argument, Arguments, Element};
use crate::backend::Dispatch;
use crate::code_object::{CONSTRUCTORS, CodeObject, Kernel};
use crate::{BackendKind, Error, Gpu};

const MAX_BLOCK: u32 = 1024;

/// A size in three dimensions. Those that are left out are 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim3(pub [u32; 3]);

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<[u32; 2]> for Dim3 {
    fn from([x, y]: [u32; 2]) -> Self {
        Self([x, y, 1])
    }
}

impl From<[u32; 3]> for Dim3 {
    fn from(sizes: [u32; 3]) -> Self {
        Self(sizes)
    }
}

impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 1, 1] => write!(f, "{x}"),
            [x, y, 1] => write!(f, "{x}x{y}"),
            [x, y, z] => write!(f, "{x}x{y}x{z}"),
        }
    }
}

/// Which kernel to run, on how many threads, with which arguments.
#[derive(Clone, Debug)]
#[must_use]
pub struct Launch<'a> {
    kernel: Option<String>,
    grid: Dim3,
    block: Dim3,
    args: Vec<Arg<'a>>,
    stack: Option<u32>,
    dynamic_lds: u32,
    timeout: Option<Duration>,
    cancel: Option<&'a AtomicBool>,
}

impl Default for Launch<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Launch<'a> {
    /// One thread of the code object's only kernel.
    pub fn new() -> Self {
        Self {
            kernel: None,
            grid: 1.into(),
            block: 1.into(),
            args: Vec::new(),
            stack: None,
            dynamic_lds: 0,
            timeout: None,
            cancel: None,
        }
    }

    /// One thread of the kernel with this name.
    pub fn kernel(name: impl Into<String>) -> Self {
        Self {
            kernel: Some(name.into()),
            ..Self::new()
        }
    }

    /// The number of workgroups.
    pub fn grid(self, workgroups: impl Into<Dim3>) -> Self {
        Self {
            grid: workgroups.into(),
            ..self
        }
    }

    /// The number of threads in a workgroup.
    pub fn block(self, threads: impl Into<Dim3>) -> Self {
        Self {
            block: threads.into(),
            ..self
        }
    }

    /// The next argument. A structure or an array is one. A slice parameter is two: the buffer, then its length as a `usize`.
    pub fn arg(mut self, arg: impl Into<Arg<'a>>) -> Self {
        self.args.push(arg.into());
        self
    }

    /// Stack bytes for each thread of a kernel that recurses, calls through pointers or has a local of
    /// variable size. It never gets less than its default, which on AMD is about 16 KiB more than its
    /// known frames. Other kernels get exactly what they need.
    pub fn stack(self, bytes: u32) -> Self {
        Self {
            stack: Some(bytes),
            ..self
        }
    }

    /// LDS (shared memory) bytes for each workgroup, beyond the kernel's own.
    pub fn dynamic_lds(self, bytes: u32) -> Self {
        Self {
            dynamic_lds: bytes,
            ..self
        }
    }

    /// Fails the launch with [`Failure::Timeout`](crate::Failure::Timeout) if the kernel runs longer.
    pub fn timeout(self, limit: Duration) -> Self {
        Self {
            timeout: Some(limit),
            ..self
        }
    }

    /// Fails the launch with [`Failure::Cancelled`](crate::Failure::Cancelled) once the flag is set, as a signal handler may.
    pub fn cancel(self, flag: &'a AtomicBool) -> Self {
        Self {
            cancel: Some(flag),
            ..self
        }
    }

    /// What to run, in order: the kernel, and around a program's `main` its start and its finish. If the
    /// code object `is_fresh`, its constructors come first.
    pub(crate) fn dispatches<'b>(
        &'b self,
        code: &'b CodeObject,
        gpu: &Gpu,
        is_fresh: bool,
    ) -> Result<Vec<Dispatch<'b>>, Error> {
        let kernel = code.kernel(self.kernel.as_deref())?;
        let alone = |kernel| {
            let launch = Launch {
                stack: self.stack,
                timeout: self.timeout,
                cancel: self.cancel,
                ..Launch::new()
            };
            launch.check(code, kernel, gpu)
        };
        let constructors = code
            .kernel(Some(CONSTRUCTORS))
            .ok()
            .filter(|_| is_fresh && kernel.name != CONSTRUCTORS);
        let (before, after) = code
            .around_main()
            .map(|[start, finish]| (start, finish))
            .unzip();
        (before.or(constructors).map(alone).into_iter())
            .chain([self.check(code, kernel, gpu)])
            .chain(after.map(alone))
            .collect()
    }

    fn check<'b>(
        &self,
        code: &CodeObject,
        kernel: &'b Kernel,
        gpu: &Gpu,
    ) -> Result<Dispatch<'b>, Error>
    where
        'a: 'b,
    {
        let vendor = gpu.info().target.vendor();
        self.check_block(kernel)
            .and_then(|()| self.check_grid(vendor))
            .map_err(Error::Invalid)?;
        self.check_lds(kernel, gpu).map_err(Error::Invalid)?;
        Ok(Dispatch {
            kernel,
            grid: self.grid.0,
            block: self.block.0,
            arguments: arg::pack(&self.args, kernel, gpu)?,
            stack: self.stack_size(code, kernel, gpu).map_err(Error::Invalid)?,
            dynamic_lds: self.dynamic_lds,
            timeout: self.timeout,
            cancel: self.cancel,
            closed_pipe: None,
        })
    }

    fn check_block(&self, kernel: &Kernel) -> Result<(), String> {
        let (block, name) = (self.block, kernel.name.escape_debug());
        let limit = kernel.max_block.min(MAX_BLOCK);
        let threads: u128 = block.0.map(u128::from).iter().product();
        match kernel.required_block.map(Dim3) {
            Some(required) if required != block => Err(format!(
                "kernel {name} was compiled for a block of {required} threads, not {block}"
            )),
            _ if threads == 0 || threads > limit.into() => Err(format!(
                "a block of {block} threads is impossible: kernel {name} takes 1 to {limit}"
            )),
            _ => Ok(()),
        }
    }

    fn check_grid(&self, vendor: Vendor) -> Result<(), String> {
        let limits = match vendor {
            Vendor::Nvidia => [i32::MAX as u32, 65_535, 65_535],
            // A dispatch counts work-items, in 32 bits.
            _ => self.block.0.map(|threads| u32::MAX / threads),
        };
        for ((axis, count), limit) in "xyz".chars().zip(self.grid.0).zip(limits) {
            if !(1..=limit).contains(&count) {
                return Err(format!(
                    "a grid of {} workgroups is impossible: {axis} must be 1 to {limit}",
                    self.grid
                ));
            }
        }
        Ok(())
    }

    fn check_lds(&self, kernel: &Kernel, gpu: &Gpu) -> Result<(), String> {
        let target = gpu.info().target.processor();
        let limit: u64 = match target.vendor() {
            Vendor::Nvidia => 48 << 10,
            _ if target.to_string() == "gfx950" => 160 << 10,
            _ => 64 << 10,
        };
        match u64::from(kernel.lds) + u64::from(self.dynamic_lds) {
            total if total > limit => Err(format!(
                "the launch needs {total} bytes of LDS, and a workgroup on {target} has {limit}"
            )),
            _ => Ok(()),
        }
    }

    fn stack_size(&self, code: &CodeObject, kernel: &Kernel, gpu: &Gpu) -> Result<u32, String> {
        let backend = gpu.info().backend;
        let own_limit = || gpu.device.dynamic_stack_limit();
        let limit = (kernel.dynamic_stack.then(own_limit).flatten())
            .unwrap_or(stack::most_bytes(kernel.wave_size));
        // Code with a reserve notices if it gets less.
        let (least, default) = match kernel.dynamic_stack {
            true if code.has_stack_reserves() => (kernel.scratch.min(limit), 0),
            true => (
                kernel.scratch,
                kernel.scratch.saturating_add(stack::RESERVE),
            ),
            false => (kernel.scratch, 0),
        };
        // CUDA would set that much aside for every thread that the GPU can hold.
        let takes_all = code.is_program() && backend != BackendKind::Cuda;
        let default = if takes_all { limit } else { default };
        match self.stack.unwrap_or(default.min(limit)).max(least) {
            bytes if bytes > limit => Err(format!(
                "a stack of {bytes} bytes is impossible: on the {backend} back end a thread has at most {limit}"
            )),
            bytes if kernel.dynamic_stack || backend == BackendKind::Cuda => {
                Ok(bytes.next_multiple_of(16))
            }
            _ => Ok(kernel.scratch),
        }
    }
}
