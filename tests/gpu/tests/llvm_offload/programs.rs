//! The kernels, built for each GPU, and what a run of them leaves behind.

use std::io::Write;
use std::path::PathBuf;
use std::process::Output;
use std::sync::LazyLock;
use std::{env, fs, io};

use tempfile::TempDir;
use wavelibc_build::Builder;
use wavelibc_gpu_tests::{LlvmLauncher, all_processors, kernel_crate};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// The number of `int`s in a kernel's buffer.
const RESULTS: usize = 1024;

static LAUNCHER: LazyLock<Result<LlvmLauncher, String>> = LazyLock::new(LlvmLauncher::new);

/// The Rust kernels and the C kernels in one code object.
pub struct Program {
    gpu: &'static str,
    pub path: PathBuf,
}

/// None if a tool is missing outside CI.
pub fn programs() -> &'static [Program] {
    static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
        if let Err(why) = &*LAUNCHER {
            assert!(env::var("CI").as_deref() != Ok("true"), "{why}");
            // Unlike `eprintln!`, this gets past the test harness's capture.
            let _ = writeln!(io::stderr(), "SKIPPED llvm_offload: {why}");
            return Vec::new();
        }
        let build = |gpu| {
            let builder = Builder::new(kernel_crate("formats"))
                .gpu(gpu)
                .default_features(false)
                .features([LAUNCHER.as_ref().unwrap().feature]);
            let artifact = builder
                .link(format!("{FOLDER}/tests/llvm_offload/kernel.c"))
                .build()
                .unwrap();
            Program {
                gpu,
                path: artifact.path().into(),
            }
        };
        let count = if all_processors() { 2 } else { 1 };
        let gpus = ["gfx1100", "gfx942"].into_iter().take(count);
        gpus.map(build).collect()
    });
    &PROGRAMS
}

pub struct Run {
    pub output: Output,
    pub folder: TempDir,
}

impl Program {
    /// Each kernel gets a zeroed buffer.
    pub fn launch(&self, blocks: u32, threads: u32, kernels: &[impl AsRef<str>]) -> Run {
        self.launch_on(&[0; 4 * RESULTS], [blocks, threads], kernels)
    }

    pub fn launch_on(&self, buffer: &[u8], size: [u32; 2], kernels: &[impl AsRef<str>]) -> Run {
        let (launcher, folder) = (LAUNCHER.as_ref().unwrap(), tempfile::tempdir().unwrap());
        let mut command = launcher.command(self.gpu, &self.path, size, buffer, folder.path());
        Run {
            output: command
                .env("WAVELIBC_MOCK_PCIE_ATOMICS", "0")
                .args(kernels.iter().map(AsRef::as_ref))
                .output()
                .unwrap(),
            folder,
        }
    }
}

impl Run {
    pub fn stdout(&self) -> &str {
        str::from_utf8(&self.output.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        wavelibc_gpu_tests::without_rocrs_warning(&String::from_utf8_lossy(&self.output.stderr))
    }

    /// The buffer of each kernel. All must have ended well.
    #[track_caller]
    pub fn results(&self) -> Vec<Vec<i32>> {
        assert!(
            self.output.status.success(),
            "{}: {}",
            self.output.status,
            self.stderr()
        );
        let bytes = fs::read(self.folder.path().join("results")).unwrap();
        let ints: Vec<_> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&int| i32::from_le_bytes(int))
            .collect();
        ints.chunks(RESULTS).map(Vec::from).collect()
    }
}
