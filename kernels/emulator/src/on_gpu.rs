//! What the kernels have in common.

pub use core::arch::amdgpu as isa;

/// Defines kernels whose only duty to the caller is valid pointers.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        extern "gpu-kernel" fn $name($($argument: $type),*) $body
    )*};
}

/// Makes two kernels of each function. In `NAME` every lane has its own inputs; in `NAME_uniform`
/// every workgroup has, so the compiler uses the scalar unit.
macro_rules! cases {
    ($($name:ident $function:expr;)*) => {$(
        mod $name {
            use super::*;
            const FUNCTION: fn(u64, u64, u64) -> u64 = $function;

            #[unsafe(export_name = stringify!($name))]
            extern "gpu-kernel" fn per_lane(inputs: &crate::Array<[u64; 3]>, outputs: &mut crate::Array<u64>) {
                let [a, b, c] = inputs[crate::thread()];
                outputs[crate::thread()] = FUNCTION(a, b, c);
            }

            #[unsafe(export_name = concat!(stringify!($name), "_uniform"))]
            extern "gpu-kernel" fn per_group(inputs: &crate::Array<[u64; 3]>, outputs: &mut crate::Array<u64>) {
                let [a, b, c] = inputs[crate::group()];
                outputs[crate::group()] = FUNCTION(a, b, c);
            }
        }
    )*};
}

/// Longer than any buffer of the tests.
pub type Array<T> = [T; 1 << 20];

pub const GROUP: usize = 96;

pub fn group() -> usize {
    isa::workgroup_id_x() as usize
}

pub fn thread() -> usize {
    group() * GROUP + isa::workitem_id_x() as usize
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
