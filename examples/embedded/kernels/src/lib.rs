#![no_std]
#![feature(abi_gpu_kernel)]

/// Clamps negative values to zero, and says which they were.
///
/// # Safety
/// `values` has an element for each thread.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn clamp(values: *mut f32) {
    let i = wavelibc::gpu::thread_id().x as usize;
    // SAFETY: this element is this thread's alone.
    let value = unsafe { &mut *values.add(i) };
    if *value < 0.0 {
        wavelibc::println!("values[{i}] = {value} is negative");
        *value = 0.0;
    }
}
