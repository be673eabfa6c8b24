//! `wavelibc flags`.

use std::os::unix::ffi::OsStringExt;

use clap::{ArgGroup, Args};
use wavelibc_build::TargetId;

use crate::error::{Error, Result};
use crate::exec::WITH_PROFILER;
use crate::{cc, print, shared_library};

const EXAMPLES: &str = "\
Examples:
  export HSA_TOOLS_ROCPROFILER_V1_TOOLS=1; export HSA_TOOLS_LIB=$(wavelibc flags --tool)
  c++ main.cpp $(wavelibc flags --c-api) -lamdhip64
  cmake -B build --toolchain $(wavelibc flags --cmake --gpu gfx942)";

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
    /// The path of a toolchain file for CMake
    #[arg(long, group = "purpose")]
    cmake: bool,
    /// The flags that `cc -x hip` gives clang
    #[arg(long, group = "purpose")]
    hip: bool,
    /// The target, for --cmake and --hip [default: WAVELIBC_GPU, else the GPU present, else gfx1100]
    #[arg(long, value_name = "TARGET_ID", conflicts_with_all = ["tool", "library", "c_api"])]
    gpu: Option<TargetId>,
}

impl Flags {
    pub fn execute(self) -> Result {
        let mut line = match self {
            Flags { hip: true, .. } => {
                let mut flags = cc::tools()?.for_hip();
                cc::name_target(&mut flags, self.target()?);
                quoted([flags.before, flags.after].concat())?
            }
            Flags { cmake: true, .. } => cc::cmake::toolchain_file(self.target()?)?
                .into_os_string()
                .into_vec(),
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

    fn target(&self) -> Result<TargetId> {
        cc::target(self.gpu.map(|gpu| gpu.to_string()).as_deref())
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
