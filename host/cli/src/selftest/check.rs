//! One launch of the self-test, and what it must deliver.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use wavelibc_host::output::{Call, Sink};
use wavelibc_host::{CodeObject, Ending, Failure, Gpu, Launch, Options, PrintfKind, Report};

use crate::error::{Error, Result};

const BLOCK: u32 = 96;
const TIMEOUT: Duration = Duration::from_secs(120);
const PANICS: &str = "panics";

#[derive(Clone)]
pub struct Check {
    pub name: &'static str,
    pub kernel: &'static str,
    workgroups: u32,
    rounds: u32,
    kind: PrintfKind,
    buffer: usize,
    tally: Tallied,
}

/// The panic comes last, since a runtime may run nothing after one.
pub fn all(flood: u32) -> [Check; 6] {
    let (hostcall, buffered) = (PrintfKind::Hostcall, PrintfKind::Buffered);
    let some = flood.div_ceil(16);
    let check = |name, kernel, workgroups, rounds, kind, buffer| Check {
        name,
        kernel,
        workgroups,
        rounds,
        kind,
        buffer,
        tally: Tallied::default(),
    };
    [
        check("one workgroup", "macros", 1, 1, hostcall, 4 << 20),
        check("buffered", "macros", 4, 4, buffered, 4 << 20),
        check("C functions", "c_functions", some, 4, hostcall, 64 << 10),
        check("a ring of 4 KiB", "macros", some, 16, hostcall, 4 << 10),
        check("flood", "macros", flood, 16, hostcall, 1 << 20),
        check("a panic", PANICS, 1, 1, hostcall, 4 << 20),
    ]
}

/// What has arrived so far.
#[derive(Default)]
struct Tally {
    /// The round that is due from each thread.
    due: Vec<u32>,
    first_fault: Option<String>,
    /// wavelibc's own.
    messages: Vec<String>,
}

#[derive(Clone, Default)]
struct Tallied(Arc<Mutex<Tally>>);

impl Tallied {
    fn get(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().expect("no holder panics")
    }
}

impl Sink for Tallied {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let tally = &mut *self.get();
        let id = call.origin.block[0]
            .saturating_mul(BLOCK)
            .saturating_add(call.origin.thread[0]);
        let Some(round) = tally.due.get_mut(id as usize) else {
            let fault = || format!("{} is outside the launch", call.origin);
            tally.first_fault.get_or_insert_with(fault);
            return Ok(());
        };
        let checksum = (id ^ round.rotate_left(20)).wrapping_mul(0x9e37_79b9);
        let expected = format!("{id} {round} {checksum:08x} {:.2}\n", f64::from(id) / 4.0);
        *round += 1;
        if call.text != expected.as_bytes() {
            let text = call.text.escape_ascii();
            let fault = || format!("{} printed \"{text}\", not {expected:?}", call.origin);
            tally.first_fault.get_or_insert_with(fault);
        }
        Ok(())
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        self.get().messages.push(message.to_owned());
        Ok(())
    }
}

impl Check {
    /// Returns the number of lines, if each came once, intact and in its thread's order, and
    /// wavelibc had nothing else to report.
    pub fn run(&self, gpu: &Gpu, code: &CodeObject) -> Result<u64> {
        let threads = (self.workgroups * BLOCK) as usize;
        self.tally.get().due = vec![0; threads];
        let options = Options::default().kind(self.kind).buffer(self.buffer);
        let mut module = gpu.load(code, options.sink(self.tally.clone()))?;
        let wrong_returns = gpu.buffer::<u32>(threads)?;
        let launch = Launch::kernel(self.kernel)
            .grid(self.workgroups)
            .block(BLOCK)
            .timeout(TIMEOUT);
        let outcome = match module.launch(&launch.arg(self.rounds).arg(&wrong_returns)) {
            Err(wavelibc_host::Error::Kernel {
                failure: Failure::Panic,
                outcome,
            }) => return self.judge(&outcome.report),
            outcome => outcome?,
        };
        let lines = self.judge(&outcome.report)?;
        match wrong_returns.to_vec()?.into_iter().map(u64::from).sum() {
            0u64 => Ok(lines),
            wrong => Err(Error::failed(format!(
                "{wrong} calls returned the wrong length"
            ))),
        }
    }

    /// As [`Self::run`], once the kernel has ended.
    pub fn judge(&self, report: &Report) -> Result<u64> {
        let mut tally = self.tally.get();
        let lines = tally.due.len() as u64 * u64::from(self.rounds);
        if self.kernel == PANICS {
            let start = format!(
                "block 0,0,0 thread {},0,0 panicked at src/lib.rs:",
                BLOCK - 1
            );
            let found = tally
                .messages
                .iter()
                .position(|message| message.starts_with(&start));
            let Some(found) = found.filter(|_| report.ending == Some(Ending::Panic)) else {
                let messages = &tally.messages;
                return Err(Error::failed(format!(
                    "the panic was not reported, but {messages:?}"
                )));
            };
            tally.messages.remove(found);
        }
        let incomplete = tally
            .due
            .iter()
            .filter(|&&rounds| rounds != self.rounds)
            .count();
        // Every loss and all damage come with a message.
        Err(Error::failed(match tally.first_fault.take() {
            _ if !tally.messages.is_empty() => tally.messages.join("; "),
            Some(fault) => fault,
            None if incomplete > 0 => {
                format!("{incomplete} threads did not deliver {} lines", self.rounds)
            }
            None if report.calls != lines || report.dropped > 0 || report.damaged => {
                format!("{lines} lines came, but the server's counts are {report:?}")
            }
            None => return Ok(lines),
        }))
    }
}
