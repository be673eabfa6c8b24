//! The back end for NVIDIA's CUDA driver.

use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::library::{Library, constants, functions};
use super::module_api::{
    CUDA_ERROR_NO_DEVICE, CUDA_NAMES, CUDA_SUCCESS, Calls, Context, Handle, Vendor,
};
use super::{Unavailable, text_in};
use crate::code_object::{CodeObject, Kernel};
use crate::{BackendKind, DeviceInfo, Error, Failure};

include!("cuda/abi.rs");

struct Cuda {
    calls: Calls,
    own: OwnCalls,
    /// Made on demand, since a context takes hundreds of megabytes of its GPU.
    contexts: Mutex<Vec<(Handle, &'static Context)>>,
}

static CUDA: LazyLock<Result<Cuda, Unavailable>> = LazyLock::new(|| {
    let library = Library::open(
        "NVIDIA's driver",
        "WAVELIBC_CUDA_LIBRARY",
        &["libcuda.so.1"],
        &[],
    )?;
    let (calls, own) = (
        Calls::load(&library, CUDA_NAMES)?,
        OwnCalls::load(&library, 0)?,
    );
    let cuda = Cuda {
        calls,
        own,
        contexts: Mutex::default(),
    };
    // SAFETY: the call has no preconditions.
    match unsafe { (cuda.own.init)(0) } {
        CUDA_SUCCESS => Ok(cuda),
        CUDA_ERROR_NO_DEVICE => Err(Unavailable::NoGpu(
            "NVIDIA's driver is installed, but there is no NVIDIA GPU".into(),
        )),
        CUDA_ERROR_STUB_LIBRARY => Err(Unavailable::NoRuntime(
            "NVIDIA's driver is not installed: libcuda.so.1 is a stub".into(),
        )),
        status => Err(Unavailable::Unusable(format!(
            "NVIDIA's driver does not start: {}",
            cuda.describe(status)
        ))),
    }
});

fn cuda() -> Result<&'static Cuda, Error> {
    Ok(CUDA.as_ref().map_err(Clone::clone)?)
}

pub(crate) fn list() -> Result<Vec<DeviceInfo>, Error> {
    let (cuda, mut count) = (cuda()?, 0);
    // SAFETY: the call only stores a count.
    cuda.check("count the GPUs", unsafe { (cuda.own.count)(&mut count) })?;
    (0..count as usize)
        .map(|index| cuda.info(cuda.device(index)?))
        .collect()
}

/// The GPU's primary context, which it shares with the CUDA runtime.
pub(crate) fn open(index: usize) -> Result<&'static Context, Error> {
    let (cuda, mut handle) = (cuda()?, 0);
    let device = cuda.device(index)?;
    // SAFETY: the call only stores a handle.
    cuda.check("open the GPU", unsafe {
        (cuda.own.retain_primary)(&mut handle, device)
    })
    .map_err(|error| Error::UnusableGpu(error.to_string()))?;
    cuda.context(handle, device)
}

/// The calling thread's current context.
pub(crate) fn current() -> Result<&'static Context, Error> {
    let (cuda, mut handle, mut device) = (cuda()?, 0, 0);
    // SAFETY: both calls only store a handle.
    unsafe {
        cuda.check(
            "name the current context",
            (cuda.own.get_context)(&mut handle),
        )?;
        cuda.check(
            "name the current GPU",
            (cuda.own.context_device)(&mut device),
        )?;
    }
    cuda.context(handle, device)
}

impl Cuda {
    fn device(&self, index: usize) -> Result<i32, Error> {
        let mut device = 0;
        // SAFETY: the call only stores a handle.
        self.check("find the GPU", unsafe {
            (self.own.device)(&mut device, index as i32)
        })?;
        Ok(device)
    }

    fn info(&self, device: i32) -> Result<DeviceInfo, Error> {
        let attribute = |which| {
            let mut value = 0;
            // SAFETY: the call only stores a number.
            self.check("describe a GPU", unsafe {
                (self.own.attribute)(&mut value, which, device)
            })
            .map(|()| value)
        };
        let mut name = [0; 256];
        // SAFETY: the length is the buffer's.
        self.check("name a GPU", unsafe {
            (self.own.name)(name.as_mut_ptr(), name.len() as i32, device)
        })?;
        let target = format!(
            "sm_{}{}",
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?
        );
        Ok(DeviceInfo {
            backend: BackendKind::Cuda,
            index: device as usize,
            name: text_in(&name),
            target: target
                .parse()
                .map_err(|error| Error::UnusableGpu(format!("{error}")))?,
            pcie_atomics: attribute(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED)? != 0,
        })
    }

    fn context(&'static self, handle: Handle, device: i32) -> Result<&'static Context, Error> {
        let mut contexts = self.contexts.lock();
        if let Some(&(_, context)) = contexts.iter().find(|known| known.0 == handle) {
            return Ok(context);
        }
        let context = Context::new(self, handle, self.info(device)?);
        contexts.push((handle, context));
        Ok(context)
    }
}

impl Vendor for Cuda {
    fn title(&self) -> &'static str {
        "CUDA"
    }

    fn calls(&self) -> &Calls {
        &self.calls
    }

    fn describe(&self, status: u32) -> String {
        let mut text = ptr::null();
        // SAFETY: on success the driver stores a pointer to a static C string.
        unsafe {
            match (self.own.error_text)(status, &mut text) {
                CUDA_SUCCESS => format!(
                    "{} (error {status})",
                    CStr::from_ptr(text).to_string_lossy()
                ),
                _ => format!("error {status}"),
            }
        }
    }

    fn host_flags(&self) -> u32 {
        CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP
    }

    fn select(&self, gpu: Handle) -> Result<Handle, Error> {
        let mut before = 0;
        // SAFETY: the context is alive or null.
        unsafe {
            self.check(
                "name the current context",
                (self.own.get_context)(&mut before),
            )?;
            self.check("select the GPU", (self.own.set_context)(gpu))?;
        }
        Ok(before)
    }

    fn load(&self, code: &CodeObject, _: &DeviceInfo) -> Result<Handle, Error> {
        let text = [code.bytes(), b"\0"].concat();
        let (mut module, mut log) = (0, [0u8; 1024]);
        let options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().expose_provenance(), log.len()];
        // SAFETY: the text ends in a NUL, and the log has the length given.
        match unsafe {
            (self.own.load_module)(
                &mut module,
                text.as_ptr(),
                2,
                options.as_ptr(),
                values.as_mut_ptr(),
            )
        } {
            CUDA_SUCCESS => Ok(module),
            status => {
                let message = format!(
                    "CUDA refuses the PTX: {} {}",
                    self.describe(status),
                    text_in(&log)
                );
                Err(Error::CodeObject(message.trim_end().replace('\n', "; ")))
            }
        }
    }

    fn failure(&self, status: u32) -> Failure {
        let text = format!("CUDA reports {}", self.describe(status));
        match status {
            CUDA_ERROR_ASSERT | CUDA_ERROR_ILLEGAL_INSTRUCTION | CUDA_ERROR_LAUNCH_FAILED => {
                Failure::Trap(text)
            }
            _ => Failure::Fault(text),
        }
    }

    fn hint(&self, status: u32, _: &Kernel) -> &'static str {
        match status {
            CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES => {
                "; the kernel takes too many registers for so large a block: build it again, or use a smaller one"
            }
            _ => "",
        }
    }

    fn runs_on_rocr(&self) -> bool {
        false
    }
}
