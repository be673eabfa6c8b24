//! The live server beside the emulator: idleness, latency, and growth with the number of lines.

use std::env;
use std::fs::{self, File};
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wavelibc_host::output::{Call, Callback, Writer};
use wavelibc_host::{CodeObject, Launch, Options};

use crate::{Table, emulated, emulator_and_kernels, kernels, output};

const IDLE: Duration = Duration::from_secs(10);
const SILENCE: Duration = Duration::from_secs(1);
const ROUND_TRIPS: u32 = 15;

/// In microseconds. `None` is the default.
const POLL_INTERVALS: [Option<u64>; 5] = [Some(100), Some(300), Some(900), Some(2000), None];

pub fn report() -> Result<()> {
    let table = Table::new(
        "live-server",
        &[
            "`--poll-interval`, µs",
            "Idle, share of a core",
            "Round trip after a second of silence, median",
            "Worst",
        ],
    )?;
    for interval in POLL_INTERVALS {
        let options = (interval.map(Duration::from_micros).into_iter())
            .fold(Options::new(), Options::poll_interval);
        let (share, delays) = idle_then_round_trips(options)?;
        table.row(format!(
            "{}\t{:.2}%\t{:.2} ms\t{:.2} ms",
            interval.map_or("the default".into(), |number| number.to_string()),
            100.0 * share,
            1e3 * delays[delays.len() / 2].as_secs_f64(),
            1e3 * delays[delays.len() - 1].as_secs_f64(),
        ))?;
    }

    let table = Table::new("end-to-end", &["Lines", "Seconds", "Peak memory, MiB"])?;
    let file = kernels()?;
    for lines in [1_000_000, 3_000_000, 10_000_000] {
        let started = Instant::now();
        let peak = output(
            Command::new(env::current_exe()?)
                .arg("--flood")
                .arg(file.path())
                .arg(lines.to_string()),
        )?;
        table.row(format!(
            "{lines}\t{:.2}\t{}",
            started.elapsed().as_secs_f64(),
            peak.trim()
        ))?;
    }
    Ok(())
}

/// The processor time of the serving thread, from the scheduler's own count.
fn serving_time() -> Result<Duration> {
    let mut threads = fs::read_dir("/proc/self/task")?
        .flatten()
        .map(|task| task.path());
    let serving = threads
        .find(|task| fs::read_to_string(task.join("comm")).is_ok_and(|name| name == "wavelibc\n"));
    let counts = fs::read_to_string(serving.context("no serving thread")?.join("schedstat"))?;
    Ok(Duration::from_nanos(
        counts.split(' ').next().unwrap_or_default().parse()?,
    ))
}

/// Each delay runs from telling the kernel to call until the sink has the line that follows the answer.
fn idle_then_round_trips(options: Options) -> Result<(f64, Vec<Duration>)> {
    let (gpu, code) = emulator_and_kernels()?;
    let (arrivals, arrived) = mpsc::channel();
    let sink = Callback::new(move |_: &Call| _ = arrivals.send(Instant::now()));
    let mut module = gpu.load(&code, options.sink(sink))?;
    let ticks = gpu.host_buffer(1)?;
    let measure = || -> Result<_> {
        sleep(Duration::from_millis(200));
        let before = serving_time()?;
        sleep(IDLE);
        let share = (serving_time()? - before).as_secs_f64() / IDLE.as_secs_f64();
        let mut delays = Vec::new();
        for tick in 1..=ROUND_TRIPS {
            sleep(SILENCE + Duration::from_micros(337 * u64::from(tick)));
            let asked = Instant::now();
            ticks[0].store(tick, Relaxed);
            delays.push(arrived.recv_timeout(IDLE)? - asked);
        }
        delays.sort();
        Ok((share, delays))
    };
    thread::scope(|scope| {
        scope.spawn(|| module.launch(&Launch::kernel("on_demand").arg(&ticks)));
        let result = measure();
        ticks[0].store(u32::MAX, Relaxed);
        result
    })
}

/// Prints `lines` lines to nowhere, then the process's peak memory.
pub fn flood(file: &str, lines: u32) -> Result<()> {
    let options = Options::new().sink(Writer::new(File::create("/dev/null")?));
    let mut module = emulated("gfx1100")?.load(&CodeObject::read(file)?, options)?;
    let report = module
        .launch(&Launch::kernel("flood").grid(lines / 160).block(160))?
        .report;
    ensure!(report.calls == u64::from(lines), "{report:?}");
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    println!("{}", peak.context("no VmHWM")?.parse::<u64>()? / 1024);
    Ok(())
}
