//! Building the kernel crates, once per process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs, io};

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;
use wavelibc_wire::target::TargetId;

/// One build of a kernel crate.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The crate's folder, from `kernels`.
    pub folder: &'static str,
    /// Its cargo features.
    pub features: &'static [&'static str],
}

impl Variant {
    /// The suite's kernels.
    pub const DEFAULT: Self = Self {
        folder: "suite",
        features: &[],
    };
    /// Some of them, with the features that cost code.
    pub const EXTRAS: Self = Self {
        folder: "suite",
        features: &["few", "wavelibc/buffered-printf", "wavelibc/panic-message"],
    };
    /// The kernels that test formats.
    pub const FORMATS: Self = Self {
        folder: "formats",
        features: &[],
    };
    /// The kernels that format on the device.
    pub const FORMATTED: Self = Self {
        folder: "formatted",
        features: &[],
    };
    /// The kernels that the compilers get wrong on their own.
    pub const COMPILER: Self = Self {
        folder: "compiler",
        features: &[],
    };
    /// The kernels that use the heap, input and `errno`.
    pub const LIBC: Self = Self {
        folder: "libc",
        features: &[],
    };
    /// The example of shared memory.
    pub const MATMUL: Self = Self {
        folder: "../examples/matmul",
        features: &[],
    };
    /// The example of shuffles.
    pub const SOFTMAX: Self = Self {
        folder: "../examples/softmax",
        features: &[],
    };
    /// Every variant that the suite runs.
    pub const ALL: &[Self] = &[
        Self::DEFAULT,
        Self::EXTRAS,
        Self::FORMATS,
        Self::FORMATTED,
        Self::COMPILER,
        Self::LIBC,
        Self::MATMUL,
        Self::SOFTMAX,
    ];

    fn file_name(self, gpu: TargetId) -> String {
        let features: String = self
            .features
            .iter()
            .map(|name| format!("+{}", name.replace('/', "-")))
            .collect();
        let name = self.folder.rsplit('/').next().unwrap_or_default();
        format!("{name}{features}.{gpu}")
    }
}

/// The folder of a crate in the workspace of kernels.
pub fn kernel_crate(name: &str) -> PathBuf {
    (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kernels")).join(name)
}

fn prebuilt() -> Option<PathBuf> {
    env::var_os("WAVELIBC_TEST_PREBUILT").map(PathBuf::from)
}

/// Where this process's builds are, by the name of a variable.
static FILES: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());

/// The variables that spare a child process from asking cargo about what this one has built.
pub(crate) fn for_a_child() -> BTreeMap<String, PathBuf> {
    build(Variant::DEFAULT);
    FILES.lock().unwrap().clone()
}

/// The variant for the GPU under test.
pub fn build(variant: Variant) -> CodeObject {
    build_for(variant, crate::target())
}

/// The variant for `gpu`.
pub fn build_for(variant: Variant, gpu: TargetId) -> CodeObject {
    static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<CodeObject>>>> = Mutex::new(BTreeMap::new());
    let name = variant.file_name(gpu);
    let built = Arc::clone(BUILT.lock().unwrap().entry(name.clone()).or_default());
    let make = || {
        let variable = format!("WAVELIBC_TEST_BUILT_{name}");
        let known = prebuilt().map(|folder| folder.join(&name));
        if let Some(path) = known.or(env::var_os(&variable).map(PathBuf::from)) {
            return CodeObject::read(path).unwrap();
        }
        let builder = Builder::new(kernel_crate(variant.folder))
            .gpu(gpu)
            .features(variant.features);
        let artifact = builder.build().unwrap();
        (FILES.lock().unwrap()).insert(variable, artifact.path().into());
        CodeObject::parse(artifact.bytes()).unwrap()
    };
    built.get_or_init(make).clone()
}

/// The `NAME.stdout` files beside the kernels: each kernel's name with its expected output.
pub fn expected_outputs() -> Vec<(String, Vec<u8>)> {
    let folder = prebuilt().unwrap_or_else(|| kernel_crate("suite").join("src"));
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "stdout")
        })
        .map(|path| {
            (
                path.file_stem().unwrap().to_str().unwrap().into(),
                fs::read(&path).unwrap(),
            )
        })
        .collect()
}

/// Writes all that the suite needs to run on `gpu` into `folder`.
pub fn export(gpu: TargetId, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for &variant in Variant::ALL {
        fs::write(
            folder.join(variant.file_name(gpu)),
            build_for(variant, gpu).bytes(),
        )?;
    }
    expected_outputs()
        .into_iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name + ".stdout"), text))
}
