//! The GPU's side of expressions and programs.

pub use wavelibc::math::Float;

pub const ON_GPU: bool = true;

macro_rules! kernels {
    ($function:ident, $uniform:ident, $per_lane:ident) => {
        kernels!($function, $uniform = wavelibc::gpu::block_id().x);
        kernels!($function, $per_lane = wavelibc::gpu::thread_id().x);
    };
    ($function:ident, $name:ident = $row:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "gpu-kernel" fn $name(inputs: &[Row; 256], out: *mut Out) {
            let row = $row as usize;
            // SAFETY: both buffers have a row for each thread, and generated code is defined.
            unsafe { $function(inputs.get_unchecked(row), &mut *out.add(row)) }
        }
    };
}
