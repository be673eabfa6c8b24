//! A code object on a GPU, with the server that completes its calls.

mod attachment;
pub(crate) mod closed_pipe;
mod globals;
pub(crate) mod link;
pub(crate) mod placed;
pub(crate) mod program_memory;
mod take_over;
mod unserved;

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wavelibc_wire::target::TargetId;

pub use self::attachment::Attachment;
use self::closed_pipe::ClosedPipe;
use self::program_memory::ProgramMemory;
use self::unserved::Unserved;
use crate::backend::{Dispatch, Image, Run};
use crate::code_object::{CodeObject, DESTRUCTORS};
use crate::process::core_dumps::NoCoreDumps;
use crate::server::{Options, Owner, Server};
use crate::{Ending, Error, Failure, Gpu, Launch, Outcome, Report};

/// A loaded code object. It runs one launch at a time; load it again for another at once.
///
/// Dropping it runs the code's destructors, if its last launch succeeded.
pub struct Module {
    // Dropped before the image, which holds its client.
    server: Option<Owner>,
    unserved: Option<Unserved>,
    program_memory: ProgramMemory,
    closed_pipe: ClosedPipe,
    image: Arc<dyn Image>,
    code: CodeObject,
    gpu: Gpu,
    /// A kernel was given up on and may still be running.
    stuck: bool,
    /// Its constructors have yet to run.
    is_fresh: bool,
    /// The time-out of the last launch, if that succeeded.
    last_success: Option<Option<Duration>>,
}

impl Gpu {
    /// Loads a code object and, if wavelibc is linked into it, attaches a server.
    pub fn load(&self, code: &CodeObject, options: Options) -> Result<Module, Error> {
        if code.uses_llvm_rpc() && code.wire_version().is_none() {
            return Err(Error::CodeObject(
                "the code object uses the llvm-rpc transport: run it with LLVM's offload runtime \
                 (liboffload or OpenMP), or build it without that feature"
                    .into(),
            ));
        }
        let mut module = self.load_detached(code)?;
        if module.code.wire_version().is_some() {
            module.attach(options)?;
        } else {
            (module.program_memory).give(module.program_memory.check(&options.grants)?)?;
            module.unserved = Unserved::new(&*module.image, &module.code, options.sink)?;
        }
        Ok(module)
    }

    /// Loads a code object with no server: its prints fail until one is attached.
    pub fn load_detached(&self, code: &CodeObject) -> Result<Module, Error> {
        let code = code_for(code, self.info().target)?;
        let image: Arc<dyn Image> = self.device.load(&code)?.into();
        take_over::take_over(&*image, &code)?;
        Ok(Module {
            server: None,
            unserved: None,
            program_memory: ProgramMemory::new(&self.device, &*image, &code)?,
            closed_pipe: ClosedPipe::default(),
            image,
            code,
            gpu: self.clone(),
            stuck: false,
            is_fresh: true,
            last_success: None,
        })
    }
}

/// A real GPU is in one mode or the other. An emulated one may leave a mode open, and then takes both.
fn code_for(code: &CodeObject, device: TargetId) -> Result<CodeObject, Error> {
    let wanted = code.target();
    let mut modes = wanted.features().into_iter().zip(device.features());
    let conflict = modes.any(|((_, ours), (_, theirs))| {
        ours.sign().zip(theirs.sign()).is_some_and(|(a, b)| a != b)
    });
    match code.for_device(&device) {
        Err(Error::TargetMismatch(_)) if !conflict && wanted.processor().runs_on(&device) => {
            Ok(code.clone())
        }
        chosen => chosen,
    }
}

/// Runs kernels as one: until one fails, and within the first one's time.
fn run_in_turn(image: &dyn Image, dispatches: &mut [Dispatch]) -> Result<Run, Error> {
    let (first, later) = dispatches.split_first_mut().expect("a launch has a kernel");
    let mut all = image.run(first)?;
    for dispatch in later {
        if all.failure.is_some() {
            break;
        }
        dispatch.timeout = first.timeout.map(|limit| limit.saturating_sub(all.elapsed));
        // Output may be waiting by now, so this must not return early.
        let mut run = (image.run(dispatch)).unwrap_or_else(|error| {
            Run::ended(Instant::now(), Some(Failure::Fault(error.to_string())))
        });
        if let (Some(Failure::Timeout(limit)), Some(whole)) = (&mut run.failure, first.timeout) {
            *limit = whole;
        }
        run.elapsed += all.elapsed;
        if let Some((stats, earlier)) = run.emulator.as_mut().zip(all.emulator) {
            stats.add(&earlier);
        }
        all = run;
    }
    Ok(all)
}

/// Weighs what the back end saw against what the kernel told the server.
fn failure_of(report: &Report, seen: Option<Failure>, late: Option<Failure>) -> Option<Failure> {
    let failure = match (report.ending, seen) {
        (Some(Ending::Panic), _) => Some(Failure::Panic),
        (Some(Ending::Abort), _) => Some(Failure::Abort),
        // The emulator can say where.
        (Some(Ending::StackOverflow), seen @ Some(Failure::Fault(_))) => seen,
        (Some(Ending::StackOverflow), _) => Some(Failure::Fault("stack overflow".into())),
        // `exit` ends the other waves with a trap.
        (Some(Ending::Exit(0)), Some(Failure::Trap(_))) => None,
        (Some(Ending::Exit(status)), _) if status != 0 => Some(Failure::Exit(status)),
        (_, seen) => seen,
    };
    (failure.or(late)).or_else(|| report.output_error.clone().map(Failure::Output))
}

impl Module {
    /// The code that was loaded: of a bundle, the entry for this GPU.
    pub fn code(&self) -> &CodeObject {
        &self.code
    }

    /// Fails as [`launch`](Self::launch) would for a wrong kernel, size or argument, and runs nothing.
    pub fn check(&self, launch: &Launch) -> Result<(), Error> {
        launch
            .dispatches(&self.code, &self.gpu, self.is_fresh)
            .map(drop)
    }

    /// Runs a kernel and delivers all of its output before returning, however it ends.
    ///
    /// A kernel that started and failed gives [`Error::Kernel`], with the same [`Outcome`].
    ///
    /// Of a [program](CodeObject::is_program), it runs the constructors, `main` in every thread, and
    /// the exit handlers. A result other than 0 is [`Failure::Exit`].
    ///
    /// # What a launch trusts
    ///
    /// This function is safe to call, and yet it runs the code object as it is, like a program that
    /// is started. Arguments are checked for their number, size and kind, but not for their meaning:
    /// nothing compares a length with its buffer, or looks at an [`Arg::pointer`](crate::Arg::pointer).
    /// A kernel can read and write all memory that is open to its GPU. That is every buffer and ring
    /// on it, and on a GPU with unified memory or with `xnack+` the whole process. So launch only
    /// code that you would link. The server itself trusts nothing that a kernel wrote.
    pub fn launch(&mut self, launch: &Launch) -> Result<Outcome, Error> {
        self.ensure_not_stuck()?;
        let mut dispatches = launch.dispatches(&self.code, &self.gpu, self.is_fresh)?;
        self.closed_pipe.start_launch();
        (dispatches.iter_mut()).for_each(|each| each.closed_pipe = Some(&self.closed_pipe));
        self.server.as_ref().map_or(Ok(()), Owner::ensure_ready)?;
        self.program_memory.prepare()?;
        // A live server hears of a panic before the trap, and does this then.
        let buffered = self.server.as_ref().is_some_and(|server| !server.is_live());
        let _no_core_dumps = buffered.then(NoCoreDumps::new);
        let start = Instant::now();
        self.last_success = None;
        let mut run = run_in_turn(&*self.image, &mut dispatches)?;
        (self.stuck, self.is_fresh) = (run.still_running, false);
        if self.stuck {
            self.program_memory.leak();
        } else if self.code.is_program() && run.failure.is_none() {
            run.failure = match self.program_memory.status() {
                Ok(status) => (status != 0).then_some(Failure::Exit(status)),
                Err(error) => Some(Failure::Fault(error.to_string())),
            };
        }
        // The kernel may have ended in time, and the host functions that it posted not.
        let late = OnceCell::new();
        let is_interrupted = || {
            dispatches[0]
                .interruption(start)
                .map(|why| late.set(why))
                .is_some()
        };
        let report = if self.stuck {
            self.server.take().map(Owner::abandon)
        } else {
            let report = (self.server.as_mut()).map(|server| server.drain(&is_interrupted));
            report.or_else(|| Some(self.unserved.as_mut()?.drain(&*self.gpu.device)))
        };
        let outcome = Outcome {
            report: report.unwrap_or_default(),
            elapsed: run.elapsed,
            emulator: run.emulator,
            waves: run.waves,
        };
        match failure_of(&outcome.report, run.failure, late.into_inner()) {
            None => {
                self.last_success =
                    Some(dispatches[0].timeout).filter(|_| outcome.report.ending.is_none());
                Ok(outcome)
            }
            Some(failure) => Err(Error::Kernel {
                failure,
                outcome: Box::new(outcome),
            }),
        }
    }

    /// Attaches a server, in place of the present one. If the options are refused, that one stays.
    pub fn attach(&mut self, mut options: Options) -> Result<(), Error> {
        self.ensure_not_stuck()?;
        self.closed_pipe.watch(&mut options);
        let grants = self.program_memory.check(&options.grants)?;
        let (device, previous) = (&self.gpu.device, &mut self.server);
        self.server = Some(link::attach(
            device,
            &self.image,
            &self.code,
            options,
            previous,
        )?);
        self.program_memory.give(grants)
    }

    /// Removes the server and frees its ring. Later prints fail, and the kernel goes on.
    pub fn detach(&mut self) {
        self.server = None;
    }

    /// The server, if one is attached.
    pub fn server(&mut self) -> Option<&mut Server> {
        self.server.as_mut().map(Owner::handle)
    }

    /// Fills `bytes` from the start of a `#[unsafe(no_mangle)]` static.
    pub fn read_global(&self, name: &str, bytes: &mut [u8]) -> Result<(), Error> {
        let address = globals::global(&*self.image, name, bytes.len())?;
        if bytes.is_empty() {
            Ok(())
        } else {
            self.gpu.device.read(address, bytes)
        }
    }

    /// Overwrites the start of such a static. It needs interior mutability, or the compiler folds its reads.
    pub fn write_global(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let address = globals::global(&*self.image, name, bytes.len())?;
        if bytes.is_empty() {
            Ok(())
        } else {
            self.gpu.device.write(address, bytes)
        }
    }

    fn ensure_not_stuck(&self) -> Result<(), Error> {
        if self.stuck {
            let backend = self.gpu.info().backend;
            return Err(Error::Runtime(format!(
                "an earlier kernel of this module may still be running: the {backend} back end cannot stop one"
            )));
        }
        Ok(())
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if let Some(timeout) = self
            .last_success
            .filter(|_| self.code.has_kernel(DESTRUCTORS))
        {
            let launch = timeout
                .into_iter()
                .fold(Launch::kernel(DESTRUCTORS), Launch::timeout);
            if let (Err(error), Some(server)) = (self.launch(&launch), self.server()) {
                server.tell(&format!("in the destructors, {error}"));
            }
        }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("gpu", &self.gpu)
            .field("code", &self.code)
            .finish_non_exhaustive()
    }
}
