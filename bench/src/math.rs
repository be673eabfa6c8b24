//! What each math function costs a wave, and how far off it is, beside AMD's.

use anyhow::{Result, ensure};
use wavelibc_build::Builder;
use wavelibc_gpu_tests::math::{Library, Work};
use wavelibc_host::CodeObject;
use wavelibc_math_tests::COMMON;

use crate::{PROCESSORS, Table, emulated, peers, root};

/// How many other instructions take the time of one on `f64`, on a Radeon.
const COST_OF_A_DOUBLE: u64 = 16;
const LAUNCHES: u64 = 20;

const COLUMNS: [&str; 14] = [
    "Function",
    "GPU",
    "Wave instructions",
    "OCML's",
    "HIP's",
    "On f64",
    "OCML's",
    "Ratio",
    "Ratio by cost",
    "VGPRs",
    "OCML's",
    "Scratch and LDS, B",
    "Worst error",
    "OCML's",
];

fn cost(work: Work) -> f64 {
    (work.instructions + (COST_OF_A_DOUBLE - 1) * work.doubles) as f64
}

fn worst(errors: &[(f64, [f64; 2])]) -> String {
    let (finite, special): (Vec<f64>, _) = errors
        .iter()
        .map(|each| each.0)
        .partition(|each| each.is_finite());
    let note = if special.is_empty() {
        ""
    } else {
        ", and a wrong special value"
    };
    format!("{:.2}{note}", finite.into_iter().fold(0.0, f64::max))
}

pub fn report() -> Result<()> {
    let table = Table::new("math", &COLUMNS)?;
    for processor in PROCESSORS {
        let builder = Builder::new(root().join("kernels/libc-workloads")).gpu(processor);
        let codes = [
            CodeObject::parse(builder.features(["math"]).build()?.bytes())?,
            CodeObject::read(peers::hip("math.hip", processor, &[])?)?,
            CodeObject::read(peers::hip("math.hip", processor, &["-DHEADER"])?)?,
        ];
        let gpu = emulated(processor)?;
        let mut libraries = codes.each_ref().map(|code| Library::new(&gpu, code));
        let mut logarithms = [0.0; 2];
        for function in COMMON {
            let name = function.name;
            let [ours, ocml, hip] = libraries.each_mut().map(|each| each.work(function));
            let [errors, theirs] = [0, 1].map(|at| libraries[at].errors(function, LAUNCHES));
            let wrong = errors.iter().find(|(error, _)| *error > function.bound());
            ensure!(wrong.is_none(), "{name} is off: {wrong:?}");
            let kernel = |at: usize| codes[at].kernel(Some(&format!("use_{name}")));
            let (kernel, peer) = (kernel(0)?, kernel(1)?);
            let ratios = [
                ours.instructions as f64 / ocml.instructions as f64,
                cost(ours) / cost(ocml),
            ];
            logarithms = [0, 1].map(|at| logarithms[at] + ratios[at].ln());
            let counts = [
                ours.instructions,
                ocml.instructions,
                hip.instructions,
                ours.doubles,
                ocml.doubles,
            ];
            table.row(format!(
                "{name}\t{processor}\t{}\t{:.2}\t{:.2}\t{}\t{}\t{}\t{}\t{}",
                counts.map(|count| count.to_string()).join("\t"),
                ratios[0],
                ratios[1],
                kernel.vgprs,
                peer.vgprs,
                kernel.scratch + kernel.lds,
                worst(&errors),
                worst(&theirs),
            ))?;
        }
        let [plain, by_cost] = logarithms.map(|sum| (sum / COMMON.len() as f64).exp());
        let gap = "\t".repeat(5);
        table.row(format!(
            "geometric mean\t{processor}{gap}\t{plain:.2}\t{by_cost:.2}{gap}"
        ))?;
    }
    Ok(())
}
