//! Page faults and GPU resets. ROCr reports them once, to the whole process, under HIP too.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::RUNTIME;
use super::abi::*;
use crate::Error;

static FAULT: OnceLock<String> = OnceLock::new();
static WATCHERS: AtomicUsize = AtomicUsize::new(0);

/// While one exists, a fault is recorded and ROCr does not abort the process.
pub(in crate::backend) struct Watch(());

impl Watch {
    pub fn start() -> Self {
        // Installs the handler. HIP runs on the same ROCr.
        std::sync::LazyLock::force(&RUNTIME);
        WATCHERS.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHERS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// The fault, if there has been one.
pub(in crate::backend) fn recorded() -> Option<&'static str> {
    FAULT.get().map(String::as_str)
}

/// The same, but ROCr gets 100 ms in which to report it.
pub(in crate::backend) fn awaited() -> Option<&'static str> {
    (0..100).find_map(|_| {
        thread::sleep(Duration::from_millis(1));
        recorded()
    })
}

/// After a fault the driver runs none of the process's queues, so even a copy would never return.
pub(in crate::backend) fn ensure_none() -> Result<(), Error> {
    recorded().map_or(Ok(()), |fault| {
        Err(Error::Runtime(format!(
            "this process cannot use the GPU after an earlier {fault}"
        )))
    })
}

/// # Safety
/// `event` is the one that ROCr passes to a system event handler.
pub(super) unsafe extern "C" fn handle(event: *const hsa_amd_event_t, _: *mut c_void) -> u32 {
    // SAFETY: the caller's promise; the fault's fields are read only from an event of that kind.
    let description = match unsafe { ((*event).event_type, &raw const (*event).memory_fault) } {
        (HSA_AMD_GPU_MEMORY_FAULT_EVENT, fault) => {
            // SAFETY: as above.
            let fault = unsafe { *fault };
            let reason = match fault.fault_reason_mask {
                mask if mask & HSA_AMD_MEMORY_FAULT_READ_ONLY != 0 => {
                    "the page is read-only".into()
                }
                mask if mask & HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT != 0 => {
                    "the page is not mapped".into()
                }
                mask => format!("reason {mask:#x}"),
            };
            format!(
                "memory fault at address {:#x} ({reason})",
                fault.virtual_address
            )
        }
        (HSA_AMD_GPU_HW_EXCEPTION_EVENT, _) => "GPU hang or ECC error".into(),
        _ => return HSA_STATUS_ERROR,
    };
    // Read before the fault is published, which ends the watches.
    let watched = WATCHERS.load(Ordering::SeqCst) > 0;
    FAULT.get_or_init(|| description);
    // A fault in the application's own kernel takes the course that it would take without us.
    if watched {
        HSA_STATUS_SUCCESS
    } else {
        HSA_STATUS_ERROR
    }
}
