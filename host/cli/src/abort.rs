//! Ends the command in order when a runtime aborts the process, as HIP 6 does on a trap.

use wavelibc_host::{Ending, Failure, Report};

use crate::error::{Error, Result};

/// After an abort: drains, lets `conclude` finish the command's work, and exits with its result.
pub fn catch(conclude: impl FnOnce(Option<&Report>) -> Result + Send + 'static) -> Result {
    Ok(wavelibc_host::drain_on_abort(move |reports| {
        let status = crate::status_of(conclude(reports.first()));
        // SAFETY: `_exit` runs no exit handlers, which could wait for the thread that aborted.
        unsafe { libc::_exit(status.into()) }
    })?)
}

/// What the launch would have returned.
pub fn result_of(report: Option<&Report>) -> Result {
    let output_error = report.and_then(|report| report.output_error.clone());
    let failure = match (report.and_then(|report| report.ending), output_error) {
        (Some(Ending::Exit(0)), None) => return Ok(()),
        (Some(Ending::Exit(0)), Some(error)) => Failure::Output(error),
        (Some(Ending::Exit(status)), _) => {
            return Err(Error::exited(Failure::Exit(status).to_string(), status));
        }
        (Some(Ending::Panic), _) => Failure::Panic,
        (Some(Ending::Abort), _) => Failure::Abort,
        (Some(Ending::StackOverflow), _) => Failure::Fault("stack overflow".into()),
        _ => {
            return Err(Error::failed(
                "the process was aborted, as a runtime does when a kernel traps or faults",
            ));
        }
    };
    Err(Error::failed(failure.to_string()))
}
