//! `--stats`.

use std::path::{Path, PathBuf};

use serde_json::json;
use wavelibc_host::{DeviceInfo, Outcome, Report};

use crate::error::{Error, Result};
use crate::save::save;

pub struct Stats {
    path: PathBuf,
    device: DeviceInfo,
}

impl Stats {
    pub fn new(path: &Path, device: &DeviceInfo) -> Stats {
        Stats {
            path: path.to_owned(),
            device: device.clone(),
        }
    }

    /// There is no `outcome` when the runtime aborts the process.
    pub fn write(&self, report: &Report, outcome: Option<&Outcome>) -> Result {
        let mut stats = json!({
            "backend": self.device.backend.to_string(),
            "target": self.device.target.to_string(),
            "calls": report.calls,
            "dropped": report.dropped,
            "refused": report.refused,
            "round_trips": report.round_trips,
            "ring_bytes": report.ring_bytes,
            "needed_buffer": report.needed_buffer,
            "panics": report.panics,
            "kernel_seconds": outcome.map(|outcome| outcome.elapsed.as_secs_f64()),
        });
        if let Some(emulator) = outcome.and_then(|outcome| outcome.emulator.as_ref()) {
            stats["wave_instructions"] = emulator.wave_instructions.into();
            for (name, count) in emulator.fields() {
                stats[name] = count.into();
            }
        }
        save(&self.path, format!("{stats}\n").as_bytes()).map_err(Error::unsaved(&self.path))
    }
}
