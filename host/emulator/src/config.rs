//! What kind of GPU to emulate, and how unkind it is.

/// The order in which resident waves get their turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Schedule {
    /// A seeded choice of wave, for a seeded number of instructions.
    #[default]
    Random,
    /// The oldest wave runs until it sleeps, reaches a barrier or ends.
    OldestFirst,
    /// Like `Random`, but now and then a wave stops for a long time just after an atomic add
    /// that returns a value.
    FreezeAfterAdd,
}

/// The settings of one emulated GPU.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The processor, such as `gfx1100`, with no target features.
    pub processor: String,
    /// Seeds the schedule, the weak-memory model and the errors of approximate instructions.
    pub seed: u64,
    /// The order in which waves run.
    pub schedule: Schedule,
    /// The most waves of one dispatch that exist at once. One workgroup always fits.
    pub resident_waves: usize,
    /// Delay and reorder stores, let cached loads be stale, and check the waits for loads.
    pub weak_memory: bool,
    /// Allow add, swap and compare-and-swap on host memory. Otherwise they fault.
    pub pcie_atomics: bool,
}

impl Config {
    /// Seed 0, a random schedule, 64 resident waves, no weak memory and no PCIe atomics.
    pub fn new(processor: &str) -> Self {
        Self {
            processor: processor.to_owned(),
            seed: 0,
            schedule: Schedule::Random,
            resident_waves: 64,
            weak_memory: false,
            pcie_atomics: false,
        }
    }
}
