//! A queue that runs one kernel at a time. Destroying it is the only way to kill a kernel.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;
use std::{mem, ptr};

use super::abi::*;
use super::agent::Agent;
use super::{Runtime, call, fault};
use crate::backend::{Dispatch, Run};
use crate::{Error, Failure};

/// The smallest queue that ROCr makes.
const PACKETS: u32 = 64;
/// How often a wait looks for errors, since a kernel that has died completes no signal.
const WAITS_PER_SECOND: u64 = 50;

/// How many of those a write-back may take.
const WRITE_BACK_WAITS: u64 = 5 * WAITS_PER_SECOND;

/// The header of any packet, but for its type.
const FENCES: u32 = 1 << HSA_PACKET_HEADER_BARRIER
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
        let header = HSA_PACKET_TYPE_KERNEL_DISPATCH | u32::from(dispatch.dimensions()) << 16;
        self.submit(header, packet_of(dispatch, descriptor, kernarg));
        loop {
            let is_complete = self.wait();
            // Acquire: pairs with the release in `record_error`.
            let failure = match self.error.load(Ordering::Acquire) {
                HSA_STATUS_SUCCESS if is_complete => None,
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

    /// Runs a packet that does nothing but for its fences.
    pub fn write_back(&self) {
        // A barrier has its signal where a dispatch has, and zeros are no dependencies.
        self.submit(HSA_PACKET_TYPE_BARRIER_AND, Default::default());
        _ = (0..WRITE_BACK_WAITS).any(|_| self.wait());
    }

    /// Waits a short while, and says whether the packet has completed.
    fn wait(&self) -> bool {
        let wait = self.runtime.0.hsa_signal_wait_scacquire;
        // SAFETY: the signal lives as long as `self`.
        unsafe {
            wait(
                self.completion,
                HSA_SIGNAL_CONDITION_LT,
                1,
                self.wait_ticks,
                HSA_WAIT_STATE_BLOCKED,
            ) < 1
        }
    }

    fn submit(&self, header: u32, mut packet: hsa_kernel_dispatch_packet_t) {
        packet.completion_signal = self.completion;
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
            AtomicU32::from_ptr(slot).store(header | FENCES, Ordering::Release);
            (calls.hsa_signal_store_screlease)((*self.queue).doorbell_signal, index as i64);
        }
    }
}

fn packet_of(dispatch: &Dispatch, descriptor: u64, kernarg: u64) -> hsa_kernel_dispatch_packet_t {
    let [workgroup_size_x, workgroup_size_y, workgroup_size_z] =
        dispatch.block.map(|size| size as u16);
    let [grid_size_x, grid_size_y, grid_size_z] = dispatch.work_items();
    hsa_kernel_dispatch_packet_t {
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
        ..Default::default()
    }
}

impl Agent {
    /// Runs `work` on an idle queue, and keeps that if `work` says so.
    pub(super) fn with_queue<T>(&self, work: impl FnOnce(&Queue) -> (T, bool)) -> Result<T, Error> {
        let idle = || self.idle_queues.lock();
        let queue = idle().pop();
        let queue = queue.map_or_else(|| Queue::new(self.runtime, self.handle), Ok)?;
        let (result, is_sound) = work(&queue);
        if is_sound {
            idle().push(queue);
        }
        Ok(result)
    }

    /// Brings the stores of a kernel that was killed to memory. Each of an MI300's chiplets has its
    /// own L2, and the kernel's packet never got to its release.
    pub(super) fn write_back(&self) {
        if fault::recorded().is_none() {
            // If there is no queue to be had, there is no copy to be made either.
            _ = self.with_queue(|queue| (queue.write_back(), true));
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
