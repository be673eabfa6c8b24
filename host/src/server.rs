//! Completes the calls of one loaded code object.
//!
//! Data flows one way: `ring` → `records` → `calls` and `c_calls` → `streams` → the sink or a file.

mod abort;
mod c_calls;
mod calls;
mod console;
mod endings;
mod files;
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzzing;
mod link;
mod mailboxes;
mod options;
mod records;
mod region;
mod report;
mod request;
mod ring;
mod service;
mod streams;
mod thread;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, mem};

use wavelibc_wire::client::Client;
use wavelibc_wire::target::Vendor;
use wavelibc_wire::varargs::Layout;

pub use self::abort::drain_on_abort;
use self::console::Console;
use self::files::Files;
pub(crate) use self::link::{Link, SharedMemory};
pub use self::options::{Options, PrintfKind};
use self::region::Region;
pub use self::report::{Ending, Report};
use self::service::{Service, Setup};
use self::streams::Streams;
use self::thread::{ServingThread, Shared};
use crate::{CodeObject, Error};

/// The host's end of one loaded code object on one GPU.
///
/// Its owner, a module or an attachment, drops it only when no kernel is running, or after
/// abandoning it.
pub struct Server {
    shared: Arc<Shared>,
    thread: Option<ServingThread>,
    link: Box<dyn Link>,
    /// `None` once it has been leaked.
    memory: Option<Box<dyn SharedMemory>>,
    setup: Setup,
}

impl Server {
    /// No kernel of the code object may be running.
    pub(crate) fn attach(
        code: &CodeObject,
        link: Box<dyn Link>,
        options: Options,
    ) -> Result<Self, Error> {
        let layout = match code.target().vendor() {
            Vendor::Nvidia => Layout::Natural,
            _ => Layout::Packed,
        };
        Self::serve(Arc::clone(code.sites()), layout, link, options)
    }

    fn serve(
        sites: Arc<wavelibc_format::Sites>,
        layout: Layout,
        link: Box<dyn Link>,
        options: Options,
    ) -> Result<Self, Error> {
        let capacity = options.capacity()?;
        let files = Files::new(&options.allowed_dirs)?;
        let before = read_client(&*link)?;
        if before.ring.base != 0 && !abandoned().contains(&before.ring.base) {
            return Err(Error::Invalid(
                "a server is attached to this module already".into(),
            ));
        }
        let epoch = before.epoch.wrapping_add(1);
        let mut setup = Setup {
            capacity,
            live: true,
            sync: options.sync,
            epoch,
            layout,
        };
        let memory = allocate(&*link, &mut setup, options.kind)?;

        let mut console = Console::new(options.sink);
        if options.kind == PrintfKind::Auto && !setup.live {
            console.tell(
                "there is no coherent host memory, so output is buffered until each kernel ends",
            );
        }
        if before.dropped > 0 {
            console.report.dropped = before.dropped;
            console.tell(&format!(
                "{} earlier calls were dropped because no server was attached",
                before.dropped
            ));
        }
        // SAFETY: `drop` takes the service away before it frees the memory.
        let region = unsafe { Region::new(&*memory, setup.footprint()) };
        let mut service = Service::new(setup, region, sites, Streams::new(console, files));
        let client = service.reopen();
        let mut server = Self {
            shared: Shared::new(service),
            thread: None,
            link,
            memory: Some(memory),
            setup,
        };
        if setup.live {
            server.thread = Some(ServingThread::start(&server.shared)?);
        }
        server.link.write_client(&client.to_bytes())?;
        abort::register(&server.shared);
        Ok(server)
    }

    /// The kind in use, which is never `Auto`.
    pub fn kind(&self) -> PrintfKind {
        if self.setup.live {
            PrintfKind::Hostcall
        } else {
            PrintfKind::Buffered
        }
    }

    /// Delivers all that was published, steps over what was not, and makes ready for the next
    /// kernel. Every kernel of the code object must have ended or died.
    pub(crate) fn drain(&mut self) -> Result<Report, Error> {
        // After a fault the GPU may answer nothing; the stamps are enough to deliver the output.
        let client = self
            .memory
            .as_ref()
            .and_then(|_| read_client(&*self.link).ok());
        let (report, next) = self.with_service(|service| {
            if client.is_none() {
                service.stop();
            }
            (service.drain(client.as_ref()), service.reopen())
        });
        if client.is_some() {
            self.link.write_client(&next.to_bytes())?;
        }
        Ok(report)
    }

    /// Stops serving, for good. Kernels may be running: once they have used the room that they
    /// were given, their calls fail and are counted, and they go on.
    pub fn stop(&mut self) {
        self.thread = None;
        self.with_service(Service::stop);
    }

    /// Gives up on a kernel that may still be running: delivers what it has published, and leaves
    /// the ring mapped for good.
    pub(crate) fn abandon(&mut self) -> Report {
        self.stop();
        mem::forget(self.memory.take());
        self.with_service(|service| {
            abandoned().push(service.ring_address());
            service.drain(None)
        })
    }

    fn with_service<T>(&self, action: impl FnOnce(&mut Service) -> T) -> T {
        action(
            self.shared
                .visit()
                .as_mut()
                .expect("only `drop` takes the service"),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.memory.is_some() {
            // The sink has been told of any loss.
            let _ = self.drain();
            let detached = Client {
                epoch: self.setup.epoch,
                ..Client::DETACHED
            };
            if self.link.write_client(&detached.to_bytes()).is_err() {
                // The client still points there.
                mem::forget(self.memory.take());
            }
        }
        self.thread = None;
        self.shared.visit().take();
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("kind", &self.kind())
            .finish_non_exhaustive()
    }
}

/// The rings that clients still point to although their servers are gone. They are never freed, so
/// no live ring has one of these addresses.
fn abandoned() -> MutexGuard<'static, Vec<u64>> {
    static RINGS: Mutex<Vec<u64>> = Mutex::new(Vec::new());
    RINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_client(link: &dyn Link) -> Result<Client, Error> {
    let mut bytes = [0; Client::SIZE];
    link.read_client(&mut bytes)?;
    Ok(Client::from_bytes(bytes))
}

/// Gets the shared memory, and with it settles whether the server is live.
fn allocate(
    link: &dyn Link,
    setup: &mut Setup,
    kind: PrintfKind,
) -> Result<Box<dyn SharedMemory>, Error> {
    if kind != PrintfKind::Buffered {
        if let Some(memory) = link.allocate(setup.footprint(), true)? {
            return Ok(memory);
        }
        if kind == PrintfKind::Hostcall {
            return Err(Error::Invalid(
                "the hostcall kind needs coherent host memory, and this GPU has none: use the auto or buffered kind".into(),
            ));
        }
    }
    if setup.sync {
        return Err(Error::Invalid(
            "prints cannot wait for a buffered host: sync needs the hostcall kind".into(),
        ));
    }
    setup.live = false;
    // Coherent memory still shows what was published if the kernel dies.
    match link.allocate(setup.footprint(), true)? {
        Some(memory) => Some(memory),
        None => link.allocate(setup.footprint(), false)?,
    }
    .ok_or_else(|| Error::Runtime("this GPU cannot reach host memory".into()))
}
