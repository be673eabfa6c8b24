//! Memory that kernels take as arguments.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::{fmt, slice};

use bytemuck::Pod;

use crate::backend::Memory;
use crate::{Error, Gpu};

/// An array in the GPU's own memory.
pub struct Buffer<T> {
    pub(crate) gpu: Gpu,
    memory: Memory,
    len: usize,
    element: PhantomData<T>,
}

/// Words of host memory that the host and a running kernel both see.
///
/// Use atomic loads and stores on both sides. A kernel's read-modify-write needs PCIe atomics.
pub struct HostBuffer {
    pub(crate) gpu: Gpu,
    memory: Memory,
    len: usize,
}

/// At least 1, since no runtime allocates nothing.
fn allocation_size<T>(len: usize) -> Result<usize, Error> {
    let bytes = len
        .checked_mul(size_of::<T>())
        .filter(|&bytes| bytes <= isize::MAX as usize / 2);
    bytes
        .map(|bytes| bytes.max(1))
        .ok_or_else(|| Error::Invalid(format!("a buffer of {len} elements is too large")))
}

impl Gpu {
    /// `len` elements, all bytes zero.
    pub fn buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>, Error> {
        let buffer = self.uninitialised(len)?;
        self.device.clear(buffer.address(), len * size_of::<T>())?;
        Ok(buffer)
    }

    /// A copy of `values`.
    pub fn buffer_from<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>, Error> {
        let buffer = self.uninitialised(values.len())?;
        buffer.write(values)?;
        Ok(buffer)
    }

    fn uninitialised<T>(&self, len: usize) -> Result<Buffer<T>, Error> {
        let memory = self.device.allocate(allocation_size::<T>(len)?)?;
        Ok(Buffer {
            gpu: self.clone(),
            memory,
            len,
            element: PhantomData,
        })
    }

    /// `len` words of coherent host memory, all zero.
    pub fn host_buffer(&self, len: usize) -> Result<HostBuffer, Error> {
        let bytes = allocation_size::<u32>(len)?;
        let memory = self.device.allocate_host(bytes, true)?;
        let memory =
            memory.ok_or_else(|| Error::Runtime("this GPU has no coherent host memory".into()))?;
        // SAFETY: the allocation has that length, and nothing else knows it yet.
        unsafe { memory.host.write_bytes(0, bytes) };
        Ok(HostBuffer {
            gpu: self.clone(),
            memory,
            len,
        })
    }
}

impl<T> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Where kernels find it.
    pub fn address(&self) -> u64 {
        self.memory.address
    }
}

impl<T: Pod> Buffer<T> {
    /// Copies all of it to the host.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        let mut values = vec![T::zeroed(); self.len];
        if size_of_val(&values[..]) > 0 {
            self.gpu
                .device
                .read(self.address(), bytemuck::cast_slice_mut(&mut values))?;
        }
        Ok(values)
    }

    /// Overwrites its first elements.
    pub fn write(&self, values: &[T]) -> Result<(), Error> {
        if values.len() > self.len {
            return Err(Error::Invalid(format!(
                "{} elements do not fit a buffer of {}",
                values.len(),
                self.len
            )));
        }
        match size_of_val(values) {
            0 => Ok(()),
            _ => self
                .gpu
                .device
                .write(self.address(), bytemuck::cast_slice(values)),
        }
    }
}

impl HostBuffer {
    /// Where kernels find it.
    pub fn address(&self) -> u64 {
        self.memory.address
    }
}

impl Deref for HostBuffer {
    type Target = [AtomicU32];

    fn deref(&self) -> &[AtomicU32] {
        // SAFETY: the allocation is page-aligned, initialised, `len` words long and lives as long as `self`.
        unsafe { slice::from_raw_parts(self.memory.host.cast(), self.len) }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} elements at {:#x})", self.len, self.address())
    }
}

impl fmt::Debug for HostBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HostBuffer({} words at {:#x})", self.len, self.address())
    }
}
