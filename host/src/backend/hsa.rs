//! The back end for ROCr, AMD's HSA runtime.

mod agent;
mod device;
pub(super) mod fault;
pub(crate) mod frozen;
mod image;
pub(super) mod probe;
mod queue;

#[allow(non_camel_case_types)]
mod abi {
    use std::ffi::{c_char, c_void};

    use crate::backend::library::{constants, functions};

    macro_rules! structures {
        ($($name:ident { $($field:ident: $type:ty,)* })*) => {
            $(#[repr(C)] #[derive(Clone, Copy, Default)] pub struct $name { $(pub $field: $type,)* })*
        };
    }
    include!("hsa/abi.rs");
}

use std::ffi::{CStr, c_void};
use std::sync::{Arc, LazyLock};

use self::abi::*;
use super::library::Library;
use super::{Device, Unavailable};
use crate::Error;

/// ROCr, initialised once and never shut down: its fault handler cannot be removed.
struct Runtime(Calls);

static RUNTIME: LazyLock<Result<Runtime, Unavailable>> = LazyLock::new(Runtime::start);

static AGENTS: LazyLock<Result<Vec<&'static agent::Agent>, Unavailable>> = LazyLock::new(|| {
    let runtime = RUNTIME.as_ref().map_err(Clone::clone)?;
    match agent::discover(runtime)? {
        found if found.is_empty() => Err(probe::explain("ROCr", "it lists no GPU")),
        found => Ok(found),
    }
});

pub(crate) fn devices() -> Result<Vec<Arc<dyn Device>>, Error> {
    Ok((AGENTS.clone()?.into_iter())
        .map(|agent| Arc::new(agent) as _)
        .collect())
}

/// Calls a function of [`Calls`] and turns its status into a `Result`.
macro_rules! call {
    ($runtime:expr, $name:ident($($argument:expr),* $(,)?)) => {
        $runtime.check(stringify!($name), ($runtime.0.$name)($($argument),*))
    };
}
use call;

/// As [`Agent::write_back`](agent::Agent::write_back), after a kernel that HIP has killed.
pub(super) fn write_back_all() {
    AGENTS.iter().flatten().for_each(|agent| agent.write_back());
}

/// Copies from memory that any runtime on ROCr has allocated, such as HIP.
pub(super) fn read(address: u64, bytes: &mut [u8]) -> Result<(), Error> {
    fault::ensure_none()?;
    let runtime = RUNTIME.as_ref().map_err(Clone::clone)?;
    let target = bytes.as_mut_ptr().expose_provenance() as u64;
    // SAFETY: `bytes` is writable for its length, and callers pass a range that they own.
    unsafe { call!(runtime, hsa_memory_copy(target, address, bytes.len())) }
}

impl Runtime {
    fn start() -> Result<Self, Unavailable> {
        let names = ["libhsa-runtime64.so.1", "libhsa-runtime64.so"];
        let calls = Library::open(
            "ROCr",
            "WAVELIBC_HSA_LIBRARY",
            &names,
            &probe::rocm_folders(),
        )
        .and_then(|library| Calls::load(&library, 0))
        .map_err(probe::without_runtime)?;
        let runtime = Self(calls);
        // SAFETY: `hsa_init` has no preconditions.
        match unsafe { (runtime.0.hsa_init)() } {
            HSA_STATUS_SUCCESS => {}
            // ROCr's word for any trouble with the driver; memory has nothing to do with it.
            HSA_STATUS_ERROR_OUT_OF_RESOURCES => {
                return Err(probe::explain("ROCr", "hsa_init cannot use the driver"));
            }
            status => return Err(probe::explain("ROCr", &runtime.describe(status))),
        }
        // In somebody else's program, a page fault ends as it would without us.
        if crate::process::tool::is_loaded() {
            return Ok(runtime);
        }
        // SAFETY: the handler is a plain function and takes no data.
        unsafe {
            call!(
                runtime,
                hsa_amd_register_system_event_handler(fault::handle, std::ptr::null_mut())
            )
        }?;
        Ok(runtime)
    }

    fn describe(&self, status: u32) -> String {
        let mut text = std::ptr::null();
        // SAFETY: on success ROCr stores a pointer to a static C string.
        unsafe {
            match (self.0.hsa_status_string)(status, &mut text) {
                HSA_STATUS_SUCCESS if !text.is_null() => {
                    CStr::from_ptr(text).to_string_lossy().into_owned()
                }
                _ => format!("HSA status {status:#x}"),
            }
        }
    }

    fn check(&self, function: &str, status: u32) -> Result<(), Error> {
        match status {
            HSA_STATUS_SUCCESS => Ok(()),
            _ => Err(Error::Runtime(format!(
                "{function} failed: {}",
                self.describe(status)
            ))),
        }
    }

    /// Reads an attribute through one of ROCr's `get_info` functions.
    ///
    /// # Safety
    /// `handle` is of the function's kind, and the attribute fills no more than a `T` with any bits.
    unsafe fn attribute<T: Default>(
        &self,
        get: unsafe extern "C" fn(u64, u32, *mut c_void) -> u32,
        handle: u64,
        attribute: u32,
    ) -> Result<T, Error> {
        let mut value = T::default();
        // SAFETY: the caller's promise.
        let status = unsafe { get(handle, attribute, (&raw mut value).cast()) };
        self.check("reading an HSA attribute", status)
            .map(|()| value)
    }
}
