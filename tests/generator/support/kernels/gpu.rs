//! The GPU's side of a generated kernel.

pub use wavelibc::gpu::barrier;

macro_rules! kernel {
    (fn $name:ident $parameters:tt $body:block) => {
        #[unsafe(no_mangle)]
        pub extern "gpu-kernel" fn $name $parameters $body
    };
}

macro_rules! println {
    ($($call:tt)*) => { wavelibc::println!($($call)*) };
}

macro_rules! printf {
    ($($call:tt)*) => { wavelibc::printf!($($call)*) };
}

macro_rules! variadic_printf {
    ($format:literal $(, $argument:expr)*) => {
        // SAFETY: the format ends with a zero, and the generator gives it matching arguments.
        unsafe { wavelibc::printf(concat!($format, "\0").as_ptr().cast() $(, $argument)*) }
    };
}

#[inline(always)]
pub fn thread() -> u32 {
    wavelibc::gpu::thread_id().x
}

#[inline(always)]
pub fn block() -> u32 {
    wavelibc::gpu::block_id().x
}
