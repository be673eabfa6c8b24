//! A queue that runs one kernel at a time. Destroying it is the only way to kill a kernel.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;
use std::{mem, ptr};

use super::abi::*;
use super::{Runtime, call, fault};
use crate::backend::{Dispatch, Run};
use crate::{Error, Failure};

/// The smallest queue that ROCr makes.
const PACKETS: u32 = 64;
/// How often a wait looks for errors, since a kernel that has died completes no signal.
const WAITS_PER_SECOND: u64 = 50;

const HEADER: u32 = HSA_PACKET_TYPE_KERNEL_DISPATCH
    | 1 << HSA_PACKET_HEADER_BARRIER
    | HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE
    | HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;

pub(super) struct Queue {
    runtime: &'static Runtime,
    queue: *mut hsa_queue_t,
    completion: u64,
    /// The status that ROCr gave the queue's callback.
    error: Arc<AtomicU32>,
    wait_ticks: u64,
}

// SAFETY: ROCr's queues and signals may be used from any thread.
unsafe impl Send for Queue {}

/// # Safety
/// `error` points to a live `AtomicU32`.
unsafe extern "C" fn record_error(status: u32, _: *mut hsa_queue_t, error: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { &*error.cast::<AtomicU32>() }.store(status, Ordering::Release);
}

impl Queue {
    pub fn new(runtime: &'static Runtime, agent: u64) -> Result<Self, Error> {
        let mut this = Self {
            runtime,
            queue: ptr::null_mut(),
            completion: 0,
            error: Arc::default(),
            wait_ticks: 0,
        };
        let (error, unknown) = (Arc::as_ptr(&this.error).cast_mut().cast(), u32::MAX);
        let mut hertz = 0u64;
        // SAFETY: the frequency is 64 bits wide, and `drop` keeps `error` alive as long as the queue.
        unsafe {
            call!(
                runtime,
                hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, (&raw mut hertz).cast())
            )?;
            call!(
                runtime,
                hsa_signal_create(0, 0, ptr::null(), &mut this.completion)
            )?;
            let kind = HSA_QUEUE_TYPE_MULTI;
            call!(
                runtime,
                hsa_queue_create(
                    agent,
                    PACKETS,
                    kind,
                    record_error,
                    error,
                    unknown,
                    unknown,
                    &mut this.queue
                )
            )?;
        }
        this.wait_ticks = hertz / WAITS_PER_SECOND;
        Ok(this)
    }

    /// After a failure the queue must be dropped.
    pub fn run(&self, dispatch: &Dispatch, descriptor: u64, kernarg: u64) -> Run {
        let _watch = fault::Watch::start();
        let start = Instant::now();
        self.submit(dispatch, descriptor, kernarg);
        let wait = self.runtime.0.hsa_signal_wait_scacquire;
        loop {
            // SAFETY: the signal lives as long as `self`.
            let value = unsafe {
                wait(
                    self.completion,
                    HSA_SIGNAL_CONDITION_LT,
                    1,
                    self.wait_ticks,
                    HSA_WAIT_STATE_BLOCKED,
                )
            };
            // Acquire: pairs with the release in `record_error`.
            let failure = match self.error.load(Ordering::Acquire) {
                HSA_STATUS_SUCCESS if value < 1 => None,
                HSA_STATUS_SUCCESS => match fault::recorded() {
                    Some(fault) => Some(Failure::Fault(fault.into())),
                    None => match dispatch.interruption(start) {
                        None => continue,
                        interruption => interruption,
                    },
                },
                HSA_STATUS_ERROR_EXCEPTION => {
                    Some(Failure::Trap("ROCr reports a hardware exception".into()))
                }
                status => Some(Failure::Fault(self.runtime.describe(status))),
            };
            return Run::ended(start, failure);
        }
    }

    fn submit(&self, dispatch: &Dispatch, descriptor: u64, kernarg: u64) {
        let [workgroup_size_x, workgroup_size_y, workgroup_size_z] =
            dispatch.block.map(|size| size as u16);
        let [grid_size_x, grid_size_y, grid_size_z] = dispatch.work_items();
        let packet = hsa_kernel_dispatch_packet_t {
            workgroup_size_x,
            workgroup_size_y,
            workgroup_size_z,
            grid_size_x,
            grid_size_y,
            grid_size_z,
            private_segment_size: dispatch.stack,
            group_segment_size: dispatch.lds(),
            kernel_object: descriptor,
            kernarg_address: kernarg,
            completion_signal: self.completion,
            ..Default::default()
        };
        let calls = &self.runtime.0;
        // SAFETY: every earlier packet has completed, so the slot is free. The GPU reads it only
        // once its header is valid, and the header is stored last.
        unsafe {
            (calls.hsa_signal_store_screlease)(self.completion, 1);
            let index = (calls.hsa_queue_add_write_index_relaxed)(self.queue, 1);
            let slot = (*self.queue)
                .base_address
                .add((index % u64::from((*self.queue).size)) as usize)
                .cast::<u32>();
            slot.add(1).copy_from(
                (&raw const packet).cast::<u32>().add(1),
                size_of_val(&packet) / 4 - 1,
            );
            AtomicU32::from_ptr(slot).store(
                HEADER | u32::from(dispatch.dimensions()) << 16,
                Ordering::Release,
            );
            (calls.hsa_signal_store_screlease)((*self.queue).doorbell_signal, index as i64);
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        let calls = &self.runtime.0;
        // SAFETY: each handle was made by `new`, and nothing uses it after this.
        unsafe {
            if !self.queue.is_null() {
                (calls.hsa_queue_inactivate)(self.queue);
                if fault::recorded().is_some() {
                    // ROCr's destructor would wait for a handler that the page fault has removed.
                    mem::forget(Arc::clone(&self.error));
                    return;
                }
                (calls.hsa_queue_destroy)(self.queue);
            }
            if self.completion != 0 {
                (calls.hsa_signal_destroy)(self.completion);
            }
        }
    }
}
