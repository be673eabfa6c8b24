//! The long run: many seeds, a batch for each core at a time.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::time::Instant;
use std::{iter, thread};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use wavelibc_generator::{Case, Checker, Error, Id, Kind, Language, PROCESSORS, Summary};
use wavelibc_wire::target::TargetId;

/// Generates C and Rust from seeds, and compares their results on the emulator with the CPU's.
#[derive(Parser)]
#[command(bin_name = "cargo xtask generate")]
struct Flags {
    /// What to generate; repeat it for more [default: all]
    #[arg(long = "kind", value_name = "KIND")]
    kinds: Vec<Kind>,
    /// The language of expressions and programs [default: C for even seeds, Rust for odd ones]
    #[arg(long)]
    language: Option<Language>,
    /// The first seed
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    first: u64,
    /// How many seeds of each kind to try [default: 10000 expressions, and 100 of the others]
    #[arg(long, value_name = "N")]
    count: Option<NonZero<u64>>,
    /// A processor to emulate; repeat it for more
    #[arg(long = "gpu", value_name = "ID", default_values = PROCESSORS)]
    gpus: Vec<TargetId>,
    /// Pass an option to LLVM
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    llvm_flag: Vec<String>,
    /// Take out a cure of docs/internals/faults.md, to see whether its fault is found
    #[arg(long, value_name = "CURE")]
    without: Vec<String>,
    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,
    /// Where to save a crate for each case that fails
    #[arg(long, value_name = "DIR", default_value = "target/generated")]
    keep: PathBuf,
}

impl Flags {
    fn seeds(&self, kind: Kind) -> RangeInclusive<u64> {
        let default = match kind {
            Kind::Expressions => 10_000,
            Kind::Programs | Kind::Kernels => 100,
        };
        let count = self.count.map_or(default, NonZero::get);
        let Some(last) = self.first.checked_add(count - 1) else {
            let message = format!("--first and --count pass the last seed, {}", u64::MAX);
            Flags::command()
                .error(ErrorKind::ValueValidation, message)
                .exit()
        };
        self.first..=last
    }

    /// Each is of one language.
    fn batches(&self, kind: Kind) -> impl Iterator<Item = Vec<Id>> + Send + use<> {
        let language = self.language;
        let mut ids = (self.seeds(kind)).map(move |seed| Id::new(kind, language, seed));
        let is_mixed = language.is_none() && kind != Kind::Kernels;
        let at_once = kind.per_build() * if is_mixed { 2 } else { 1 };
        iter::from_fn(move || {
            let next = ids.by_ref().take(at_once);
            let (c, rust): (Vec<_>, Vec<_>) = next.partition(|id| id.language == Language::C);
            (c.len() + rust.len() > 0).then_some([c, rust])
        })
        .flatten()
        .filter(|batch| !batch.is_empty())
    }
}

fn main() -> ExitCode {
    match run(&Flags::parse()) {
        Ok(total) => {
            println!(
                "{} cases, {} values and lines compared, {} failures",
                total.cases,
                total.results,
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

fn run(flags: &Flags) -> Result<Summary, Error> {
    let checker = (flags.llvm_flag.iter()).fold(Checker::new(&flags.gpus)?, Checker::llvm_flag);
    let checker = &flags.without.iter().fold(checker, Checker::without);
    let batches: Vec<_> = (Kind::value_variants().iter())
        .filter(|kind| flags.kinds.is_empty() || flags.kinds.contains(kind))
        .map(|&kind| flags.batches(kind))
        .collect();
    let batches = &Mutex::new(batches.into_iter().flatten());
    let next_batch = &|| {
        let ids = batches.lock().unwrap().next()?;
        Some(ids.into_iter().map(Case::generate).collect::<Vec<_>>())
    };
    let started = Instant::now();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            let sender = sender.clone();
            // Leaving the loop below drops the receiver, which ends each thread after its batch.
            scope.spawn(move || {
                while let Some(batch) = next_batch() {
                    let result = checker.check(&batch);
                    let is_last = (result.as_ref())
                        .map_or(true, |batch| flags.fail_fast && !batch.findings.is_empty());
                    if sender.send(result).is_err() || is_last {
                        break;
                    }
                }
            });
        }
        drop(sender);

        let mut total = Summary::default();
        for batch in results {
            let batch = batch?;
            total.cases += batch.cases;
            total.results += batch.results;
            for finding in batch.findings {
                println!("{finding}");
                println!("    saved in {}", finding.save(&flags.keep)?.display());
                total.findings.push(finding);
                if flags.fail_fast {
                    return Ok(total);
                }
            }
            eprintln!("{} cases in {} s", total.cases, started.elapsed().as_secs());
        }
        Ok(total)
    })
}
