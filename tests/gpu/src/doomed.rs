//! Kernels that trap or fault. A real runtime may abort the process for that, or never run another
//! kernel, so each run gets a process of its own.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use wavelibc_host::output::{Call, Sink};
use wavelibc_host::{BackendKind, Error, Gpu, Options, Outcome};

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
    /// The launch's error and exit status; `None` if the runtime aborted the process instead.
    pub error: Option<(String, i32)>,
}

impl Remains {
    /// Asserts that the launch failed with a message that has `cause` in it, and with `status`.
    #[track_caller]
    pub fn assert_failed(&self, cause: &str, status: i32) {
        match &self.error {
            Some(error) => assert!(error.0.contains(cause) && error.1 == status, "{error:?}"),
            None => assert_eq!(
                crate::backend(),
                BackendKind::Hip,
                "only HIP aborts the process"
            ),
        }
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
        let mut log = Vec::new();
        if crate::backend() == BackendKind::Emulator {
            attempt(seed, folder.path());
        } else {
            log = Command::new(env::current_exe().unwrap())
                .args(["--exact", "--nocapture", thread::current().name().unwrap()])
                .env(CHILD, folder.path())
                .current_dir(folder.path())
                .stdout(Stdio::null())
                .output()
                .unwrap()
                .stderr;
        }
        let read = |name| fs::read_to_string(folder.path().join(name));
        let [stdout, stderr, reports] = FILES.map(|name| read(name).unwrap_or_default());
        let error = read("error").ok().map(|text| {
            let (status, message) = text.split_once(' ').unwrap();
            (message.to_owned(), status.parse().unwrap())
        });
        // The test runner shows this only if the check fails.
        eprint!("{}", String::from_utf8_lossy(&log));
        check(&Remains {
            stdout,
            stderr,
            reports,
            error,
        });
    }
}
