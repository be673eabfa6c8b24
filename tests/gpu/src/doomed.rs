//! Kernels that trap or fault. A real runtime may abort the process for that, or never run another
//! kernel, so each run gets a process of its own.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, thread};

use wavelibc_host::output::{Call, Sink};
use wavelibc_host::{BackendKind, Ending, Error, Failure, Gpu, Options, Outcome};

const CHILD: &str = "WAVELIBC_TEST_CHILD";
const FILES: [&str; 3] = ["stdout", "stderr", "reports"];

/// What a kernel left behind.
#[derive(Debug)]
pub struct Remains {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// wavelibc's reports, one to a line.
    pub reports: String,
    /// The launch's error and exit status. If HIP aborted the process for a trap instead, what
    /// the error would have been.
    pub error: (String, i32),
}

impl Remains {
    /// Asserts that the launch failed with a message that has `cause` in it, and with `status`.
    #[track_caller]
    pub fn assert_failed(&self, cause: &str, status: i32) {
        let error = &self.error;
        assert!(error.0.contains(cause) && error.1 == status, "{error:?}");
    }
}

/// Calls `drain_on_abort`, and lets [`doomed`] know how the kernel had ended by then.
pub fn drain_on_abort() -> Result<(), Error> {
    wavelibc_host::drain_on_abort(|reports| {
        let ending = reports.first().and_then(|report| report.ending);
        if let (Some(folder), Some(Ending::Exit(status))) = (env::var_os(CHILD), ending) {
            let error = format!("{status} {}", Failure::Exit(status));
            fs::write(Path::new(&folder).join("error"), error).unwrap();
        }
    })
}

/// A process may end by itself, or be aborted by HIP for a trap. Any other death is a failure.
fn assert_ended_in_order(child: &Output) {
    let log = String::from_utf8_lossy(&child.stderr);
    let aborted_for_a_trap = crate::backend() == BackendKind::Hip
        && child.status.signal() == Some(libc::SIGABRT)
        && log.contains("HSA_STATUS_ERROR_EXCEPTION");
    // The test runner shows this only if a check fails.
    eprint!("{log}");
    assert!(
        child.status.success() || aborted_for_a_trap,
        "{}",
        child.status
    );
}

/// The failure that wavelibc's reports speak of, when the process was aborted for a trap.
fn failure_in(reports: &str) -> Failure {
    if reports.contains(" panicked at ") {
        Failure::Panic
    } else if reports.contains(" called abort")
        || reports.contains(" aborted at ")
        || reports.contains(" freed ")
    {
        Failure::Abort
    } else {
        Failure::Trap("HIP aborted the process".into())
    }
}

/// Keeps only what was flushed if the process dies, as a real stream does.
struct Files([BufWriter<File>; 3]);

impl Sink for Files {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.0[call.stream as usize].write_all(call.text)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.iter_mut().try_for_each(Write::flush)
    }

    fn report(&mut self, message: &str) -> io::Result<()> {
        writeln!(self.0[2], "{message}")?;
        self.0[2].flush()
    }
}

/// Runs `launch` several times, with a new seed on the emulator, and hands each run to `check`.
///
/// `launch` must load with the options that it is given. A test may call this only once.
pub fn doomed(
    runs: u64,
    launch: impl Fn(&Gpu, Options) -> Result<Outcome, Error>,
    check: impl Fn(&Remains),
) {
    let attempt = |seed, folder: &Path| {
        let sink =
            Files(FILES.map(|name| BufWriter::new(File::create(folder.join(name)).unwrap())));
        let (status, message) = match launch(
            &crate::gpu_with(|gpu| gpu.seed = seed),
            Options::new().sink(sink),
        ) {
            Ok(_) => (0, String::new()),
            Err(error) => (error.exit_status(), error.to_string()),
        };
        fs::write(folder.join("error"), format!("{status} {message}")).unwrap();
    };
    if let Some(folder) = env::var_os(CHILD) {
        attempt(0, Path::new(&folder));
        // SAFETY: it has no precondition. The runtime's exit handlers could wait for the dead GPU.
        unsafe { libc::_exit(0) };
    }
    for seed in 0..runs {
        let folder = tempfile::tempdir().unwrap();
        if crate::backend() == BackendKind::Emulator {
            attempt(seed, folder.path());
        } else {
            let child = Command::new(env::current_exe().unwrap())
                .args(["--exact", "--nocapture", thread::current().name().unwrap()])
                .env(CHILD, folder.path())
                .envs(crate::kernels::for_a_child())
                .current_dir(folder.path())
                .stdout(Stdio::null())
                .output()
                .unwrap();
            assert_ended_in_order(&child);
        }
        let read = |name| fs::read_to_string(folder.path().join(name));
        let [stdout, stderr, reports] = FILES.map(|name| read(name).unwrap_or_default());
        let error = read("error").unwrap_or_else(|_| format!("1 {}", failure_in(&reports)));
        let (status, message) = error.split_once(' ').unwrap();
        let error = (message.to_owned(), status.parse().unwrap());
        check(&Remains {
            stdout,
            stderr,
            reports,
            error,
        });
    }
}
