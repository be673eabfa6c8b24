//! The long run: many seeds, a batch for each core at a time.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Instant;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use wavelibc_generator::{Checker, Error, Finding, Kernel, PROCESSORS, Summary, write_crate};
use wavelibc_wire::target::TargetId;

/// Enough kernels to share the fixed cost of a build.
const BATCH: usize = 24;

/// Generates kernels from seeds, and compares their output on the emulator with the CPU's.
#[derive(Parser)]
#[command(bin_name = "cargo xtask generate")]
struct Flags {
    /// The first seed
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    first: u64,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value = "1000")]
    count: NonZero<u64>,
    /// A processor to emulate; repeat it for more
    #[arg(long = "gpu", value_name = "ID", default_values = PROCESSORS)]
    gpus: Vec<TargetId>,
    /// Pass an option to LLVM
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    llvm_flag: Vec<String>,
    /// Where to save a crate for each kernel that fails
    #[arg(long, value_name = "DIR", default_value = "target/generated")]
    keep: PathBuf,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let Some(last) = flags.first.checked_add(flags.count.get() - 1) else {
        let message = format!("--first and --count pass the last seed, {}", u64::MAX);
        Flags::command()
            .error(ErrorKind::ValueValidation, message)
            .exit()
    };
    match run(&flags, flags.first..=last) {
        Ok(total) => {
            println!(
                "{} kernels, {} lines compared, {} failures",
                total.kernels,
                total.lines,
                total.findings.len()
            );
            ExitCode::from(u8::from(!total.findings.is_empty()))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(flags: &Flags, seeds: RangeInclusive<u64>) -> Result<Summary, Error> {
    let checker = &(flags.llvm_flag.iter()).fold(Checker::new(&flags.gpus)?, Checker::llvm_flag);
    let seeds = &Mutex::new(seeds);
    let started = Instant::now();
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            let sender = sender.clone();
            // An error below drops the receiver, which ends each thread after its batch.
            scope.spawn(move || {
                while let Some(batch) = next_batch(seeds)
                    && sender.send(checker.check(&batch)).is_ok()
                {}
            });
        }
        drop(sender);

        let mut total = Summary::default();
        for batch in results {
            let batch = batch?;
            for finding in &batch.findings {
                println!("{finding}");
                println!("    saved in {}", save(finding, &flags.keep)?.display());
            }
            total.kernels += batch.kernels;
            total.lines += batch.lines;
            total.findings.extend(batch.findings);
            let seconds = started.elapsed().as_secs();
            eprintln!("{} of {} seeds in {seconds} s", total.kernels, flags.count);
        }
        Ok(total)
    })
}

fn next_batch(seeds: &Mutex<RangeInclusive<u64>>) -> Option<Vec<Kernel>> {
    let mut seeds = seeds.lock().unwrap();
    let batch: Vec<_> = seeds.by_ref().take(BATCH).map(Kernel::generate).collect();
    (!batch.is_empty()).then_some(batch)
}

fn save(finding: &Finding, keep: &Path) -> Result<PathBuf, Error> {
    let folder = keep.join(match finding.seeds[..] {
        [first, .., last] => format!("seeds-{first}-{last}"),
        _ => format!("seed-{}", finding.seeds[0]),
    });
    let kernels: Vec<_> = finding
        .seeds
        .iter()
        .copied()
        .map(Kernel::generate)
        .collect();
    write_crate(&folder, &kernels)?;
    Ok(folder)
}
