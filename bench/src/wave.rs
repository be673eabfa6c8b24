//! Runs one full wave of a workload through a real runtime on the mock driver, and checks its text.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Error, Result, ensure};
use wavelibc_gpu_tests::LlvmLauncher;
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options, PrintfKind};

use crate::{output, peers, root};

const STATISTICS: &str = "WAVELIBC_MOCK_STATISTICS";

/// The runtime that launches a kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Launcher {
    Hip,
    /// After another launch has used the formats.
    HipAgain,
    /// With our server of the buffered kind.
    HipBuffered,
    Llvm,
}

fn value(lane: u32) -> f32 {
    lane as f32 * 1.25 + 0.5
}

fn expected_lines(kernel: &str, lanes: u32) -> Vec<String> {
    let reference = |i: u32| format!("i={i} x={:.6}", value(i));
    let lines = |i: u32| match kernel {
        "literal" | "c_puts" => vec!["hello from the kernel".into()],
        "two_strings" | "c_two_strings" | "c_run_time_strings" => {
            vec!["first and the second string".into()]
        }
        "sixteen_arguments" => {
            let pairs: Vec<_> = (0..8)
                .map(|step| format!("{} {:.6}", i + step, value(i) + step as f32))
                .collect();
            vec![pairs.join(" ")]
        }
        "one_lane" if i > 0 => vec![],
        "never_taken" | "bounds_check" => vec![],
        _ if kernel.starts_with("use_") => vec![],
        "twenty_sites" => ('a'..='t')
            .map(|letter| format!("{letter} {}", reference(i)))
            .collect(),
        _ => vec![reference(i)],
    };
    let mut lines: Vec<_> = (0..lanes).flat_map(lines).collect();
    lines.sort();
    lines
}

/// The emulator's counts for the wave, and its round trips. It fails if the text is wrong.
pub fn measure(
    gpu: &str,
    launcher: Launcher,
    file: &Path,
    kernel: &str,
) -> Result<HashMap<String, u64>> {
    let log = peers::work_folder()?.join("statistics");
    fs::write(&log, "")?;
    let lanes = CodeObject::read(file)?.kernel(Some(kernel))?.wave_size;
    let mut command = match launcher {
        Launcher::Hip | Launcher::HipAgain | Launcher::HipBuffered => {
            let mut command = Command::new(root().join("tests/gpu/with-rocm"));
            command
                .arg(gpu)
                .arg(env::current_exe()?)
                .args(["--wave", &format!("{launcher:?}")])
                .arg(file);
            command
        }
        Launcher::Llvm => {
            let values: Vec<_> = (0..lanes)
                .flat_map(|lane| value(lane).to_le_bytes())
                .collect();
            LlvmLauncher::new().map_err(Error::msg)?.command(
                gpu,
                file,
                [1, lanes],
                &values,
                &peers::work_folder()?,
            )
        }
    };
    let text = output(command.arg(kernel).env(STATISTICS, &log))?;
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    ensure!(
        lines == expected_lines(kernel, lanes),
        "{kernel} of {} printed:\n{text}",
        file.display()
    );

    // The runtimes' own kernels, which copy and fill, have more than one wave.
    let log = fs::read_to_string(log)?;
    let parse = |line: &str| -> HashMap<String, u64> {
        let fields = line
            .split_whitespace()
            .filter_map(|field| field.split_once('='));
        fields
            .filter_map(|(name, count)| Some((name.to_owned(), count.parse().ok()?)))
            .collect()
    };
    let mut single_waves = log
        .lines()
        .map(parse)
        .filter(|counts| counts.get("waves") == Some(&1));
    let mut counts = single_waves
        .next()
        .context("no dispatch of one wave was logged")?;
    ensure!(
        single_waves.next().is_none(),
        "several dispatches of one wave were logged"
    );
    // HIP's hostcall raises one interrupt for each trip; our server counts its own; LLVM's shows nothing.
    let trips = log
        .lines()
        .find_map(|line| line.strip_prefix("round_trips=")?.parse().ok());
    if launcher != Launcher::Llvm {
        counts.insert("round_trips".into(), trips.unwrap_or(counts["interrupts"]));
    }
    Ok(counts)
}

/// The process that `measure` starts.
pub fn child(launcher: &str, file: &str, kernel: &str) -> Result<()> {
    let code = CodeObject::read(file)?;
    let lanes = code.kernel(Some(kernel))?.wave_size;
    let values: Vec<_> = (0..lanes).map(value).collect();
    let gpu = Gpu::builder().backend(BackendKind::Hip).open()?;
    let buffer = gpu.buffer_from(&values)?;
    let mut launch = Launch::kernel(kernel).block(lanes).arg(&buffer);
    if kernel == "bounds_check" {
        launch = launch.arg(u64::from(lanes));
    }
    let is = |which: Launcher| launcher == format!("{which:?}");
    let kind = match is(Launcher::HipBuffered) {
        true => PrintfKind::Buffered,
        false => PrintfKind::Hostcall,
    };
    let text = Capture::new();
    let mut module = gpu.load(&code, Options::new().kind(kind).sink(text.clone()))?;
    if is(Launcher::HipAgain) {
        // It has two waves, so that its counts are left out.
        let other = gpu.buffer_from(&values)?;
        module.launch(&Launch::kernel(kernel).grid(2).block(lanes).arg(&other))?;
        text.clear();
    }
    let report = module.launch(&launch)?.report;
    print!("{}", text.stdout());
    if kernel.starts_with("use_") {
        crate::heap::check(&buffer.to_vec()?)?;
    }
    if code.wire_version().is_some() {
        let log = env::var(STATISTICS)?;
        fs::write(
            &log,
            format!(
                "{}round_trips={}\n",
                fs::read_to_string(&log)?,
                report.round_trips
            ),
        )?;
    }
    Ok(())
}
