//! What a print costs the kernel: counts from the code object and from the emulator, never times.

use std::path::Path;

use anyhow::Result;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, SymbolKind};
use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::wave::{self, Launcher};
use crate::{PROCESSORS, Table, peers, root};

const WORKLOADS: [&str; 8] = [
    "reference",
    "literal",
    "two_strings",
    "sixteen_arguments",
    "one_lane",
    "never_taken",
    "twenty_sites",
    "in_a_loop",
];

const FORMATTING: &[&str] = &["core", "workloads_kernels", "5spool", "4args", "5panic"];

/// Our other calls: a name, the kernel, its features, and parts of the names of what it calls.
const OTHER_CALLS: [(&str, &str, &[&str], &[&str]); 5] = [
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
    ("a bounds check", "bounds_check", &[], &["5panic"]),
    (
        "a bounds check, `panic-message`",
        "bounds_check",
        &["wavelibc/panic-message"],
        &["panicking", "rust_begin_unwind", "3fmt"],
    ),
];

const ANSWERED: &[&str] = &["conversation5print", "conversation7plan_of"];
const PLANNED: &[&str] = &["short_print"];

/// C's calls: a name, the kernel, how it is launched, and parts of the names of what it calls.
#[rustfmt::skip]
const C_CALLS: [(&str, &str, Launcher, &[&str]); 11] = [
    ("C `printf`, from Rust", "c_reference", Launcher::Hip, &[]),
    ("C `printf`, from C", "printf_in_c", Launcher::Hip, &[]),
    ("C `fprintf`, from C", "fprintf_in_c", Launcher::Hip, &[]),
    ("C `printf` under `buffered`", "printf_in_c", Launcher::HipBuffered, &[]),
    ("C `printf`, two strings", "c_two_strings", Launcher::Hip, &["unanswered5print"]),
    ("the same, chosen at run time", "c_run_time_strings", Launcher::Hip, &["unanswered5print"]),
    ("C `puts`", "c_puts", Launcher::Hip, &["unanswered5write"]),
    ("C `printf`, result used", "c_result_used", Launcher::Hip, PLANNED),
    ("the same, in a loop of one trip", "c_result_used_in_a_loop", Launcher::Hip, PLANNED),
    ("C `printf`, run-time format", "c_run_time_format", Launcher::HipAgain, ANSWERED),
    ("the same, a format's first call", "c_run_time_format", Launcher::Hip, ANSWERED),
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
    for gpu in PROCESSORS {
        let build = |features: &[&str]| {
            Builder::new(root().join("kernels/workloads"))
                .gpu(gpu)
                .features(features)
                .build()
        };
        let (ours, on_llvm, rust_peer) = (build(&[])?, build(&["llvm-rpc"])?, peers::rust(gpu)?);
        let table = Table::new(&format!("printing-{gpu}"), &COLUMNS)?;
        let row =
            |title: &str, system: &str, launcher, file: &Path, kernel, callees| -> Result<()> {
                let (footprint, work) = (
                    footprint(file, kernel, callees)?,
                    work(gpu, launcher, file, kernel)?,
                );
                table.row(format!("{title}\t{system}\t{footprint}\t{work}"))?;
                Ok(())
            };
        for name in WORKLOADS {
            row(name, "wavelibc", Launcher::Hip, ours.path(), name, &[])?;
            for kind in ["hostcall", "buffered"] {
                row(
                    name,
                    &format!("HIP {kind}"),
                    Launcher::Hip,
                    &peers::hip(
                        "workloads.hip",
                        gpu,
                        &[&format!("-mprintf-kind={kind}"), &format!("-DNAME={name}")],
                    )?,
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
                table.row(format!(
                    "reference\tamdgpu-device-libs\t{}{}",
                    footprint(&rust_peer, name, &[""])?,
                    "\t".repeat(6)
                ))?;
            }
        }
        let workloads = root().join("kernels/workloads");
        let with_c = (Builder::new(&workloads).gpu(gpu))
            .link(workloads.join("workloads.c"))
            .build()?;
        for (title, kernel, launcher, callees) in C_CALLS {
            row(title, "wavelibc", launcher, with_c.path(), kernel, callees)?;
        }
        row(
            "the same, `buffered-printf`, under `buffered`",
            "wavelibc",
            Launcher::HipBuffered,
            build(&["wavelibc/buffered-printf"])?.path(),
            "c_run_time_format",
            &[
                "conversation5print",
                "conversation7plan_of",
                "4plan5local",
                "wavelibc_wire",
            ],
        )?;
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
        "{}\t{bytes}\t{}{dynamic}{lds}",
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
        "{}\t{:.2}\t{}\t{}\t{}\t{}",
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
