//! The languages that clang compiles for the builder.

use std::path::Path;

use wavelibc_wire::target::TargetId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Hip,
    OpenCl,
}

/// A GPU cannot unwind, so a throw ends the kernel, and nothing is compiled to catch it.
pub(super) const CPP: [&str; 3] = ["-fno-use-cxa-atexit", "-fignore-exceptions", "-nostdinc++"];

/// A product and a sum round twice, as on the CPU. HIP and OpenCL keep their own habit.
pub(super) const UNFUSED: &str = "-ffp-contract=off";

/// As gcc and clang read them.
const EXTENSIONS: [(Language, &[&str]); 4] = [
    (Language::C, &["c"]),
    (
        Language::Cpp,
        &["cc", "cp", "cpp", "cxx", "c++", "C", "CC", "CPP", "CXX"],
    ),
    (Language::Hip, &["hip"]),
    (Language::OpenCl, &["cl"]),
];

/// Whether its name is that of a source file which clang compiles.
pub fn is_for_clang(file: &Path) -> bool {
    Language::of(file).is_some()
}

/// For a message about a file with another.
pub fn known_extensions() -> String {
    let all = EXTENSIONS.map(|(_, extensions)| extensions).concat();
    format!("the source files that are known end in .{}", all.join(" ."))
}

impl Language {
    pub fn of(file: &Path) -> Option<Language> {
        let extension = file.extension()?.to_str()?;
        let mut languages = EXTENSIONS.into_iter();
        languages.find_map(|(language, known)| known.contains(&extension).then_some(language))
    }

    /// Those that choose the language and the GPU.
    pub fn flags(self, gpu: TargetId) -> Vec<String> {
        let target = match self {
            Language::Hip => vec![format!("--offload-arch={gpu}")],
            _ => vec![format!("--target={}", gpu.triple()), format!("-mcpu={gpu}")],
        };
        let own: &[&[&str]] = match self {
            Language::C => &[&[UNFUSED]],
            Language::Cpp => &[&CPP, &[UNFUSED]],
            Language::Hip => &[
                &CPP,
                // With relocatable code, other files can call its device functions.
                &[
                    "--offload-device-only",
                    "--no-gpu-bundle-output",
                    "-fgpu-rdc",
                    "-nogpuinc",
                    "-fno-exceptions",
                    "-fno-rtti",
                ],
                &["-include", "hip/hip_runtime.h"],
            ],
            Language::OpenCl => &[&["-cl-std=CL2.0", "-include", "wavelibc/opencl.h"]],
        };
        (target.into_iter())
            .chain(own.concat().into_iter().map(String::from))
            .collect()
    }
}
