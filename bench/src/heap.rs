//! What the heap costs the kernel, beside HIP's.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use wavelibc_build::Builder;

use crate::device::footprint;
use crate::wave::{self, Launcher};
use crate::{PROCESSORS, Table, peers, root};

const COLUMNS: [&str; 8] = [
    "Call",
    "GPU",
    "System",
    "VGPRs",
    "Code, B",
    "Scratch, B",
    "Round trips",
    "Wave instructions",
];

pub fn report() -> Result<()> {
    let table = Table::new("heap", &COLUMNS)?;
    for (name, title) in [("malloc", "`malloc`"), ("free", "`malloc` and `free`")] {
        for gpu in PROCESSORS {
            let kernel = format!("use_{name}");
            let ours = Builder::new(root().join("kernels/libc-workloads"))
                .gpu(gpu)
                .features([name])
                .build()?;
            let theirs = peers::hip("heap.hip", gpu, &[&format!("-DNAME={kernel}")])?;
            for (system, file) in [("wavelibc", ours.path()), ("HIP", &theirs)] {
                let counts = wave::measure(gpu, Launcher::Hip, file, &kernel)?;
                let (trips, instructions) = (counts["round_trips"], counts["working_instructions"]);
                table.row(format!(
                    "{title}\t{gpu}\t{system}\t{}\t{trips}\t{instructions}",
                    footprint(file, &kernel, &[""])?
                ))?;
            }
        }
    }
    Ok(())
}

/// Fails unless each thread got a block of its own.
pub fn check(addresses: &[f32]) -> Result<()> {
    let blocks = BTreeSet::from_iter(addresses.iter().map(|address| address.to_bits() / 32));
    ensure!(blocks.len() == addresses.len(), "malloc gave {blocks:x?}");
    Ok(())
}
