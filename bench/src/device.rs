//! What a print costs the kernel: counts from the code object and from the emulator, never times.

use std::path::Path;

use anyhow::Result;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, SymbolKind};
use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::wave::{self, Launcher};
use crate::{peers, print_table_head, root};

const WORKLOADS: [&str; 7] = [
    "reference",
    "literal",
    "two_strings",
    "sixteen_arguments",
    "one_lane",
    "never_taken",
    "twenty_sites",
];

const FORMATTING: &[&str] = &["core", "workloads_kernels", "5spool", "4args", "5panic"];

/// Our other calls: a name, the kernel, its features, and parts of the names of what it calls.
const OTHER_CALLS: [(&str, &str, &[&str], &[&str]); 7] = [
    ("`println!`", "rust_reference", &[], &[]),
    (
        "`println!`, the integer formatted on the device",
        "format_integer",
        &["format-integer"],
        FORMATTING,
    ),
    (
        "`println!`, all formatted on the device",
        "format_all",
        &["format-all"],
        FORMATTING,
    ),
    ("C `printf`", "c_reference", &[], &["conversation5print"]),
    (
        "C `printf`, `buffered-printf`",
        "c_reference",
        &["wavelibc/buffered-printf"],
        &["conversation5print", "4plan5local", "wavelibc_wire"],
    ),
    ("a bounds check", "bounds_check", &[], &["5panic"]),
    (
        "a bounds check, `panic-message`",
        "bounds_check",
        &["wavelibc/panic-message"],
        &["panicking", "rust_begin_unwind", "3fmt"],
    ),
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
        let build = |features: &[&str]| {
            Builder::new(root().join("kernels/workloads"))
                .gpu(gpu)
                .features(features)
                .build()
        };
        let (ours, on_llvm, rust_peer) = (build(&[])?, build(&["llvm-rpc"])?, peers::rust(gpu)?);
        let row =
            |title: &str, system: &str, launcher, file: &Path, kernel, callees| -> Result<()> {
                let (footprint, work) = (
                    footprint(file, kernel, callees)?,
                    work(gpu, launcher, file, kernel)?,
                );
                println!("| {title} | {system} | {footprint} | {work} |");
                Ok(())
            };
        print_table_head(&format!("One full wave on {gpu}"), &COLUMNS);
        for name in WORKLOADS {
            row(name, "wavelibc", Launcher::Hip, ours.path(), name, &[])?;
            for kind in ["hostcall", "buffered"] {
                row(
                    name,
                    &format!("HIP {kind}"),
                    Launcher::Hip,
                    &peers::hip("workloads.hip", gpu, kind, name)?,
                    name,
                    &[],
                )?;
            }
            row(
                name,
                "our client on LLVM's server",
                Launcher::Llvm,
                on_llvm.path(),
                name,
                &["8wavelibc", "wavelibc_wire"],
            )?;
            if name == "reference" {
                println!(
                    "| reference | amdgpu-device-libs | {} |{}",
                    footprint(&rust_peer, name, &[""])?,
                    " |".repeat(6)
                );
            }
        }
        for (title, kernel, features, callees) in OTHER_CALLS {
            row(
                title,
                "wavelibc",
                Launcher::Hip,
                build(features)?.path(),
                kernel,
                callees,
            )?;
        }
    }
    Ok(())
}

/// The code is that of the kernel and of the functions with one of `callees` in their names.
pub fn footprint(file: &Path, name: &str, callees: &[&str]) -> Result<String> {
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

fn work(gpu: &str, launcher: Launcher, file: &Path, name: &str) -> Result<String> {
    let counts = wave::measure(gpu, launcher, file, name)?;
    let lanes = if name == "one_lane" {
        1
    } else {
        CodeObject::read(file)?.kernel(Some(name))?.wave_size
    };
    Ok(format!(
        "{} | {:.2} | {} | {} | {} | {}",
        counts
            .get("round_trips")
            .map_or("not counted".into(), u64::to_string),
        counts["host_bytes_stored"] as f64 / f64::from(lanes),
        counts["working_instructions"],
        counts["host_loads"] + counts["host_stores"] + counts["host_atomics"],
        counts["write_backs"],
        counts["invalidates"],
    ))
}
