//! A server for a module that the application loads and launches itself.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use wavelibc_wire::client::SYMBOL;

use super::placed::Placed;
use super::program_memory::ProgramMemory;
use super::{link, take_over};
use crate::Error;
use crate::backend::module_api::{Context, Module};
use crate::backend::{Device, Image};
use crate::code_object::{CONSTRUCTORS, CodeObject};
use crate::report::Report;
use crate::server::{Options, Owner};

/// Serves an application's own module, from [`hip::attach`](crate::hip::attach) or
/// [`cuda::attach`](crate::cuda::attach).
///
/// Dropping it is safe at any time, even while kernels run or after the module is unloaded: it
/// makes no call into the runtime, delivers what has been published, and makes later prints fail.
/// Those are counted and reported at the module's next `attach`, or else when the process exits.
/// The ring and the heap stay allocated, as a kernel may still touch them. [`detach`](Self::detach)
/// frees them.
#[must_use = "dropping it stops the printing"]
pub struct Attachment {
    /// `None` only while it is taken apart.
    server: Option<Owner>,
    program_memory: ProgramMemory,
    context: &'static Context,
}

impl Attachment {
    /// # Safety
    /// As for the public `attach` functions, with `context` the current one.
    pub(crate) unsafe fn new(
        context: &'static Context,
        module: *mut c_void,
        code: &CodeObject,
        options: Options,
    ) -> Result<Self, Error> {
        if module.is_null() {
            return Err(Error::Invalid("the module to attach to is null".into()));
        }
        let code = code.for_device(&context.info.target)?;
        // SAFETY: the caller's promise.
        let image = unsafe { Module::borrowed(context, module.expose_provenance()) };
        Self::serve(context, Arc::new(image), &code, options)
    }

    /// # Safety
    /// As for [`hip::attach_at`](crate::hip::attach_at), with `context` the current one.
    pub(crate) unsafe fn at(
        context: &'static Context,
        client: u64,
        code: &CodeObject,
        options: Options,
    ) -> Result<Self, Error> {
        let code = code.for_device(&context.info.target)?;
        Self::serve(
            context,
            Arc::new(Placed::new(&code, SYMBOL, client)?),
            &code,
            options,
        )
    }

    fn serve(
        context: &'static Context,
        image: Arc<dyn Image>,
        code: &CodeObject,
        options: Options,
    ) -> Result<Self, Error> {
        let device: Arc<dyn Device> = Arc::new(context);
        take_over::take_over(&*image, code)?;
        context.make_room_for(code)?;
        let mut program_memory = ProgramMemory::new(&device, &*image, code)?;
        if code.has_kernel(CONSTRUCTORS) && program_memory.has_missed_the_heap()? {
            return Err(Error::Invalid(
                "HIP ran the module's constructors when it loaded it, and their `malloc` failed, since \
                 there was no heap yet: run the program under `wavelibc exec`, or use `Gpu::load`"
                    .into(),
            ));
        }
        let grants = program_memory.check(&options.grants)?;
        let server = link::attach(&device, &image, code, options, &mut None)?;
        // The module may point there even if this fails.
        program_memory
            .give(grants)
            .inspect_err(|_| program_memory.leak())?;
        Ok(Self {
            server: Some(server),
            program_memory,
            context,
        })
    }

    /// Waits for every kernel on the GPU, then delivers and flushes all output.
    ///
    /// It takes the place of `hipDeviceSynchronize`, and with the buffered kind it is what prints.
    /// If a kernel failed, the output is delivered before the error is returned.
    pub fn drain(&mut self) -> Result<Report, Error> {
        let waited = self.context.synchronize();
        let server = self.server.as_mut().expect("it is whole");
        let report = server.drain(&|| false);
        waited.and(server.ensure_ready())?;
        self.program_memory.prepare().map(|()| report)
    }

    /// Drains, then removes the server and frees its ring and the heap, with all its blocks. Later
    /// prints and allocations fail, and kernels go on.
    pub fn detach(mut self) -> Result<Report, Error> {
        let report = self.drain()?;
        self.server = None;
        self.program_memory.take_back().map(|()| report)
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.program_memory.leak();
        if let Some(server) = self.server.take() {
            server.abandon();
        }
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachment")
            .field("gpu", &self.context.info)
            .finish_non_exhaustive()
    }
}
