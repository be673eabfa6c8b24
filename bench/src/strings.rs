//! What the functions on bytes cost a wave, beside what HIP offers.

use anyhow::Result;
use wavelibc_build::Builder;
use wavelibc_gpu_tests::strings::{NAMES, for_each_byte, instructions};
use wavelibc_host::CodeObject;

use crate::{PROCESSORS, Table, emulated, peers, root};

const LENGTHS: [usize; 9] = [0, 1, 2, 3, 5, 8, 12, 24, 1024];

pub fn report() -> Result<()> {
    let short = LENGTHS.map(|len| format!("{len} bytes")).join("\t");
    let columns = [
        "Function",
        "GPU",
        "System",
        "VGPRs",
        "Code, B",
        &short,
        "For each byte of a long block",
    ];
    let table = Table::new("strings", &columns)?;
    for processor in PROCESSORS {
        let builder = Builder::new(root().join("kernels/libc-workloads")).gpu(processor);
        let ours = CodeObject::parse(builder.features(["strings"]).build()?.bytes())?;
        let theirs = CodeObject::read(peers::hip("strings.hip", processor, &[])?)?;
        let gpu = emulated(processor)?;
        for name in NAMES {
            for (system, code) in [("wavelibc", &ours), ("HIP", &theirs)] {
                // HIP has no `calloc`.
                let Ok(kernel) = code.kernel(Some(&format!("use_{name}"))) else {
                    continue;
                };
                let count = |len| instructions(&gpu, code, name, len);
                table.row(format!(
                    "{name}\t{processor}\t{system}\t{}\t{}\t{}\t{:.2}",
                    kernel.vgprs,
                    kernel.code_size,
                    LENGTHS.map(|len| count(len).to_string()).join("\t"),
                    for_each_byte(&gpu, code, name),
                ))?;
            }
        }
    }
    Ok(())
}
