//! Runs kernels through Debian's unmodified liboffload, on ROCr and the mock driver.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// `llvm_launcher.c`, compiled.
#[derive(Debug)]
pub struct LlvmLauncher {
    program: PathBuf,
    driver: String,
    /// The device crate's feature for its release of LLVM.
    pub feature: &'static str,
}

fn with_rocm() -> Command {
    Command::new(Path::new(FOLDER).join("with-rocm"))
}

impl LlvmLauncher {
    /// Compiles it and installs ROCm. The error names what this machine lacks.
    ///
    /// It takes the system's liboffload 22, or the 23 that Debian's releases of ROCm come with.
    pub fn new() -> Result<Self, String> {
        let rocm = with_rocm().arg("--prefix").output().unwrap().stdout;
        let newer = format!("{}/usr/lib/llvm-23", String::from_utf8_lossy(&rocm).trim());
        let (release, llvm, feature) = match Path::new(&newer).exists() {
            true => (23, &*newer, "wavelibc/llvm-rpc-23"),
            false => (22, "/usr/lib/llvm-22", "wavelibc/llvm-rpc"),
        };
        if !Path::new(&format!("{llvm}/include/offload")).exists() {
            return Err(format!("liboffload-{release}-dev is not installed"));
        }
        let tools = Path::new(FOLDER).join("../../target/tools");
        fs::create_dir_all(&tools).unwrap();
        let program = tools.join(format!("llvm-launcher-{release}"));
        let compiled = Command::new("clang-22")
            .arg(format!("{FOLDER}/src/llvm_launcher.c"))
            .args([
                &format!("-DRELEASE={release}"),
                &format!("-I{llvm}/include"),
                &format!("-L{llvm}/lib"),
                &format!("-Wl,-rpath,{llvm}/lib,--allow-shlib-undefined"),
                "-lLLVMOffload",
                "-o",
            ])
            .arg(&program)
            .status()
            .map_err(|error| format!("clang-22: {error}"))?;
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
                feature,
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
