//! Completes the calls of one loaded code object.
//!
//! Data flows one way: [`ring`] → [`calls`], or [`print`](mod@print) for those that do not wait → [`io`] → the
//! sink or a file. It knows no back end, only a [`Link`].

pub(crate) mod calls;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzzing;
mod handle;
mod io;
mod options;
mod print;
mod ring;
mod service;
mod thread;

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::calls::functions::Functions;
pub use self::handle::Server;
use self::io::console::Console;
use self::io::files::Files;
use self::io::folders::Folders;
use self::io::stdin::Stdin;
use self::io::streams::Streams;
pub(crate) use self::options::Grants;
pub use self::options::{LogLevel, Options, PrintfKind};
pub(crate) use self::ring::link::{Link, Loaded, SharedMemory};
use self::ring::orphan::Orphan;
use self::ring::region::Region;
use self::service::{Service, Setup};
use self::thread::{ServingThread, Shared};
use crate::Error;
use crate::process::{abort, orphans, servers};
use crate::report;
use crate::report::Report;

/// How long posted calls may still take once a launch has been given up.
const GRACE: Duration = Duration::from_millis(250);

/// Owns a server: its memory, its thread and its link to the GPU.
///
/// It may be dropped only when no kernel is running. Otherwise it must be abandoned.
pub(crate) struct Owner {
    shared: Arc<Shared>,
    thread: Option<ServingThread>,
    loaded: Loaded,
    /// `None` once it has been abandoned.
    memory: Option<Box<dyn SharedMemory>>,
    setup: Setup,
    /// Why the client could not be made ready for another kernel.
    unready: Option<String>,
    handle: Option<Server>,
}

impl Owner {
    /// Attaches a server. `previous` is dropped once the options have proved good. No kernel of the
    /// code object may be running.
    pub(crate) fn attach(
        loaded: Loaded,
        options: Options,
        previous: &mut Option<Self>,
    ) -> Result<Self, Error> {
        let mut setup = Setup {
            capacity: options.capacity()?,
            live: true,
            sync: options.sync,
            format_threads: options.threads()?,
            epoch: 0,
            layout: loaded.layout,
        };
        let poll_interval = options.interval()?;
        let ring = loaded.read_client()?.ring.base;
        if previous.is_none() && ring != 0 && !orphans::has(ring) {
            return Err(Error::Invalid(
                "a server is attached to this module already".into(),
            ));
        }
        let files = Files::new(Folders::new(&options)?);
        let functions = Functions::new(options.functions)?;
        let memory = allocate(&*loaded.link, &mut setup, options.kind)?;
        let mut console = Console::new(options.sink);
        console.on_loss = options.on_loss;

        *previous = None;
        let before = loaded.read_client()?;
        setup.epoch = before.epoch.wrapping_add(1);
        if options.kind == PrintfKind::Auto && !setup.live {
            console.tell(
                "there is no coherent host memory, so output is buffered until each kernel ends",
            );
        }
        let unread = orphans::take_unread_calls(before.ring.base);
        console.tell_dropped(before.dropped.saturating_add(unread), |calls| {
            format!(
                "{} because no server was attached",
                report::dropped(calls, "earlier call")
            )
        });

        // SAFETY: `drop` and `abandon` take the service away before they part with the memory.
        let region = unsafe { Region::new(&*memory, setup.footprint()) };
        let streams = Streams::new(console, files, Stdin::new(options.stdin));
        let mut service =
            Service::new(setup, region, Arc::clone(&loaded.sites), streams, functions);
        let client = service.reopen();
        let mut owner = Self {
            shared: Shared::new(service),
            thread: None,
            loaded,
            memory: Some(memory),
            setup,
            unready: None,
            handle: None,
        };
        if setup.live {
            owner.thread = Some(ServingThread::start(&owner.shared, poll_interval)?);
        }
        if owner.loaded.may_abort {
            abort::guard_unanswered_calls()?;
        }
        owner.loaded.write_client(&client)?;
        servers::register(Arc::downgrade(&owner.shared) as _);
        Ok(owner)
    }

    /// Whether it serves while kernels run.
    pub(crate) fn is_live(&self) -> bool {
        self.setup.live
    }

    /// Made afresh, since the last one may have been swapped for another module's.
    pub(crate) fn handle(&mut self) -> &mut Server {
        self.handle.insert(Server {
            shared: Arc::clone(&self.shared),
            kind: match self.setup.live {
                true => PrintfKind::Hostcall,
                false => PrintfKind::Buffered,
            },
        })
    }

    /// Delivers all that was published, steps over what was not, and makes ready for the next
    /// kernel. Every kernel of the code object must have ended or died.
    ///
    /// It waits for posted calls of host functions, unless the launch `is_interrupted`.
    pub(crate) fn drain(&mut self, is_interrupted: &dyn Fn() -> bool) -> Report {
        let start = Instant::now();
        let give_up = || start.elapsed() > GRACE && is_interrupted();
        // After a failed kernel the GPU may answer nothing; the stamps are enough to deliver the output.
        let client = self.ensure_ready().and_then(|()| self.loaded.read_client());
        let (report, next) = {
            let mut service = self.shared.visit();
            let service = service.as_mut().expect("it lasts as long as its owner");
            if client.is_err() {
                service.stop();
            }
            (
                service.drain(client.as_ref().ok(), &give_up),
                service.reopen(),
            )
        };
        if let Err(error) = client.and_then(|_| self.loaded.write_client(&next)) {
            self.shared.stop();
            self.unready.get_or_insert(error.to_string());
        }
        report
    }

    /// Fails if a drain could not reach the client.
    pub(crate) fn ensure_ready(&self) -> Result<(), Error> {
        (self.unready.clone()).map_or(Ok(()), |why| Err(Error::Runtime(why)))
    }

    /// Gives up on a kernel that may still be running: delivers what it has published, and leaves
    /// the ring mapped. It makes no runtime call.
    pub(crate) fn abandon(mut self) -> Report {
        self.thread = None;
        let service = self.shared.visit().take();
        let (Some(mut service), Some(memory)) = (service, self.memory.take()) else {
            unreachable!("they last as long as their owner");
        };
        service.stop();
        let start = Instant::now();
        let report = service.drain(None, &|| start.elapsed() > GRACE);
        orphans::keep(Box::new(Orphan {
            memory,
            len: self.setup.footprint(),
            rings: service.into_rings(),
        }));
        report
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        if self.memory.is_some() {
            // The sink is told of any loss.
            self.drain(&|| false);
            if self.loaded.write_client(&self.setup.detached()).is_err() {
                // The client still points there.
                mem::forget(self.memory.take());
            }
        }
        self.thread = None;
        self.shared.visit().take();
    }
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
