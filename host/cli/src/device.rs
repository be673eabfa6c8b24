//! `wavelibc devices`, and the flags that choose one.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wavelibc_build::TargetId;
use wavelibc_host::{BackendKind, CodeObject, DeviceInfo, EmulatorSettings, Gpu, GpuBuilder};

use crate::error::{Error, Result};

#[derive(Args)]
#[command(next_help_heading = "Choosing a GPU")]
pub struct DeviceFlags {
    /// How to reach the GPU
    #[arg(long, default_value = "auto", ignore_case = true, value_parser =
        PossibleValuesParser::new(["auto", "hsa", "hip", "cuda", "emulator"])
            .try_map(|name| name.to_ascii_lowercase().parse::<BackendKind>()))]
    pub backend: BackendKind,
    /// Which of that back end's GPUs, as `wavelibc devices` numbers them [default: the first that fits the code]
    #[arg(long, value_name = "N")]
    device: Option<usize>,
    /// The seed of the emulator's schedule
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let the emulator delay stores and keep stale data as the GPU may, so that a missing fence shows
    #[arg(long)]
    weak_memory: bool,
}

impl DeviceFlags {
    /// `target` tells `auto` the vendor, and the emulator what to be.
    pub fn open(&self, target: Option<TargetId>) -> Result<Gpu> {
        Ok(target
            .into_iter()
            .fold(self.builder(), GpuBuilder::target)
            .open()?)
    }

    /// A GPU for `code`, unless `target` names another, and the part of the code that it runs.
    pub fn open_for(
        &self,
        code: &CodeObject,
        target: Option<TargetId>,
    ) -> Result<(Gpu, CodeObject)> {
        if let Some(wanted) = target.filter(|wanted| !code.target().processor().runs_on(wanted)) {
            part_for(code, wanted)?;
        }
        let builder = self.builder().code(code);
        let gpu = target
            .into_iter()
            .fold(builder, GpuBuilder::target)
            .open()?;
        let code = part_for(code, gpu.info().target)?;
        Ok((gpu, code))
    }

    /// These flags, with the choice of a GPU made.
    pub fn narrowed_to(&self, backend: BackendKind, device: usize) -> DeviceFlags {
        DeviceFlags {
            backend,
            device: Some(device),
            ..*self
        }
    }

    fn builder(&self) -> GpuBuilder {
        let mut emulator = EmulatorSettings::default();
        emulator.seed = self.seed.unwrap_or(emulator.seed);
        emulator.weak_memory = self.weak_memory;
        let builder = Gpu::builder().backend(self.backend).emulator(emulator);
        self.device.into_iter().fold(builder, GpuBuilder::device)
    }
}

fn part_for(code: &CodeObject, device: TargetId) -> Result<CodeObject> {
    let flag = format!("--gpu {}", device.processor());
    (code.for_device(&device)).map_err(|error| Error::from(error).with_flag(&flag))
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
