//! What a print costs the kernel: counts from the code object and from the emulator, never times.

use std::path::{Path, PathBuf};

use anyhow::Result;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, SymbolKind};
use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::{peers, print_table_head, root, wave};

const WORKLOADS: [&str; 7] = [
    "reference",
    "literal",
    "two_strings",
    "sixteen_arguments",
    "one_lane",
    "never_taken",
    "twenty_sites",
];

/// Ours alone, each with the functions that its kernel calls.
const OTHER_CALLS: [(&str, &[&str]); 3] = [
    ("rust_reference", &[]),
    ("c_reference", &["conversation5print"]),
    ("bounds_check", &["panic_fmt", "rust_begin_unwind"]),
];

const COLUMNS: [&str; 11] = [
    "Workload",
    "System",
    "VGPRs",
    "Code, B",
    "Scratch, B",
    "Round trips",
    "Bytes to the host per lane",
    "Wave instructions",
    "Host accesses",
    "Write-backs",
    "Invalidates",
];

pub fn report() -> Result<()> {
    for gpu in ["gfx1100", "gfx942"] {
        let ours = Builder::new(root().join("tests/gpu/workloads"))
            .gpu(gpu)
            .build()?;
        let rust_peer = peers::rust(gpu)?;
        print_table_head(&format!("One full wave on {gpu}"), &COLUMNS);
        for workload in WORKLOADS {
            let systems: [(&str, &str, PathBuf); 3] = [
                ("wavelibc", "hip", ours.path().into()),
                (
                    "HIP hostcall",
                    "hip",
                    peers::hip(gpu, "hostcall", workload)?,
                ),
                (
                    "HIP buffered",
                    "hip",
                    peers::hip(gpu, "buffered", workload)?,
                ),
            ];
            for (system, launcher, file) in &systems {
                let (footprint, work) = (
                    footprint(file, workload, &[])?,
                    work(gpu, launcher, file, workload)?,
                );
                println!("| {workload} | {system} | {footprint} | {work} |");
            }
            if workload == "reference" {
                println!(
                    "| reference | amdgpu-device-libs | {} |{}",
                    footprint(&rust_peer, workload, &[""])?,
                    " |".repeat(6)
                );
            }
        }
        for (kernel, callees) in OTHER_CALLS {
            let (footprint, work) = (
                footprint(ours.path(), kernel, callees)?,
                work(gpu, "hip", ours.path(), kernel)?,
            );
            println!("| {kernel} | wavelibc | {footprint} | {work} |");
        }
    }
    Ok(())
}

/// The code is that of the kernel and of the functions with one of `callees` in their names.
fn footprint(file: &Path, name: &str, callees: &[&str]) -> Result<String> {
    let code = CodeObject::read(file)?;
    let kernel = code.kernel(Some(name))?;
    let elf = ElfFile64::<Endianness>::parse(code.bytes())?;
    let counts =
        |symbol: &str| symbol == name || callees.iter().any(|callee| symbol.contains(callee));
    let functions = elf
        .symbols()
        .filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.name().is_ok_and(counts));
    let bytes: u64 = functions.map(|symbol| symbol.size()).sum();
    let dynamic = if kernel.dynamic_stack {
        " and dynamic"
    } else {
        ""
    };
    let lds = if kernel.lds > 0 {
        format!(", {} of LDS", kernel.lds)
    } else {
        String::new()
    };
    Ok(format!(
        "{} | {bytes} | {}{dynamic}{lds}",
        kernel.vgprs, kernel.scratch
    ))
}

fn work(gpu: &str, launcher: &str, file: &Path, name: &str) -> Result<String> {
    let counts = wave::measure(gpu, launcher, file, name)?;
    let lanes = if name == "one_lane" {
        1
    } else {
        CodeObject::read(file)?.kernel(Some(name))?.wave_size
    };
    Ok(format!(
        "{} | {:.2} | {} | {} | {} | {}",
        counts["round_trips"],
        counts["host_bytes_stored"] as f64 / f64::from(lanes),
        counts["working_instructions"],
        counts["host_loads"] + counts["host_stores"] + counts["host_atomics"],
        counts["write_backs"],
        counts["invalidates"],
    ))
}
