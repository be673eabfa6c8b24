//! Serves the code objects of a program that knows nothing of wavelibc, as a tool that ROCr loads.
//!
//! It is the body of `libwavelibc.so`, and no part of this crate's API.

mod table;

use std::ffi::c_void;
use std::io::{self, ErrorKind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once, OnceLock};

use parking_lot::{Mutex, MutexGuard, RwLock};
use wavelibc_wire::{client, heap, process};

use super::signals::without_signals;
use super::termination::{drain_on_termination, without_termination};
use super::{exit, stdout};
use crate::backend::Image;
use crate::backend::hsa::frozen::{self, Found};
use crate::code_object::CONSTRUCTORS;
use crate::module::link;
use crate::module::placed::Placed;
use crate::module::program_memory::ProgramMemory;
use crate::server::Owner;
use crate::{CodeObject, Error, Failure, Options, Server};

/// What the library around this module adds.
pub struct Host {
    /// Gives those for each code object of ours, as it is loaded.
    pub options: fn() -> Result<Options, String>,
    /// Runs when text has been lost for the first time.
    pub on_loss: fn(),
    /// Runs when the process exits.
    pub at_exit: fn(),
}

static HOST: OnceLock<Host> = OnceLock::new();

/// A forked child has no serving threads, and its parent's output is not its own to deliver.
static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// No runtime call is made under either lock, since that may come back through the table.
static SERVED: Mutex<Vec<Served>> = Mutex::new(Vec::new());
static SERVERS: RwLock<Vec<(u64, Server)>> = RwLock::new(Vec::new());

struct Served {
    executable: u64,
    /// That of its client, if it has one.
    address: u64,
    /// `None` under `no-print`.
    owner: Option<Owner>,
    program_memory: ProgramMemory,
    /// They may have allocated already.
    has_constructors: bool,
}

fn served() -> MutexGuard<'static, Vec<Served>> {
    SERVED.lock()
}

pub(crate) fn is_loaded() -> bool {
    HOST.get().is_some()
}

/// Puts the tool between a program and ROCr. False if this ROCr's table is of another kind.
///
/// # Safety
/// `table` is the one that ROCr has passed to `OnLoad`, which is still running.
pub unsafe fn load(table: *mut c_void, host: Host) -> bool {
    extern "C" fn forked() {
        IS_FORKED.store(true, Relaxed);
    }
    if HOST.set(host).is_ok() {
        // SAFETY: it is a plain function that does not unwind, in a library that is never unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(forked)) };
        exit::OF_THE_TOOL.get_or_init(|| at_exit);
        exit::add_hook();
    }
    // SAFETY: the caller's promise.
    let is_wrapped = unsafe { table::wrap(table) };
    if !is_wrapped {
        tell("this ROCr's table of functions is not known, so no kernel will be served");
    }
    is_wrapped
}

fn host() -> &'static Host {
    HOST.get().expect("the tool is loaded")
}

fn on_loss(error: &io::Error) {
    static FIRST: Once = Once::new();
    if error.kind() == ErrorKind::BrokenPipe {
        // SAFETY: the call has no pointer. The system's own signal went to a thread that blocks it.
        unsafe { libc::kill(libc::getpid(), libc::SIGPIPE) };
    }
    FIRST.call_once(|| {
        tell(&Failure::Output(error.to_string()).to_string());
        (host().on_loss)();
    });
}

fn tell(message: &str) {
    // There is nowhere else to say it.
    let _ = stdout::report(message);
}

/// # Safety
/// The executable has just been frozen.
unsafe fn frozen(executable: u64) {
    // SAFETY: the caller's promise.
    let found =
        unsafe { frozen::find(executable, &[client::SYMBOL, heap::SYMBOL, process::SYMBOL]) };
    let serve_all = |found: Vec<Found>| {
        found
            .into_iter()
            .try_for_each(|each| serve(executable, each))
    };
    if let Err(error) = found.and_then(|found| without_signals(|| serve_all(found))) {
        tell(&format!(
            "a code object cannot be served, so its calls will fail: {error}"
        ));
    }
}

fn serve(executable: u64, found: Found) -> Result<(), Error> {
    let Found {
        device,
        bytes,
        name,
        address,
    } = found;
    let mut options = (host().options)().map_err(Error::Invalid)?;
    options.on_loss = Some(Box::new(on_loss));
    let code = CodeObject::parse(bytes)?;
    let image: Arc<dyn Image> = Arc::new(Placed::new(&code, name, address)?);
    let mut program_memory = ProgramMemory::new(&device, &*image, &code)?;
    let grants = program_memory.check(&options.grants)?;
    crate::drain_on_abort(|_| {})?;
    drain_on_termination();
    let attach = || link::attach(&device, &image, &code, options, &mut None);
    let mut owner = (name == client::SYMBOL).then(attach).transpose()?;
    let given = program_memory.give(grants);
    let server = owner
        .as_mut()
        .map(|owner| (address, owner.handle().duplicate()));
    SERVERS.write().extend(server);
    served().push(Served {
        executable,
        address,
        owner,
        program_memory,
        has_constructors: code.has_kernel(CONSTRUCTORS),
    });
    given
}

/// Takes those out of service that `chosen` accepts. Dropping one drains it.
fn take(chosen: impl Fn(&Served) -> bool) -> Vec<Served> {
    if IS_FORKED.load(Relaxed) {
        return Vec::new();
    }
    let taken: Vec<Served> = served().extract_if(.., |each| chosen(each)).collect();
    let mut servers = SERVERS.write();
    servers.retain(|(address, _)| taken.iter().all(|each| each.address != *address));
    taken
}

fn destroying(executable: u64) {
    without_termination(|| drop(take(|each| each.executable == executable)));
}

fn for_each_server(action: fn(&Server)) {
    if !IS_FORKED.load(Relaxed) {
        let servers = SERVERS.read();
        without_termination(|| servers.iter().for_each(|(_, server)| action(server)));
    }
}

/// The program may be about to learn that a kernel has ended.
fn catch_up() {
    for_each_server(Server::catch_up);
}

/// The program is about to learn that a kernel has been killed, and may never call anything again.
fn conclude() {
    for_each_server(Server::conclude);
}

/// Kernels may still be running, so nothing is freed.
fn at_exit() {
    for Served {
        owner,
        mut program_memory,
        ..
    } in take(|_| true)
    {
        program_memory.leak();
        if let Some(mut owner) = owner {
            // Only the GPU knows how many calls a buffered server has dropped.
            without_termination(|| {
                if !owner.is_live() {
                    owner.drain(&|| false);
                }
                owner.abandon();
            });
        }
    }
    (host().at_exit)();
}

/// Stops serving the code object whose client is at `address`. None of its kernels may be running.
pub fn leave(address: u64) {
    for mut each in take(|each| each.address == address) {
        each.owner = None;
        // Otherwise the next server finds the heap and keeps it.
        if each.has_constructors || each.program_memory.take_back().is_err() {
            each.program_memory.leak();
        }
    }
}
