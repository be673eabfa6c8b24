//! A HIP or CUDA module, and launches from it.

use std::time::{Duration, Instant};
use std::{ptr, thread};

use super::{CUDA_ERROR_NOT_FOUND, CUDA_ERROR_NOT_READY, CUDA_SUCCESS, Calls, Context, Handle};
use crate::backend::hsa::{self, fault};
use crate::backend::{Dispatch, Image, Run, c_name};
use crate::code_object::CodeObject;
use crate::{Error, Failure};

const LONGEST_PAUSE: Duration = Duration::from_millis(2);

pub(crate) struct Module {
    context: &'static Context,
    handle: Handle,
    /// HIP borrows the bytes. `None` when the application owns the module.
    code: Option<CodeObject>,
}

impl Module {
    pub(super) fn owned(context: &'static Context, handle: Handle, code: CodeObject) -> Self {
        Self {
            context,
            handle,
            code: Some(code),
        }
    }

    /// # Safety
    /// `handle` is a module on this GPU, and stays loaded as long as it is used through this.
    pub unsafe fn borrowed(context: &'static Context, handle: usize) -> Self {
        Self {
            context,
            handle,
            code: None,
        }
    }

    fn enqueue(&self, calls: &Calls, dispatch: &Dispatch, stream: Handle) -> Result<(), Error> {
        let (vendor, kernel) = (self.context.vendor, dispatch.kernel);
        let name = c_name(&kernel.name)?;
        let arguments = kernel
            .args
            .iter()
            .map(|parameter| dispatch.arguments[parameter.offset as usize..].as_ptr());
        let arguments: Vec<*const u8> = arguments.collect();
        let ([gx, gy, gz], [bx, by, bz]) = (dispatch.grid, dispatch.block);
        let mut function = 0;
        // SAFETY: the module is loaded, and each pointer leads to an argument of its parameter's size.
        unsafe {
            vendor.check(
                "find the kernel",
                (calls.get_function)(&mut function, self.handle, name.as_ptr()),
            )?;
            if dispatch.stack > kernel.scratch {
                vendor.raise_stack(dispatch.stack as usize)?;
            }
            let lds = dispatch.dynamic_lds;
            let status = (calls.launch)(
                function,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                lds,
                stream,
                arguments.as_ptr(),
                ptr::null(),
            );
            let hint = vendor.hint(status, kernel);
            (vendor.check("launch the kernel", status))
                .map_err(|error| Error::Runtime(format!("{error}{hint}")))
        }
    }

    /// HIP 7 hears of a page fault just before our handler does, which gets the address.
    fn failure(&self, status: u32) -> Failure {
        match self.context.vendor.failure(status) {
            Failure::Fault(text) if self.context.vendor.runs_on_rocr() => {
                Failure::Fault(fault::awaited().map_or(text, String::from))
            }
            failure => failure,
        }
    }

    /// Polls, because the runtimes' own waits have no time-out.
    fn wait(&self, calls: &Calls, dispatch: &Dispatch, stream: Handle) -> Run {
        let start = Instant::now();
        loop {
            // SAFETY: the stream is ours.
            match unsafe { (calls.query_stream)(stream) } {
                CUDA_ERROR_NOT_READY => {}
                CUDA_SUCCESS => {
                    let run = Run::ended(start, None);
                    // SAFETY: the stream is ours, and idle. The runtime's own printf flushes here.
                    let status = unsafe { (calls.wait_for_stream)(stream) };
                    let failure = (status != CUDA_SUCCESS).then(|| self.failure(status));
                    return Run { failure, ..run };
                }
                status => return Run::ended(start, Some(self.failure(status))),
            }
            if let Some(fault) = fault::recorded().filter(|_| self.context.vendor.runs_on_rocr()) {
                return Run::ended(start, Some(Failure::Fault(fault.into())));
            }
            if let interruption @ Some(_) = dispatch.interruption(start) {
                return Run {
                    still_running: true,
                    ..Run::ended(start, interruption)
                };
            }
            // A pause in proportion keeps the error in the kernel's time to a few percent.
            match start.elapsed() / 32 {
                pause if pause < Duration::from_micros(50) => thread::yield_now(),
                pause => thread::sleep(pause.min(LONGEST_PAUSE)),
            }
        }
    }
}

impl Image for Module {
    fn global(&self, name: &str) -> Result<Option<(u64, usize)>, Error> {
        let (name, mut address, mut size) = (c_name(name)?, 0, 0);
        self.context.current(|calls| {
            // SAFETY: the module is loaded, and the name is a C string.
            let status =
                unsafe { (calls.get_global)(&mut address, &mut size, self.handle, name.as_ptr()) };
            match status {
                CUDA_ERROR_NOT_FOUND => Ok(None),
                status => self
                    .context
                    .vendor
                    .check("find a global", status)
                    .map(|()| Some((address, size))),
            }
        })
    }

    fn run(&self, dispatch: &Dispatch) -> Result<Run, Error> {
        let _watch = self.context.vendor.runs_on_rocr().then(fault::Watch::start);
        let stream = self.context.take_stream()?;
        let in_flight = self.context.releases.start_launch();
        let run = self.context.current(|calls| {
            self.enqueue(calls, dispatch, stream)?;
            Ok(self.wait(calls, dispatch, stream))
        });
        match &run {
            Ok(run) if run.still_running => {
                self.context.stuck.lock().push((stream, in_flight));
            }
            _ => self.context.return_stream(stream),
        }
        if self.context.vendor.runs_on_rocr()
            && run
                .as_ref()
                .is_ok_and(|run| matches!(run.failure, Some(Failure::Trap(_))))
        {
            hsa::write_back_all();
        }
        run
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        let (handle, Some(code)) = (self.handle, self.code.take()) else {
            return;
        };
        self.context.release(move |calls| {
            let _bytes = code;
            // SAFETY: the module is ours, and `release` has waited for our launches.
            unsafe { (calls.unload_module)(handle) }
        });
    }
}
