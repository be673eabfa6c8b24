//! Launches one test, in the process that was started for it.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use wavelibc_host::output::{Call, Sink, Stdio};
use wavelibc_host::{CodeObject, Options, Report};

use super::Test;
use super::case::Case;
use super::isolation::{self, Job};
use super::verdict::{self, End, Verdict};
use crate::error::{Error, Result};
use crate::{abort, interrupt};

/// Returns only if no parent gave it a job.
pub fn run(flags: &Test) -> Result {
    let Err(error) = launch(flags, Job::receive()?);
    isolation::conclude(Verdict::Failed(error.message))
}

/// Returns only if the test could not be started.
fn launch(flags: &Test, job: Job) -> Result<Infallible> {
    let code = CodeObject::parse(&job.code)?;
    let witness = Arc::new(Witness {
        case: job.case,
        messages: Mutex::default(),
    });
    // With `auto`, a GPU that an earlier test took down would give way to the emulator.
    let device = flags.device.narrowed_to(job.backend, job.device);
    let options = Options::new().sink(Listener(Stdio::new(), Arc::clone(&witness)));
    let options = flags.options(options).args(&witness.case.arguments);
    crate::runtime_output::divert(&code);
    let mut module = device.open(flags.build.gpu)?.load(&code, options)?;

    let after_abort = Arc::clone(&witness);
    wavelibc_host::drain_on_abort(move |reports| {
        let error = abort::result_of(reports.first()).err();
        after_abort.conclude(error.map(|error| error.message), reports.first())
    })?;
    let interrupted = interrupt::catch()
        .map_err(|cause| Error::failed(format!("cannot handle signals: {cause}")))?;
    let launch = witness.case.launch().timeout(flags.timeout);
    match module.launch(&launch.cancel(interrupted)) {
        Ok(outcome) => witness.conclude(None, Some(&outcome.report)),
        Err(error) => match error.outcome() {
            Some(outcome) => witness.conclude(Some(error.to_string()), Some(&outcome.report)),
            None => Err(error.into()),
        },
    }
}

/// What a verdict needs, on whichever thread sees the end.
struct Witness {
    case: Case,
    messages: Mutex<Vec<String>>,
}

impl Witness {
    fn conclude(&self, error: Option<String>, report: Option<&Report>) -> ! {
        // The lock is never released, so there is one verdict even if an abort comes as well.
        let messages = self.messages.lock();
        let end = End {
            error,
            report: &report.cloned().unwrap_or_default(),
            messages: &messages,
        };
        isolation::conclude(verdict::judge(&self.case, end))
    }
}

/// Writes to the process's streams, and lets the witness hear wavelibc's own messages.
struct Listener(Stdio, Arc<Witness>);

impl Sink for Listener {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.0.write(call)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.1.messages.lock().push(message.to_owned());
        self.0.report(message)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.0.finish()
    }

    fn wants_only_text(&self) -> bool {
        self.0.wants_only_text()
    }
}
