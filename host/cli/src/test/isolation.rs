//! Runs each test in a process of its own.
//!
//! HIP 6 aborts the process on a trap, and a fault or a hang can leave a process's queues or context
//! unusable. The child is this command with the same arguments. Its standard input is a socket, on
//! which it reads the code object and writes its verdict.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use wavelibc_host::{BackendKind, CodeObject, DeviceInfo, Failure};

use super::capture;
use super::case::Case;
use super::verdict::Verdict;
use crate::error::{Error, Result};

/// Makes the command a child. It holds the back end, the GPU's number and the test.
const VARIABLE: &str = "__WAVELIBC_TEST";

const PASSED: &str = "passed";
const FAILED: &str = "failed:";

/// What a child gets beyond its test's time, to start its runtime and to drain.
const GRACE: Duration = Duration::from_secs(60);

/// How often the parent looks at its child.
const POLL: Duration = Duration::from_millis(2);

/// The parent's side.
pub struct Runner<'a> {
    pub codes: &'a [CodeObject],
    pub device: &'a DeviceInfo,
    pub timeout: Duration,
    pub captures: bool,
    pub interrupted: &'a AtomicBool,
}

pub struct Finished {
    pub verdict: Verdict,
    /// Both streams, with what the runtime itself wrote.
    pub output: String,
}

impl Runner<'_> {
    pub fn run(&self, case: &Case) -> Result<Finished> {
        (self.try_run(case))
            .map_err(|cause| Error::failed(format!("cannot run {}: {cause}", case.name)))
    }

    fn try_run(&self, case: &Case) -> io::Result<Finished> {
        let (line, childs_line) = UnixStream::pair()?;
        let (output, childs_output) = io::pipe()?;
        let mut child = self.spawn(case, childs_line, childs_output)?;
        thread::scope(|scope| {
            let output = scope.spawn(|| capture::read(output));
            let answer = scope.spawn(|| ask(line, self.codes[case.code].bytes()));
            let status = self.wait(&mut child)?;
            let answer = answer.join().expect("it does not panic");
            Ok(Finished {
                verdict: self.verdict(&answer.unwrap_or_default(), status),
                output: output.join().expect("it does not panic")?,
            })
        })
    }

    fn spawn(&self, case: &Case, line: UnixStream, output: io::PipeWriter) -> io::Result<Child> {
        // Unlike the program's path, this outlasts an installation of another version.
        let mut command = Command::new("/proc/self/exe");
        let DeviceInfo { backend, index, .. } = self.device;
        command
            .arg0("wavelibc")
            .args(env::args_os().skip(1))
            .env(
                VARIABLE,
                format!("{backend} {index} {}", serde_json::to_string(case)?),
            )
            .stdin(OwnedFd::from(line));
        if self.captures {
            command.stdout(output.try_clone()?).stderr(output);
        }
        command.spawn()
    }

    /// `None` if the child had to be killed.
    fn wait(&self, child: &mut Child) -> io::Result<Option<ExitStatus>> {
        let deadline = Instant::now() + self.timeout + GRACE;
        let mut was_told = false;
        while Instant::now() < deadline {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status));
            }
            if !was_told && self.interrupted.load(Ordering::Relaxed) {
                // SAFETY: the process is our child, and has not been waited for.
                unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
                was_told = true;
            }
            thread::sleep(POLL);
        }
        child.kill()?;
        child.wait().map(|_| None)
    }

    fn verdict(&self, answer: &str, status: Option<ExitStatus>) -> Verdict {
        Verdict::Failed(match (answer.strip_prefix(FAILED), status) {
            _ if answer == PASSED => return Verdict::Passed,
            (Some(note), _) => note.to_owned(),
            _ if self.interrupted.load(Ordering::Relaxed) => Failure::Cancelled.to_string(),
            (None, Some(status)) => format!("the test's process ended early, with {status}"),
            (None, None) => format!(
                "{}, and its process was killed",
                Failure::Timeout(self.timeout)
            ),
        })
    }
}

/// This fails if the child dies early, which its status tells better.
fn ask(mut line: UnixStream, code: &[u8]) -> io::Result<String> {
    line.write_all(code)?;
    line.shutdown(Shutdown::Write)?;
    io::read_to_string(line)
}

pub fn is_child() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// What a child is to run, and where.
pub struct Job {
    pub backend: BackendKind,
    pub device: usize,
    pub case: Case,
    pub code: Vec<u8>,
}

impl Job {
    pub fn receive() -> Result<Job> {
        // SAFETY: this only asks for a signal, so that a kernel which hangs ends with the parent.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        let read = || {
            let variable = env::var(VARIABLE).ok()?;
            let mut words = variable.splitn(3, ' ');
            let mut job = Job {
                backend: words.next()?.parse().ok()?,
                device: words.next()?.parse().ok()?,
                case: serde_json::from_str(words.next()?).ok()?,
                code: Vec::new(),
            };
            line_to_parent().ok()?.read_to_end(&mut job.code).ok()?;
            Some(job)
        };
        read().ok_or_else(|| Error::wrong(format!("{VARIABLE} is for the command's own use")))
    }
}

/// Gives the parent the verdict, and ends the child.
pub fn conclude(verdict: Verdict) -> ! {
    let answer = match verdict {
        Verdict::Passed => PASSED.to_owned(),
        Verdict::Failed(note) => format!("{FAILED}{note}"),
    };
    let sent = line_to_parent().and_then(|mut line| line.write_all(answer.as_bytes()));
    // SAFETY: `_exit` runs no exit handlers, which could wait for a kernel that still runs.
    unsafe { libc::_exit(sent.is_err().into()) }
}

fn line_to_parent() -> io::Result<UnixStream> {
    io::stdin().as_fd().try_clone_to_owned().map(Into::into)
}
