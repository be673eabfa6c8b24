//! What a server needs from a back end.

use crate::Error;

/// One loaded code object on one GPU. The serving thread never calls it, since a runtime call can
/// wait for the very kernel that is waiting for the server.
pub(crate) trait Link: Send {
    /// Allocates `len` bytes that both sides can reach. `None` if there is no memory of that kind.
    fn allocate(&self, len: usize, coherent: bool) -> Result<Option<Box<dyn SharedMemory>>, Error>;
    /// Copies the client from the device.
    fn read_client(&self, bytes: &mut [u8]) -> Result<(), Error>;
    /// Copies the client to the device.
    fn write_client(&self, bytes: &[u8]) -> Result<(), Error>;
}

/// Page-aligned host memory that is open to the GPU. Dropping it frees it.
pub(crate) trait SharedMemory: Send + Sync {
    /// Its address for the CPU.
    fn host(&self) -> *mut u8;
    /// Its address for the GPU.
    fn device(&self) -> u64;
}
