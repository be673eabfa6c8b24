//! Looks into an executable that somebody else has loaded.

use std::ffi::c_void;
use std::sync::Arc;
use std::{ptr, slice};

use super::abi::*;
use super::{AGENTS, RUNTIME, call};
use crate::Error;
use crate::backend::{Device, c_name};

/// One of its code objects, on one GPU.
pub(crate) struct Found {
    pub device: Arc<dyn Device>,
    pub bytes: Vec<u8>,
    /// The variable that it was found by.
    pub name: &'static str,
    pub address: u64,
}

/// Whether a wait for `condition` has ended with this value, and not for lack of time.
pub(crate) fn is_met(condition: u32, value: i64, compared: i64) -> bool {
    match condition {
        HSA_SIGNAL_CONDITION_EQ => value == compared,
        HSA_SIGNAL_CONDITION_NE => value != compared,
        HSA_SIGNAL_CONDITION_LT => value < compared,
        _ => value >= compared,
    }
}

/// Whether a system event of this type has killed the GPU's kernels.
pub(crate) fn is_failure(event_type: u32) -> bool {
    matches!(
        event_type,
        HSA_AMD_GPU_MEMORY_FAULT_EVENT | HSA_AMD_GPU_HW_EXCEPTION_EVENT
    )
}

/// # Safety
/// `list` points to a `Vec<u64>`.
unsafe extern "C" fn collect(_executable: u64, object: u64, list: *mut c_void) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { &mut *list.cast::<Vec<u64>>() }.push(object);
    HSA_STATUS_SUCCESS
}

/// The code objects that define one of `names`, each with the first of those.
///
/// # Safety
/// The executable has just been frozen, so the bytes of its code objects are still there.
pub(crate) unsafe fn find(executable: u64, names: &[&'static str]) -> Result<Vec<Found>, Error> {
    let runtime = RUNTIME.as_ref().map_err(Clone::clone)?;
    let (mut loader, mut objects) = (hsa_ven_amd_loader_1_01_pfn_t::default(), Vec::<u64>::new());
    let (extension, size) = (HSA_EXTENSION_AMD_LOADER as u16, size_of_val(&loader));
    // SAFETY: the table has that size.
    unsafe {
        call!(
            runtime,
            hsa_system_get_major_extension_table(extension, 1, size, (&raw mut loader).cast())
        )
    }?;
    let (iterate, get) = (loader.hsa_ven_amd_loader_executable_iterate_loaded_code_objects)
        .zip(loader.hsa_ven_amd_loader_loaded_code_object_get_info)
        .ok_or_else(|| Error::Runtime("this ROCr cannot list what it has loaded".into()))?;
    // SAFETY: `collect` is given its list.
    let status = unsafe { iterate(executable, collect, (&raw mut objects).cast()) };
    runtime.check("listing code objects", status)?;

    let mut found = Vec::new();
    for object in objects {
        // SAFETY: each attribute that is asked for has 64 bits.
        let attribute = |attribute| unsafe { runtime.attribute::<u64>(get, object, attribute) };
        // One that belongs to no agent has no kernels.
        let Ok(agent) = attribute(HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_AGENT) else {
            continue;
        };
        let address_of = |name: &&'static str| {
            let (text, mut symbol) = (c_name(name).ok()?, 0);
            // SAFETY: the executable is alive, the name is a C string, and an address has 64 bits.
            unsafe {
                let status = (runtime.0.hsa_executable_get_symbol_by_name)(
                    executable,
                    text.as_ptr(),
                    &agent,
                    &mut symbol,
                );
                let get = (status == HSA_STATUS_SUCCESS)
                    .then_some(runtime.0.hsa_executable_symbol_get_info)?;
                Some((
                    *name,
                    runtime
                        .attribute(get, symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS)
                        .ok()?,
                ))
            }
        };
        let Some((name, address)) = names.iter().find_map(address_of) else {
            continue;
        };
        let start =
            attribute(HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_BASE)?;
        let len =
            attribute(HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_SIZE)?;
        // SAFETY: the caller's promise.
        let bytes = unsafe {
            slice::from_raw_parts(
                ptr::with_exposed_provenance::<u8>(start as usize),
                len as usize,
            )
        };
        // The variable may be that of another code object of the executable.
        if memchr::memmem::find(bytes, name.as_bytes()).is_none() {
            continue;
        }
        let device = (AGENTS
            .clone()?
            .into_iter()
            .find(|known| known.handle == agent))
        .ok_or_else(|| Error::UnusableGpu("wavelibc does not know its GPU".into()))?;
        found.push(Found {
            device: Arc::new(device),
            bytes: bytes.to_vec(),
            name,
            address,
        });
    }
    Ok(found)
}
