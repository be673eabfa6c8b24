//! Finds the GPUs and their memory pools.

use std::ffi::c_void;
use std::ptr;

use parking_lot::Mutex;

use super::abi::*;
use super::queue::Queue;
use super::{Runtime, call, fault};
use crate::backend::{Memory, text_in, usable};
use crate::{BackendKind, DeviceInfo, Error};

const KERNARG: u32 = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
const FINE: u32 = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
const COARSE: u32 = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;

/// Copies pass through a buffer of this size, since ROCr cannot pin a caller's read-only pages.
const STAGING_BYTES: usize = 4 << 20;

/// One GPU. It lives as long as the process.
pub(super) struct Agent {
    pub runtime: &'static Runtime,
    pub handle: u64,
    pub info: DeviceInfo,
    pub idle_queues: Mutex<Vec<Queue>>,
    pub device_pool: u64,
    pub kernarg_pool: u64,
    pub coherent_pool: Option<u64>,
    staging: Mutex<Option<Memory>>,
}

/// # Safety
/// `list` points to a `Vec<u64>`.
unsafe extern "C" fn collect(handle: u64, list: *mut c_void) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { &mut *list.cast::<Vec<u64>>() }.push(handle);
    HSA_STATUS_SUCCESS
}

pub(super) fn discover(runtime: &'static Runtime) -> Result<Vec<&'static Agent>, Error> {
    let mut agents = Vec::<u64>::new();
    // SAFETY: `collect` is given the list that it expects.
    unsafe {
        call!(
            runtime,
            hsa_iterate_agents(collect, (&raw mut agents).cast())
        )
    }?;
    let (mut host_pools, mut gpus) = (Vec::new(), Vec::new());
    for agent in agents {
        // SAFETY: the attribute is a 32-bit enumeration.
        match unsafe {
            runtime.attribute(runtime.0.hsa_agent_get_info, agent, HSA_AGENT_INFO_DEVICE)
        }? {
            HSA_DEVICE_TYPE_CPU => host_pools.extend(pools(runtime, agent)?),
            HSA_DEVICE_TYPE_GPU => gpus.push(agent),
            _ => {}
        }
    }
    usable(gpus, |index, handle| {
        Ok(&*Box::leak(Box::new(Agent::new(
            runtime,
            index,
            handle,
            &host_pools,
        )?)))
    })
}

/// The pools of an agent that can be allocated from, with their flags.
fn pools(runtime: &Runtime, agent: u64) -> Result<Vec<(u64, u32)>, Error> {
    let (mut all, mut found) = (Vec::<u64>::new(), Vec::new());
    let get = runtime.0.hsa_amd_memory_pool_get_info;
    // SAFETY: `collect` is given its list; the attributes are two 32-bit values and a bool.
    unsafe {
        call!(
            runtime,
            hsa_amd_agent_iterate_memory_pools(agent, collect, (&raw mut all).cast())
        )?;
        for pool in all {
            if runtime.attribute::<u32>(get, pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT)?
                == HSA_AMD_SEGMENT_GLOBAL
                && runtime.attribute::<u8>(
                    get,
                    pool,
                    HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED,
                )? != 0
            {
                found.push((
                    pool,
                    runtime.attribute(get, pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS)?,
                ));
            }
        }
    }
    Ok(found)
}

/// The agent's product name and its ISA's name.
fn names(runtime: &Runtime, agent: u64) -> Result<(String, String), Error> {
    let mut product = [0u8; 64];
    // SAFETY: the product name has 64 bytes, and the ISA's name the length that ROCr gives.
    unsafe {
        call!(
            runtime,
            hsa_agent_get_info(
                agent,
                HSA_AMD_AGENT_INFO_PRODUCT_NAME,
                product.as_mut_ptr().cast()
            )
        )?;
        let isa: u64 =
            runtime.attribute(runtime.0.hsa_agent_get_info, agent, HSA_AGENT_INFO_ISA)?;
        let len: u32 = runtime.attribute(
            runtime.0.hsa_isa_get_info_alt,
            isa,
            HSA_ISA_INFO_NAME_LENGTH,
        )?;
        let mut name = vec![0u8; len as usize + 1];
        call!(
            runtime,
            hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name.as_mut_ptr().cast())
        )?;
        Ok((text_in(&product), text_in(&name)))
    }
}

fn has_pcie_atomics(runtime: &Runtime, agent: u64, host_pool: u64) -> Result<bool, Error> {
    // SAFETY: the count is 32 bits wide, and there is room for one record per hop.
    unsafe {
        let get = |attribute, value| {
            call!(
                runtime,
                hsa_amd_agent_memory_pool_get_info(agent, host_pool, attribute, value)
            )
        };
        let mut hops = 0u32;
        get(
            HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS,
            (&raw mut hops).cast(),
        )?;
        if hops == 0 {
            // The memory is the GPU's own.
            return Ok(true);
        }
        let mut links = vec![hsa_amd_memory_pool_link_info_t::default(); hops as usize];
        get(
            HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO,
            links.as_mut_ptr().cast(),
        )?;
        Ok(links[0].atomic_support_32bit != 0 && links[0].atomic_support_64bit != 0)
    }
}

impl Agent {
    fn new(
        runtime: &'static Runtime,
        index: usize,
        handle: u64,
        host_pools: &[(u64, u32)],
    ) -> Result<Self, Error> {
        let (name, isa) = names(runtime, handle)?;
        let unusable = |why: &str| Error::UnusableGpu(format!("cannot use {name}: {why}"));
        let find = |pools: &[(u64, u32)], flags| {
            pools.iter().find(|pool| pool.1 == flags).map(|pool| pool.0)
        };
        let kernarg_pool = host_pools
            .iter()
            .find(|pool| pool.1 & KERNARG != 0)
            .map(|pool| pool.0);
        let kernarg_pool =
            kernarg_pool.ok_or_else(|| unusable("ROCr offers no memory for kernel arguments"))?;
        let device_pools = pools(runtime, handle)?;
        let device_pool = find(&device_pools, COARSE).or(find(&device_pools, FINE));
        Ok(Self {
            runtime,
            handle,
            idle_queues: Mutex::default(),
            device_pool: device_pool.ok_or_else(|| unusable("ROCr offers none of its memory"))?,
            kernarg_pool,
            coherent_pool: find(host_pools, FINE).or(find(host_pools, FINE | KERNARG)),
            staging: Mutex::default(),
            info: DeviceInfo {
                backend: BackendKind::Hsa,
                index,
                target: isa.parse().map_err(|error| unusable(&format!("{error}")))?,
                pcie_atomics: has_pcie_atomics(runtime, handle, kernarg_pool)?,
                name,
            },
        })
    }

    pub fn allocate_in(&self, pool: u64, len: usize) -> Result<Memory, Error> {
        let (runtime, mut address) = (self.runtime, 0);
        // SAFETY: the pool is one of ROCr's.
        unsafe {
            call!(
                runtime,
                hsa_amd_memory_pool_allocate(pool, len, 0, &mut address)
            )
        }
        .map_err(|error| Error::Runtime(format!("cannot allocate {len} bytes: {error}")))?;
        let mut memory = Memory::new(address, ptr::null_mut(), move || {
            // SAFETY: the address came from the pool, and is freed once.
            unsafe { (runtime.0.hsa_amd_memory_pool_free)(address) };
        });
        if pool != self.device_pool {
            // SAFETY: the list has one agent, and the address came from a pool.
            unsafe {
                call!(
                    runtime,
                    hsa_amd_agents_allow_access(1, &self.handle, ptr::null(), address)
                )
            }?;
            memory.host = address as *mut u8;
        }
        Ok(memory)
    }

    pub fn allocate_kernarg(&self, len: usize) -> Result<Memory, Error> {
        self.allocate_in(self.kernarg_pool, len)
    }

    /// Calls `copy` with the staging buffer, and the offset and length of each piece.
    pub fn staged(
        &self,
        len: usize,
        mut copy: impl FnMut(&Memory, usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut staging = self.staging.lock();
        let staging = match &mut *staging {
            Some(memory) => memory,
            empty => empty.insert(self.allocate_in(
                self.coherent_pool.unwrap_or(self.kernarg_pool),
                STAGING_BYTES,
            )?),
        };
        (0..len).step_by(STAGING_BYTES).try_for_each(|offset| {
            fault::ensure_none()?;
            copy(staging, offset, (len - offset).min(STAGING_BYTES))
        })
    }
}
