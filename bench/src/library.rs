//! What the heap and math cost the kernel, beside HIP's `malloc` and AMD's OCML.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use wavelibc_build::Builder;

use crate::device::footprint;
use crate::wave::{self, Launcher};
use crate::{Table, peers, root};

type Reference = fn(f64) -> f64;

/// Each function, with what it must make of a value.
const MATH: [(&str, Reference); 6] = [
    ("sinf", f64::sin),
    ("expf", f64::exp),
    ("sin", f64::sin),
    ("exp", f64::exp),
    ("pow", |x| x.powf(x / 16.0)),
    ("fmod", |x| 1000.0 % x),
];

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
    let table = Table::new("libc", &COLUMNS)?;
    let math = MATH.map(|(name, _)| (name, format!("`{name}`"), "OCML"));
    let heap = [("malloc", "`malloc`"), ("free", "`malloc` and `free`")];
    for (name, title, peer) in heap
        .map(|(name, title)| (name, title.into(), "HIP"))
        .into_iter()
        .chain(math)
    {
        for gpu in ["gfx1100", "gfx942"] {
            let kernel = format!("use_{name}");
            let ours = Builder::new(root().join("kernels/libc-workloads"))
                .gpu(gpu)
                .features([name])
                .build()?;
            let theirs = peers::hip("libc.hip", gpu, "hostcall", &kernel)?;
            for (system, file) in [("wavelibc", ours.path()), (peer, &theirs)] {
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

/// Fails unless the kernel `use_NAME` has made the right values.
pub fn check(name: &str, before: &[f32], after: &[f32]) -> Result<()> {
    let Some((_, function)) = MATH.iter().find(|(known, _)| *known == name) else {
        let blocks: BTreeSet<u32> = after.iter().map(|address| address.to_bits() / 32).collect();
        ensure!(blocks.len() == after.len(), "{name} gave {blocks:x?}");
        return Ok(());
    };
    for (&x, &got) in before.iter().zip(after) {
        let expected = function(x.into());
        ensure!(
            (f64::from(got) - expected).abs() <= expected.abs() / 1e6,
            "{name}({x}) gave {got}"
        );
    }
    Ok(())
}
