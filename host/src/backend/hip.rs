//! The back end for HIP.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use super::hsa::probe;
use super::library::{Library, functions};
use super::module_api::CU_LIMIT_STACK_SIZE as LIMIT_STACK_SIZE;
use super::module_api::{
    CUDA_ERROR_NO_DEVICE as NO_DEVICE, CUDA_SUCCESS as SUCCESS, Calls, Context, HIP_NAMES, Handle,
    Vendor,
};
use super::{Unavailable, refusal, text_in, usable};
use crate::code_object::{CodeObject, Kernel, ParameterKind};
use crate::{BackendKind, DeviceInfo, Error, Failure};

const HOST_PORTABLE: u32 = 0x1;
const HOST_MAPPED: u32 = 0x2;
const HOST_COHERENT: u32 = 0x4000_0000;
const ATTRIBUTE_HOST_NATIVE_ATOMICS: i32 = 15;
const ERROR_ILLEGAL_STATE: u32 = 401;
const ERROR_LAUNCH_FAILURE: u32 = 719;

/// The highest limit that an older HIP accepts on any GPU. It then silently gives 16 KiB.
const OLD_STACK_SETTING: usize = (128 << 10) - 16;
const OLD_STACK_LIMIT: u32 = 16 << 10;
/// A newer one gives what it accepts. That depends on the GPU, and is at least this.
const NEW_STACK_LIMIT: u32 = (128 << 10) - 80;

functions! {
    OwnCalls {
        count: hipGetDeviceCount(*mut i32) -> u32;
        get_device: hipGetDevice(*mut i32) -> u32;
        set_device: hipSetDevice(i32) -> u32;
        attribute: hipDeviceGetAttribute(*mut i32, i32, i32) -> u32;
        properties: hipGetDeviceProperties(*mut u64, i32) -> u32;
        load_module: hipModuleLoadData(*mut Handle, *const u8) -> u32;
        take_last_error: hipGetLastError() -> u32;
        error_text: hipGetErrorString(u32) -> *const c_char;
    }
}

struct Hip {
    calls: Calls,
    own: OwnCalls,
}

static HIP: LazyLock<Result<Hip, Unavailable>> = LazyLock::new(|| {
    let names = [
        "libamdhip64.so",
        "libamdhip64.so.7",
        "libamdhip64.so.6",
        "libamdhip64.so.5",
    ];
    let library = Library::open(
        "HIP",
        "WAVELIBC_HIP_LIBRARY",
        &names,
        &probe::rocm_folders(),
    )?;
    Ok(Hip {
        calls: Calls::load(&library, HIP_NAMES)?,
        own: OwnCalls::load(&library, 0)?,
    })
});

static CONTEXTS: LazyLock<Result<Vec<&'static Context>, Unavailable>> = LazyLock::new(|| {
    let (hip, mut count) = (HIP.as_ref().map_err(Clone::clone)?, 0);
    // SAFETY: the call only stores a count.
    match unsafe { (hip.own.count)(&mut count) } {
        SUCCESS if count > 0 => Ok(usable(0..count, |index, ordinal| {
            hip.context(index, ordinal)
        })?),
        SUCCESS | NO_DEVICE => Err(probe::explain("HIP", "it lists no GPU")),
        status => Err(probe::explain("HIP", &hip.describe(status))),
    }
});

pub(crate) fn contexts() -> Result<Vec<&'static Context>, Error> {
    Ok(CONTEXTS.clone()?)
}

/// The calling thread's current GPU.
pub(crate) fn current() -> Result<&'static Context, Error> {
    let contexts = contexts()?;
    let ordinal = HIP.as_ref().map_err(Clone::clone)?.current()?;
    let found = contexts
        .into_iter()
        .find(|context| context.handle == ordinal);
    found.ok_or_else(|| {
        Error::UnusableGpu(format!(
            "HIP's current GPU, {ordinal}, is not one that wavelibc knows"
        ))
    })
}

impl Hip {
    fn current(&self) -> Result<usize, Error> {
        let mut index = 0;
        // SAFETY: the call only stores an index.
        self.check("name the current GPU", unsafe {
            (self.own.get_device)(&mut index)
        })?;
        Ok(index as usize)
    }

    fn context(&'static self, index: usize, ordinal: i32) -> Result<&'static Context, Error> {
        // The structure's layout depends on the release, so it is searched: every release starts
        // with a name of 256 bytes, has the target ID as text further on, and is under 2 KiB.
        let mut properties = [0u64; 1024];
        // SAFETY: the buffer is several times the size of any release's structure.
        self.check("describe a GPU", unsafe {
            (self.own.properties)(properties.as_mut_ptr(), ordinal)
        })?;
        let (name, rest) = bytemuck::cast_slice::<_, u8>(&properties).split_at(256);
        let name = text_in(name);
        let unusable = |why: &str| Error::UnusableGpu(format!("cannot use {name}: {why}"));
        let start = rest.windows(3).rposition(|text| text == b"gfx");
        let target = text_in(&rest[start.ok_or_else(|| unusable("HIP gives no target ID"))?..]);
        let mut atomics = 0;
        // SAFETY: the call only stores a number. Before HIP 6 it fails, which leaves "no".
        unsafe { (self.own.attribute)(&mut atomics, ATTRIBUTE_HOST_NATIVE_ATOMICS, ordinal) };
        let info = DeviceInfo {
            backend: BackendKind::Hip,
            index,
            target: target
                .parse()
                .map_err(|error| unusable(&format!("{error}")))?,
            pcie_atomics: atomics != 0,
            name,
        };
        Ok(Context::new(self, ordinal as Handle, info))
    }
}

impl Vendor for Hip {
    fn title(&self) -> &'static str {
        "HIP"
    }

    fn calls(&self) -> &Calls {
        &self.calls
    }

    fn describe(&self, status: u32) -> String {
        // SAFETY: HIP returns a static C string for any number.
        let text = unsafe { CStr::from_ptr((self.own.error_text)(status)) };
        format!("{} (error {status})", text.to_string_lossy())
    }

    fn host_flags(&self) -> u32 {
        HOST_PORTABLE | HOST_MAPPED | HOST_COHERENT
    }

    fn select(&self, gpu: Handle) -> Result<Handle, Error> {
        let before = self.current()?;
        if before != gpu {
            // SAFETY: the call has no preconditions.
            self.check("select the GPU", unsafe {
                (self.own.set_device)(gpu as i32)
            })?;
        }
        Ok(before)
    }

    fn load(&self, code: &CodeObject, info: &DeviceInfo) -> Result<Handle, Error> {
        let mut module = 0;
        // SAFETY: HIP takes no length and trusts the headers, which `CodeObject` has checked.
        match unsafe { (self.own.load_module)(&mut module, code.bytes().as_ptr()) } {
            SUCCESS => Ok(module),
            status => Err(refusal(code, info, "HIP", &self.describe(status))),
        }
    }

    fn failure(&self, status: u32) -> Failure {
        let text = format!("HIP reports {}", self.describe(status));
        if status == ERROR_LAUNCH_FAILURE {
            Failure::Trap(text)
        } else {
            Failure::Fault(text)
        }
    }

    fn hint(&self, status: u32, kernel: &Kernel) -> &'static str {
        let hostcall = ParameterKind::Other("hidden_hostcall_buffer".into());
        if status == ERROR_ILLEGAL_STATE
            && kernel.hidden_args.iter().any(|arg| arg.kind == hostcall)
        {
            "; the kernel declares HIP's hostcall buffer, which needs PCIe atomics: build it \
             with wavelibc's builder, or use the hsa back end"
        } else {
            ""
        }
    }

    /// No version number says which rule a HIP follows, but the settings that it refuses do.
    fn dynamic_stack_limit(&self) -> Option<u32> {
        let mut before = 0;
        // SAFETY: the first call only stores a size, and the others have no preconditions.
        let is_old = unsafe {
            let accepts = |bytes| (self.calls.set_limit)(LIMIT_STACK_SIZE, bytes) == SUCCESS;
            if (self.calls.get_limit)(&mut before, LIMIT_STACK_SIZE) != SUCCESS {
                return Some(OLD_STACK_LIMIT);
            }
            let is_old = accepts(OLD_STACK_SETTING) && !accepts(OLD_STACK_SETTING + 16);
            accepts(before);
            // The application must not find our refusal.
            (self.own.take_last_error)();
            is_old
        };
        Some(if is_old {
            OLD_STACK_LIMIT
        } else {
            NEW_STACK_LIMIT
        })
    }

    fn runs_on_rocr(&self) -> bool {
        true
    }
}
