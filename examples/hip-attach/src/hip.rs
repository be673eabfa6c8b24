//! Stands for the HIP bindings that the application already has. Nothing here knows wavelibc.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

pub type Handle = *mut c_void;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Hip(pub &'static libloading::Library);

/// Calls a HIP function whose arguments have the given types, and checks its status.
#[macro_export]
macro_rules! call {
    ($hip:expr, $name:ident($($argument:expr => $type:ty),*)) => {{
        let name = stringify!($name);
        match $hip.0.get::<unsafe extern "C" fn($($type),*) -> i32>(name.as_bytes()).expect(name)($($argument),*) {
            0 => Ok(()),
            status => Err(format!("{name} failed with error {status}")),
        }
    }};
}

impl Hip {
    pub fn open() -> Result<Self> {
        // SAFETY: HIP's initialisers have no preconditions.
        let library = unsafe { libloading::Library::new("libamdhip64.so") }?;
        Ok(Self(Box::leak(Box::new(library))))
    }

    pub fn load_module(&self, elf: &[u8]) -> Result<Handle> {
        let (mut module, elf) = (ptr::null_mut(), elf.to_vec().leak());
        // SAFETY: the bytes are a code object, and are never freed.
        unsafe {
            call!(self, hipModuleLoadData(&mut module => &mut Handle, elf.as_ptr() => *const u8))
        }?;
        Ok(module)
    }

    pub fn create_stream(&self) -> Result<Handle> {
        let mut stream = ptr::null_mut();
        // SAFETY: the call only stores a handle.
        unsafe { call!(self, hipStreamCreate(&mut stream => &mut Handle)) }?;
        Ok(stream)
    }

    /// Starts one workgroup. HIP takes as many bytes of each argument as its parameter has.
    pub fn launch(
        &self,
        module: Handle,
        kernel: &CStr,
        threads: u32,
        stream: Handle,
        arguments: &[u64],
    ) -> Result<()> {
        let mut function = ptr::null_mut();
        let arguments: Vec<&u64> = arguments.iter().collect();
        // SAFETY: the module is loaded, and HIP copies the arguments before it returns.
        unsafe {
            call!(self, hipModuleGetFunction(&mut function => &mut Handle, module => Handle, kernel.as_ptr() => *const c_char))?;
            call!(self, hipModuleLaunchKernel(
                function => Handle,
                1 => u32, 1 => u32, 1 => u32,
                threads => u32, 1 => u32, 1 => u32,
                0 => u32,
                stream => Handle,
                arguments.as_ptr() => *const &u64,
                ptr::null_mut() => Handle
            ))?;
        }
        Ok(())
    }
}
