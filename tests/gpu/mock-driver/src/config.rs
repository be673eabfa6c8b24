//! The machine to present, from the environment.

use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::give_up;

pub static CONFIG: LazyLock<Config> = LazyLock::new(Config::from_environment);

pub struct Config {
    pub gpus: Vec<Gpu>,
    pub pcie_atomics: bool,
    /// Whether the user may open `/dev/kfd`.
    pub permitted: bool,
    /// Whether there is a `/dev/dxg`, as in Windows's subsystem for Linux.
    pub wsl: bool,
    pub seed: u64,
    /// Where the topology is written.
    pub folder: PathBuf,
    /// Where each dispatch's counts are written.
    pub statistics: Option<PathBuf>,
}

pub struct Gpu {
    pub processor: String,
    /// Major, minor and stepping: (9, 0, 10) for gfx90a.
    pub version: (u32, u32, u32),
    pub sramecc: bool,
    pub xnack: bool,
}

const FIRST_GPU_ID: u32 = 0x5000;
pub const FIRST_RENDER_MINOR: usize = 128;

/// The number by which ioctls name the GPU at `index`.
pub fn gpu_id(index: usize) -> u32 {
    FIRST_GPU_ID + index as u32
}

/// The inverse of [`gpu_id`].
pub fn gpu_index(id: u32) -> Option<usize> {
    let index = id.checked_sub(FIRST_GPU_ID)? as usize;
    (index < CONFIG.gpus.len()).then_some(index)
}

impl Config {
    fn from_environment() -> Self {
        let required =
            |name| env::var(name).unwrap_or_else(|_| give_up(format!("{name} is not set")));
        let number = |name, default: u64| match env::var(name) {
            Ok(text) => text
                .parse()
                .unwrap_or_else(|_| give_up(format!("{name} must be a number, not `{text}`"))),
            Err(_) => default,
        };
        let parse =
            |id| Gpu::parse(id).unwrap_or_else(|| give_up(format!("`{id}` is not a target ID")));
        let gpus = required("WAVELIBC_MOCK_GPUS").to_lowercase();
        Self {
            gpus: gpus
                .split(',')
                .filter(|id| *id != "none")
                .map(parse)
                .collect(),
            pcie_atomics: number("WAVELIBC_MOCK_PCIE_ATOMICS", 1) != 0,
            permitted: number("WAVELIBC_MOCK_PERMISSION", 1) != 0,
            wsl: number("WAVELIBC_MOCK_WSL", 0) != 0,
            seed: number("WAVELIBC_MOCK_SEED", 0),
            folder: required("WAVELIBC_MOCK_DIR").into(),
            statistics: env::var_os("WAVELIBC_MOCK_STATISTICS").map(PathBuf::from),
        }
    }
}

impl Gpu {
    /// A feature that is not named takes the setting that cards ship with.
    fn parse(id: &str) -> Option<Self> {
        let mut parts = id.trim_start_matches("amdgcn-amd-amdhsa--").split(':');
        let processor = parts.next()?;
        let digits = processor.strip_prefix("gfx")?;
        let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
        let rest = u32::from_str_radix(rest, 16).ok()?;
        let major = major.parse().ok()?;
        let mut gpu = Self {
            processor: processor.to_owned(),
            version: (major, rest >> 4, rest & 15),
            sramecc: major == 9,
            xnack: false,
        };
        for feature in parts {
            match feature {
                "sramecc+" | "sramecc-" => gpu.sramecc = feature.ends_with('+'),
                "xnack+" | "xnack-" => gpu.xnack = feature.ends_with('+'),
                _ => return None,
            }
        }
        Some(gpu)
    }
}
