//! Runs a test's body again in a child process that has a mock machine.

use std::collections::HashMap;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use std::{env, thread};

use wavelibc_build::Builder;
use wavelibc_gpu_tests::without_rocrs_warning;
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, Gpu, Options};

pub const ROCM: [BackendKind; 2] = [BackendKind::Hsa, BackendKind::Hip];
pub const ALL: [BackendKind; 3] = [BackendKind::Emulator, BackendKind::Hsa, BackendKind::Hip];

/// Longer than anything takes that is not a hang.
pub const PATIENCE: Duration = Duration::from_secs(60);

const CHILD_BACKEND: &str = "WAVELIBC_TEST_CHILD_BACKEND";
const CHILD_OBJECTS: &str = "WAVELIBC_TEST_CHILD_OBJECTS";
pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// The installed ROCm and the built mock driver.
pub struct Rocm {
    pub prefix: PathBuf,
    driver: String,
}

static ROCM_TOOLS: LazyLock<Result<Rocm, String>> = LazyLock::new(|| {
    let ask = |arguments: &[&str]| {
        let output = with_rocm()
            .args(arguments)
            .output()
            .map_err(|error| error.to_string())?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(text(&output.stderr))
        }
    };
    let prefix = ask(&["--prefix"])?.into();
    Ok(Rocm {
        prefix,
        driver: ask(&["none", "printenv", "WAVELIBC_MOCK_DRIVER"]).expect("the mock driver builds"),
    })
});

fn with_rocm() -> Command {
    Command::new(Path::new(FOLDER).join("with-rocm"))
}

fn test_name() -> String {
    thread::current()
        .name()
        .expect("libtest names a test's thread")
        .to_owned()
}

pub fn skip(why: &str) {
    assert!(env::var("CI").as_deref() != Ok("true"), "{why}");
    // Not `eprintln!`, which the test harness hides.
    let line = format!("SKIPPED {}: {why}\n", test_name());
    io::stderr().write_all(line.as_bytes()).unwrap();
}

pub fn rocm() -> Option<&'static Rocm> {
    ROCM_TOOLS.as_ref().inspect_err(|why| skip(why)).ok()
}

/// Builds `kernels/rocm` once for each processor and feature.
fn object(processor: &'static str, feature: Option<&'static str>) -> PathBuf {
    type Built = HashMap<(&'static str, Option<&'static str>), PathBuf>;
    static BUILT: LazyLock<Mutex<Built>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap();
    let path = built.entry((processor, feature)).or_insert_with(|| {
        let artifact = Builder::new(wavelibc_gpu_tests::kernel_crate("rocm"))
            .gpu(processor)
            .features(feature)
            .build();
        artifact.unwrap().path().to_owned()
    });
    path.clone()
}

#[must_use]
pub struct Machine {
    gpus: &'static str,
    variables: Vec<(&'static str, String)>,
    objects: Vec<(&'static str, Option<&'static str>)>,
}

/// What a child did.
pub struct Exit {
    pub backend: BackendKind,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// What a test's body has in the child.
pub struct Child {
    pub backend: BackendKind,
    pub objects: Vec<CodeObject>,
}

impl Machine {
    /// With no code object.
    pub fn bare(gpus: &'static str) -> Self {
        Self {
            gpus,
            variables: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// With a code object for the first GPU.
    pub fn with(gpus: &'static str) -> Self {
        Self::bare(gpus).and_object(gpus.split([':', ',']).next().unwrap(), None)
    }

    pub fn variable(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string()));
        self
    }

    pub fn and_object(mut self, processor: &'static str, feature: Option<&'static str>) -> Self {
        self.objects.push((processor, feature));
        self
    }

    /// Runs `body` once for each back end, and requires it to pass.
    pub fn check(&self, backends: &[BackendKind], body: impl Fn(&Child)) {
        for Exit {
            backend,
            status,
            stdout,
            stderr,
        } in self.run(backends, body)
        {
            assert!(
                status.success(),
                "{backend} on {}: {status}\n{stdout}\n{stderr}",
                self.gpus
            );
        }
    }

    /// Runs `body` once for each back end. In the child this does not return, so a test that uses
    /// several machines must give them all one body.
    pub fn run(&self, backends: &[BackendKind], body: impl Fn(&Child)) -> Vec<Exit> {
        if let (Ok(backend), Some(objects)) = (env::var(CHILD_BACKEND), env::var_os(CHILD_OBJECTS))
        {
            let paths = env::split_paths(&objects).filter(|path| !path.as_os_str().is_empty());
            let objects = paths.map(|path| CodeObject::read(path).unwrap()).collect();
            println!("\nBEGIN");
            body(&Child {
                backend: backend.parse().unwrap(),
                objects,
            });
            std::process::exit(0);
        }
        let Some(rocm) = rocm() else {
            return Vec::new();
        };
        let objects = env::join_paths(
            self.objects
                .iter()
                .map(|&(processor, feature)| object(processor, feature)),
        )
        .unwrap();
        let run = |&backend: &BackendKind| {
            let output = with_rocm()
                .args([
                    self.gpus,
                    "timeout",
                    "--signal=KILL",
                    &(2 * PATIENCE.as_secs()).to_string(),
                ])
                .arg(env::current_exe().unwrap())
                .args(["--exact", &test_name(), "--nocapture", "--include-ignored"])
                .env("WAVELIBC_MOCK_DRIVER", &rocm.driver)
                .env(CHILD_BACKEND, backend.to_string())
                .env(CHILD_OBJECTS, &objects)
                .envs(self.variables.iter().cloned())
                .output()
                .unwrap();
            let [stdout, stderr] = [output.stdout, output.stderr]
                .map(|bytes| without_rocrs_warning(str::from_utf8(&bytes).unwrap()));
            let (_, stdout) = stdout
                .split_once("\nBEGIN\n")
                .unwrap_or_else(|| panic!("the body did not run: {stderr}"));
            Exit {
                backend,
                status: output.status,
                stdout: stdout.to_owned(),
                stderr,
            }
        };
        backends.iter().map(run).collect()
    }
}

impl Child {
    pub fn code(&self) -> &CodeObject {
        &self.objects[0]
    }

    pub fn gpu(&self) -> Gpu {
        Gpu::builder()
            .backend(self.backend)
            .target(self.code().target())
            .open()
            .unwrap()
    }
}

/// The smallest ring, so that waves wait for the host, and a sink to look into.
pub fn small_ring() -> (Options, Capture) {
    let capture = Capture::new();
    (
        Options::default().buffer(4096).sink(capture.clone()),
        capture,
    )
}

/// Whether the CPU can read at `address`.
pub fn is_readable(address: u64) -> bool {
    let (_reader, writer) = io::pipe().unwrap();
    // SAFETY: the system checks the address, and fails if it cannot read there.
    unsafe { libc::write(writer.as_raw_fd(), address as *const _, 4) == 4 }
}

pub fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Requires exactly the lines that the kernels print under `prefix`, each thread's in order.
#[track_caller]
pub fn assert_lines(text: &str, prefix: &str, threads: u32, count: u32) {
    let mut next = vec![0; threads as usize];
    for rest in text
        .lines()
        .filter_map(|line| line.strip_prefix(prefix)?.strip_prefix(' '))
    {
        let (thread, line) = rest.split_once(' ').unwrap();
        let expected = &mut next[thread.parse::<usize>().unwrap()];
        assert_eq!(line, expected.to_string(), "{prefix}, thread {thread}");
        *expected += 1;
    }
    assert!(
        next.iter().all(|&seen| seen == count),
        "{prefix}: {next:?} lines in:\n{text:.2000}"
    );
}

/// A C file beside this one, as clang alone builds it for gfx1100. Without clang the test is skipped.
pub fn compiled(file: &str) -> Option<CodeObject> {
    let flags = "--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 -o/dev/stdout";
    let mut clang = Command::new("clang-22");
    clang
        .args(flags.split(' '))
        .arg(Path::new(FOLDER).join("tests/rocm").join(file));
    let Ok(output) = clang.output() else {
        skip("there is no clang-22");
        return None;
    };
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    Some(CodeObject::parse(output.stdout).unwrap())
}
