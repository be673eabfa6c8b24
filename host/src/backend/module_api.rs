//! What HIP and the CUDA driver have in common: one module API under two sets of names.

mod image;
mod release;

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::OnceLock;

use parking_lot::Mutex;
use wavelibc_wire::stack;

pub(crate) use self::image::Module;
use self::release::{InFlight, Releases};
use super::library::{constants, functions};
use super::{Device, Image, Memory, hsa};
use crate::code_object::{CodeObject, Kernel};
use crate::process::abort;
use crate::{DeviceInfo, Error, Failure};

/// A module, function, stream or context.
pub(super) type Handle = usize;

pub(super) const HIP_NAMES: usize = 0;
pub(super) const CUDA_NAMES: usize = 1;

include!("module_api/abi.rs");

/// Where the two runtimes differ.
pub(super) trait Vendor: Send + Sync {
    fn title(&self) -> &'static str;
    fn calls(&self) -> &Calls;
    fn describe(&self, status: u32) -> String;
    /// The flags for coherent host memory that is mapped on every GPU.
    fn host_flags(&self) -> u32;
    /// Makes the GPU the calling thread's current one, and returns the one before.
    fn select(&self, gpu: Handle) -> Result<Handle, Error>;
    /// Loads a module on the current GPU.
    fn load(&self, code: &CodeObject, info: &DeviceInfo) -> Result<Handle, Error>;
    /// What an error from a kernel's stream says about the kernel.
    fn failure(&self, status: u32) -> Failure;
    /// The likely cause of a launch's error, where the runtime's own words name none.
    fn hint(&self, _status: u32, _kernel: &Kernel) -> &'static str {
        ""
    }
    /// As [`Device::dynamic_stack_limit`], for the current GPU.
    fn dynamic_stack_limit(&self) -> Option<u32> {
        None
    }
    /// Whether the kernels run on ROCr, which reports page faults by a route of its own.
    fn runs_on_rocr(&self) -> bool;

    /// The limit belongs to the whole GPU, which must be the current one, so it is never lowered.
    fn raise_stack(&self, bytes: usize) -> Result<(), Error> {
        let (calls, mut limit) = (self.calls(), 0);
        // SAFETY: the first call only stores a size, and the second has no preconditions.
        unsafe {
            self.check(
                "read the stack size",
                (calls.get_limit)(&mut limit, CU_LIMIT_STACK_SIZE),
            )?;
            if limit < bytes {
                self.check(
                    "set the stack size",
                    (calls.set_limit)(CU_LIMIT_STACK_SIZE, bytes),
                )?;
            }
        }
        Ok(())
    }

    fn check(&self, doing: &str, status: u32) -> Result<(), Error> {
        match status {
            CUDA_SUCCESS => Ok(()),
            _ => Err(Error::Runtime(format!(
                "{} cannot {doing}: {}",
                self.title(),
                self.describe(status)
            ))),
        }
    }
}

/// One GPU. It lives as long as the process.
pub(crate) struct Context {
    vendor: &'static dyn Vendor,
    pub(super) handle: Handle,
    pub info: DeviceInfo,
    idle_streams: Mutex<Vec<Handle>>,
    /// The streams of kernels that were given up on, and may yet end.
    stuck: Mutex<Vec<(Handle, InFlight)>>,
    releases: Releases,
    dynamic_stack_limit: OnceLock<Option<u32>>,
}

impl Context {
    pub(super) fn new(
        vendor: &'static dyn Vendor,
        handle: Handle,
        info: DeviceInfo,
    ) -> &'static Self {
        Box::leak(Box::new(Self {
            vendor,
            handle,
            info,
            idle_streams: Mutex::default(),
            stuck: Mutex::default(),
            releases: Releases::default(),
            dynamic_stack_limit: OnceLock::new(),
        }))
    }

    /// Runs `work` with this GPU current, and leaves the thread as the application had it.
    fn current<T>(&self, work: impl FnOnce(&Calls) -> Result<T, Error>) -> Result<T, Error> {
        if self.vendor.runs_on_rocr() {
            hsa::fault::ensure_none()?;
        }
        let before = self.vendor.select(self.handle)?;
        let result = work(self.vendor.calls());
        // After a failed kernel this fails as every call does, and must not hide what `work` saw.
        let _ = self.vendor.select(before);
        result
    }

    fn call(&self, doing: &str, call: impl FnOnce(&Calls) -> u32) -> Result<(), Error> {
        self.current(|calls| self.vendor.check(doing, call(calls)))
    }

    /// An idle stream that does not wait for the application's default stream.
    fn take_stream(&self) -> Result<Handle, Error> {
        if let Some(stream) = self.idle_streams.lock().pop() {
            return Ok(stream);
        }
        let mut stream = 0;
        // SAFETY: the call only stores a handle.
        self.call("create a stream", |calls| unsafe {
            (calls.create_stream)(&mut stream, CU_STREAM_NON_BLOCKING)
        })?;
        Ok(stream)
    }

    fn return_stream(&self, stream: Handle) {
        self.idle_streams.lock().push(stream);
    }

    fn copy(&self, enqueue: impl FnOnce(&Calls, Handle) -> u32) -> Result<(), Error> {
        let stream = self.take_stream()?;
        let copied = self.call("copy memory", |calls| match enqueue(calls, stream) {
            // SAFETY: the stream is ours.
            CUDA_SUCCESS => unsafe { (calls.wait_for_stream)(stream) },
            status => status,
        });
        self.return_stream(stream);
        copied
    }

    /// Raises the GPU's stack limit for those kernels that would otherwise get too little, whoever
    /// launches them. HIP gives at least what a kernel declares, and CUDA does not.
    pub fn make_room_for(&'static self, code: &CodeObject) -> Result<(), Error> {
        let more = match (code.has_stack_reserves(), self.vendor.runs_on_rocr()) {
            (true, true) => return Ok(()),
            (true, false) => 0,
            (false, _) => stack::RESERVE,
        };
        let dynamic = code.kernels().iter().filter(|kernel| kernel.dynamic_stack);
        let Some(most) = dynamic
            .map(|kernel| kernel.scratch.saturating_add(more))
            .max()
        else {
            return Ok(());
        };
        let limit = self.dynamic_stack_limit().unwrap_or(stack::most_bytes(32));
        self.current(|_| self.vendor.raise_stack(most.min(limit) as usize))
    }

    /// Waits for every kernel on this GPU, the application's included.
    pub fn synchronize(&self) -> Result<(), Error> {
        // SAFETY: the call has no preconditions.
        self.call("wait for the GPU", |calls| unsafe {
            (calls.wait_for_device)()
        })
    }

    /// Runs `free` with this GPU current, once that cannot hang.
    fn release(&'static self, free: impl FnOnce(&Calls) -> u32 + Send + 'static) {
        self.notice_late_endings();
        (self.releases).when_idle(move || drop(self.call("free a resource", free)));
    }

    fn notice_late_endings(&self) {
        let mut stuck = self.stuck.lock();
        // SAFETY: the streams are ours.
        let has_ended = |&mut (stream, _): &mut (Handle, _)| unsafe {
            self.call("ask", |calls| (calls.query_stream)(stream))
                .is_ok()
        };
        for (stream, _in_flight) in stuck.extract_if(.., has_ended) {
            self.return_stream(stream);
        }
    }
}

impl Device for &'static Context {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, len: usize) -> Result<Memory, Error> {
        let (context, mut address) = (*self, 0);
        // SAFETY: the call only stores an address.
        self.call(&format!("allocate {len} bytes"), |calls| unsafe {
            (calls.allocate)(&mut address, len)
        })?;
        // SAFETY: the address was allocated above, and is freed once.
        let free = move || context.release(move |calls| unsafe { (calls.free)(address) });
        Ok(Memory::new(address, ptr::null_mut(), free))
    }

    fn allocate_host(&self, len: usize, _coherent: bool) -> Result<Option<Memory>, Error> {
        let (context, flags, mut host) = (*self, self.vendor.host_flags(), 0);
        let doing = format!("allocate {len} bytes of host memory");
        // SAFETY: the call only stores an address.
        self.call(&doing, |calls| unsafe {
            (calls.allocate_host)(&mut host, len.next_multiple_of(4096), flags)
        })?;
        // SAFETY: the address was allocated above, and is freed once.
        let free = move || context.release(move |calls| unsafe { (calls.free_host)(host) });
        let mut memory = Memory::new(0, ptr::with_exposed_provenance_mut(host), free);
        // SAFETY: `host` is mapped memory of this runtime.
        self.call("map host memory", |calls| unsafe {
            (calls.device_address)(&mut memory.address, host, 0)
        })?;
        Ok(Some(memory))
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        // After a trap, which is also how `exit` ends, HIP 6 aborts and HIP 7 refuses every call.
        // The memory is still there, and ROCr still works.
        let on_rocr = self.vendor.runs_on_rocr();
        if on_rocr && abort::has_begun() {
            hsa::write_back_all();
            return hsa::read(address, bytes);
        }
        // SAFETY: `copy` waits for the stream, so `bytes` outlives the transfer.
        let copied = self.copy(|calls, stream| unsafe {
            (calls.copy_to_host)(bytes.as_mut_ptr(), address, bytes.len(), stream)
        });
        match copied {
            Err(_) if on_rocr && self.call("ask", |_| CUDA_SUCCESS).is_err() => {
                hsa::read(address, bytes)
            }
            copied => copied,
        }
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        // SAFETY: as in `read`.
        self.copy(|calls, stream| unsafe {
            (calls.copy_to_device)(address, bytes.as_ptr(), bytes.len(), stream)
        })
    }

    fn load(&self, code: &CodeObject) -> Result<Box<dyn Image>, Error> {
        let code = code.with_plain_kernels()?;
        self.make_room_for(&code)?;
        let handle = self.current(|_| self.vendor.load(&code, &self.info))?;
        Ok(Box::new(Module::owned(self, handle, code)))
    }

    fn dynamic_stack_limit(&self) -> Option<u32> {
        let ask = || self.current(|_| Ok(self.vendor.dynamic_stack_limit()));
        *(self.dynamic_stack_limit).get_or_init(|| ask().unwrap_or_default())
    }
}
