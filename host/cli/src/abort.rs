//! Ends the command in order when a runtime aborts the process, as HIP 6 does on a trap.

use wavelibc_host::{Ending, Failure, Report};

use crate::error::Result;
use crate::note;
use crate::stats::Stats;

/// After an abort: drains, writes the stats, and exits with the status of the failed kernel.
pub fn catch(stats: Option<Stats>) -> Result {
    Ok(wavelibc_host::drain_on_abort(move |reports| {
        let report = reports.first();
        if let Some(Err(error)) = stats
            .zip(report)
            .map(|(stats, report)| stats.write(report, None))
        {
            note(&error.message);
        }
        let status = explain(report);
        // SAFETY: `_exit` runs no exit handlers, which could wait for the thread that aborted.
        unsafe { libc::_exit(status) }
    })?)
}

fn explain(report: Option<&Report>) -> i32 {
    let (message, status) = match report.and_then(|report| report.ending) {
        Some(Ending::Exit(0)) => return 0,
        Some(Ending::Exit(status)) => (Failure::Exit(status).to_string(), status),
        Some(Ending::Panic) => (Failure::Panic.to_string(), 1),
        Some(Ending::Abort) => (Failure::Abort.to_string(), 1),
        _ => (
            "the process was aborted, as a runtime does when a kernel traps or faults".into(),
            1,
        ),
    };
    note(&message);
    status
}
