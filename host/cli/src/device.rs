//! `wavelibc devices`, and the flags that choose one.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wavelibc_build::TargetId;
use wavelibc_host::{BackendKind, DeviceInfo, EmulatorSettings, Gpu};

use crate::error::Result;

#[derive(Args)]
#[command(next_help_heading = "Choosing a GPU")]
pub struct DeviceFlags {
    /// How to reach the GPU
    #[arg(long, default_value = "auto", ignore_case = true, value_parser =
        PossibleValuesParser::new(["auto", "hsa", "hip", "cuda", "emulator"])
            .try_map(|name| name.to_ascii_lowercase().parse::<BackendKind>()))]
    pub backend: BackendKind,
    /// Which of that back end's GPUs, as `wavelibc devices` numbers them
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: usize,
    /// The seed of the emulator's schedule
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl DeviceFlags {
    /// `target` tells `auto` the vendor, and the emulator what to be.
    pub fn open(&self, target: Option<TargetId>) -> Result<Gpu> {
        let mut emulator = EmulatorSettings::default();
        emulator.seed = self.seed.unwrap_or(emulator.seed);
        let builder = Gpu::builder()
            .backend(self.backend)
            .device(self.device)
            .emulator(emulator);
        Ok(target
            .into_iter()
            .fold(builder, |builder, target| builder.target(target))
            .open()?)
    }
}

pub fn list() -> String {
    let mut text = String::new();
    for (backend, found) in wavelibc_host::devices() {
        match found {
            Ok(devices) => text.extend(devices.iter().map(|device| describe(device) + "\n")),
            Err(why) => text += &format!("{backend}: none: {why}\n"),
        }
    }
    text
}

pub fn describe(device: &DeviceInfo) -> String {
    let DeviceInfo {
        backend,
        index,
        name,
        target,
        ..
    } = device;
    let atomics = if device.pcie_atomics { "yes" } else { "no" };
    format!("{backend} {index}: {target}, {name}, PCIe atomics: {atomics}")
}
