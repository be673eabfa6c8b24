//! The choices that opening a GPU takes, and what is found.

use std::fmt;
use std::str::FromStr;

use wavelibc_wire::target::TargetId;

use crate::Error;

/// What a back end says about one GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The back end that lists it; never `Auto`.
    pub backend: BackendKind,
    /// Its number in that back end's list.
    pub index: usize,
    /// The product's name.
    pub name: String,
    /// Its processor, with the `xnack` and `sramecc` modes in force.
    pub target: TargetId,
    /// Whether kernels can use atomic read-modify-writes on host memory. wavelibc needs none.
    pub pcie_atomics: bool,
}

/// The way to a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackendKind {
    /// `Hsa` or `Cuda` if there is such a GPU, else `Emulator`. A GPU that is present and cannot
    /// be used is an error.
    #[default]
    Auto,
    /// AMD's HSA runtime, ROCr.
    Hsa,
    /// AMD's HIP runtime.
    Hip,
    /// NVIDIA's CUDA driver.
    Cuda,
    /// amdgcn machine code, run on the CPU.
    Emulator,
}

impl BackendKind {
    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Hsa => "hsa",
            Self::Hip => "hip",
            Self::Cuda => "cuda",
            Self::Emulator => "emulator",
        }
    }
}

impl fmt::Display for BackendKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for BackendKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let all = [Self::Auto, Self::Hsa, Self::Hip, Self::Cuda, Self::Emulator];
        all.into_iter()
            .find(|kind| text.eq_ignore_ascii_case(kind.name()))
            .ok_or_else(|| {
                Error::Invalid(format!(
                    "unknown back end {text:?}: expected one of {}",
                    all.map(Self::name).join(", ")
                ))
            })
    }
}

/// The order in which the emulator gives resident waves their turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Schedule {
    /// A seeded choice of wave, for a seeded number of instructions.
    #[default]
    Random,
    /// The oldest wave runs until it sleeps, reaches a barrier or ends.
    OldestFirst,
    /// Like `Random`, but now and then a wave stops for a long time just after an atomic add.
    FreezeAfterAdd,
}

/// How unkind the emulated GPU is. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmulatorSettings {
    /// Seeds the schedule and the weak-memory model. The default is 0.
    pub seed: u64,
    /// The order in which waves run.
    pub schedule: Schedule,
    /// Delay and reorder stores, let cached loads be stale, and check the waits for loads. Off by default.
    pub weak_memory: bool,
    /// The most waves that exist at once; one workgroup always fits. The default is 64.
    pub resident_waves: u32,
    /// Allow add, swap and compare-and-swap on host memory. Off by default, so they fault.
    pub pcie_atomics: bool,
    /// Offer coherent host memory. On by default; without it only buffered printing works.
    pub coherent_memory: bool,
}

impl Default for EmulatorSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            schedule: Schedule::Random,
            weak_memory: false,
            resident_waves: 64,
            pcie_atomics: false,
            coherent_memory: true,
        }
    }
}
