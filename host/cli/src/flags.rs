//! `wavelibc flags`.

use std::os::unix::ffi::OsStringExt;
use std::path::{self, PathBuf};

use clap::{ArgGroup, Args};
use wavelibc_build::{Builder, TargetId};
use wavelibc_host::{Gpu, Vendor};

use crate::error::{Error, Result};
use crate::exec::WITH_PROFILER;
use crate::{library, print, shared_library};

const EXAMPLES: &str = "\
Examples:
  export HSA_TOOLS_ROCPROFILER_V1_TOOLS=1; export HSA_TOOLS_LIB=$(wavelibc flags --tool)
  c++ main.cpp $(wavelibc flags --c-api) -lamdhip64
  clang++-22 -x hip program.hip $(wavelibc flags --hip --gpu gfx942) -lamdhip64";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("purpose").required(true))]
pub struct Flags {
    /// The value of HSA_TOOLS_LIB that does what `exec` does
    #[arg(long, group = "purpose")]
    tool: bool,
    /// The path of libwavelibc.so, for Python's ctypes and the like
    #[arg(long, group = "purpose")]
    library: bool,
    /// A compiler's flags for wavelibc.h and its library
    #[arg(long, group = "purpose")]
    c_api: bool,
    /// Clang's flags for a whole HIP program that is to use wavelibc's printf and assert
    #[arg(long, group = "purpose")]
    hip: bool,
    /// The target, for --hip [default: the GPU present]
    #[arg(long, value_name = "TARGET_ID", conflicts_with_all = ["tool", "library", "c_api"])]
    gpu: Option<TargetId>,
}

impl Flags {
    pub fn execute(self) -> Result {
        let mut line = match self {
            Flags { hip: true, gpu, .. } => quoted(for_hip(gpu)?)?,
            Flags { tool: true, .. } => {
                if std::env::var_os(WITH_PROFILER).is_none() {
                    crate::note(&format!(
                        "also set {WITH_PROFILER}=1, or nothing is served in a process that has a profiler, as PyTorch's has"
                    ));
                }
                shared_library::with_other_tools(&shared_library::path()?).into_vec()
            }
            Flags { library: true, .. } => shared_library::path()?.into_os_string().into_vec(),
            _ => {
                let folder = shared_library::path()?.with_file_name("");
                let folder = folder.display();
                quoted(vec![
                    format!("-I{folder}"),
                    format!("-L{folder}"),
                    format!("-Wl,-rpath,{folder}"),
                    "-lwavelibc".into(),
                ])?
            }
        };
        line.push(b'\n');
        print(line)
    }
}

/// `$(…)` takes a quote as part of the word, so only a word that would be split gets any.
fn quoted(flags: Vec<String>) -> Result<Vec<u8>> {
    let quote = |flag: String| match flag.contains([' ', '\t', '\n', '\'', '"', '$', '`', '\\']) {
        true => (shlex::try_quote(&flag).map(String::from))
            .map_err(|cause| Error::wrong(cause.to_string())),
        false => Ok(flag),
    };
    Ok(flags
        .into_iter()
        .map(quote)
        .collect::<Result<Vec<_>>>()?
        .join(" ")
        .into())
}

fn for_hip(gpu: Option<TargetId>) -> Result<Vec<String>> {
    let present = || Gpu::open().map(|gpu| gpu.info().target.processor());
    let gpu = gpu.map_or_else(present, Ok)?;
    if gpu.vendor() != Vendor::Amd {
        return Err(Error::wrong(format!(
            "HIP programs are built for AMD GPUs, not for {gpu}"
        )));
    }
    let builder = library::builder(
        library::HIP_LIBRARY,
        include_str!("../kernels/hip_library.rs"),
    )?;
    let artifact = builder
        .gpu(gpu)
        .library_of(&["__wavelibc_printf", "printf", "__assert_fail"])
        .progress(true)
        .build()?;
    let absolute = |path: PathBuf| path::absolute(&path).map_err(Error::cannot("use", &path));
    let (bitcode, header) = (
        absolute(artifact.path().into())?,
        absolute(artifact.path().with_extension("h"))?,
    );
    crate::save::save(&header, include_bytes!("../kernels/hip_printf.h"))
        .map_err(Error::cannot("write", &header))?;

    // Relocatable code lets our `__assert_fail` replace HIP's. Each half of a build ignores the other's flags.
    let fixed = "--offload-new-driver --offload-link -fgpu-rdc -Xarch_device -fno-builtin-printf -Wno-unused-command-line-argument";
    let mut flags = vec![
        format!("--offload-arch={gpu}"),
        "-Xarch_device".into(),
        format!("--include={}", header.display()),
    ];
    flags.extend(fixed.split(' ').map(String::from));
    let cures = Builder::cures()
        .into_iter()
        .map(|cure| format!("-plugin-opt={cure}"));
    for for_linker in cures.chain([bitcode.display().to_string()]) {
        flags.extend(["-Xoffload-linker".into(), for_linker]);
    }
    Ok(flags)
}
