//! Runs kernels through Debian's unmodified liboffload, on ROCr and the mock driver.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavelibc_wire::llvm_rpc::RELEASE;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// `llvm_launcher.c`, compiled.
#[derive(Debug)]
pub struct LlvmLauncher {
    program: PathBuf,
    driver: String,
}

fn with_rocm() -> Command {
    Command::new(Path::new(FOLDER).join("with-rocm"))
}

impl LlvmLauncher {
    /// Compiles it and installs ROCm. The error names what this machine lacks.
    pub fn new() -> Result<Self, String> {
        let llvm = format!("/usr/lib/llvm-{RELEASE}");
        if !Path::new(&format!("{llvm}/include/offload")).exists() {
            return Err(format!("liboffload-{RELEASE}-dev is not installed"));
        }
        let tools = Path::new(FOLDER).join("../../target/tools");
        fs::create_dir_all(&tools).unwrap();
        let program = tools.join("llvm-launcher");
        let compiled = Command::new(format!("clang-{RELEASE}"))
            .arg(format!("{FOLDER}/src/llvm_launcher.c"))
            .args([
                &format!("-I{llvm}/include"),
                &format!("-L{llvm}/lib"),
                "-lLLVMOffload",
                "-o",
            ])
            .arg(&program)
            .status()
            .map_err(|error| format!("clang-{RELEASE}: {error}"))?;
        assert!(compiled.success(), "the launcher does not compile");

        let found = with_rocm()
            .args(["none", "printenv", "WAVELIBC_MOCK_DRIVER"])
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if found.status.success() {
            Ok(Self {
                program,
                driver: text(&found.stdout),
            })
        } else {
            Err(text(&found.stderr))
        }
    }

    /// A command that runs the kernels whose names are added to it, one after another, in `folder`.
    ///
    /// Each gets a copy of `buffer` as its one argument, and the file `results` collects them afterwards.
    pub fn command(
        &self,
        gpu: &str,
        object: &Path,
        [blocks, threads]: [u32; 2],
        buffer: &[u8],
        folder: &Path,
    ) -> Command {
        fs::write(folder.join("buffer"), buffer).unwrap();
        let mut command = with_rocm();
        command
            .args([gpu, "timeout", "--signal=KILL", "240"])
            .args([&self.program, object])
            .args([blocks.to_string(), threads.to_string()])
            .env("WAVELIBC_MOCK_DRIVER", &self.driver)
            .current_dir(folder);
        command
    }
}
