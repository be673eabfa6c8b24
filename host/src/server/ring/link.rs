//! All that a server needs of the world outside it.

use std::sync::Arc;

use wavelibc_format::Sites;
use wavelibc_wire::client::Client;
use wavelibc_wire::varargs::Layout;

use crate::Error;

/// A way to reach a GPU's memory. The serving thread never uses it, since a runtime call can wait
/// for the very kernel that is waiting for the server.
pub(crate) trait Link: Send {
    /// Allocates `len` bytes that both sides can reach. `None` if there is no memory of that kind.
    fn allocate(&self, len: usize, coherent: bool) -> Result<Option<Box<dyn SharedMemory>>, Error>;
    /// Copies from the GPU.
    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error>;
    /// Copies to the GPU.
    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error>;
}

/// Page-aligned host memory that is open to the GPU. Dropping it frees it.
pub(crate) trait SharedMemory: Send + Sync {
    /// Its address for the CPU.
    fn host(&self) -> *mut u8;
    /// Its address for the GPU.
    fn device(&self) -> u64;
}

/// A loaded code object, as its server sees it.
pub(crate) struct Loaded {
    pub link: Box<dyn Link>,
    pub client_address: u64,
    /// The macros' formats. They are in the file only, and not on the GPU.
    pub sites: Arc<Sites>,
    /// How the GPU lays out a `va_list`.
    pub layout: Layout,
    /// Whether a runtime runs the kernels. It may abort the process when one dies.
    pub may_abort: bool,
}

impl Loaded {
    pub(crate) fn read_client(&self) -> Result<Client, Error> {
        let mut client = Client::DETACHED;
        self.link
            .read(self.client_address, bytemuck::bytes_of_mut(&mut client))?;
        Ok(client)
    }

    pub(crate) fn write_client(&self, client: &Client) -> Result<(), Error> {
        self.link
            .write(self.client_address, bytemuck::bytes_of(client))
    }
}
