//! The reference call with the `println!` of `amdgpu-device-libs`.

#![no_std]
#![feature(abi_gpu_kernel)]

use amdgpu_device_libs::prelude::*;

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn reference(values: *mut f32) {
    let i = workitem_id_x() as i32;
    // SAFETY: `values` has an element for each thread of a workgroup.
    let value = unsafe { &mut *values.add(i as usize) };
    let x = *value;
    println!("i={i} x={x:.6}");
    *value = x + 1.0;
}
