//! Rolls dice, with clap's arguments and rand's numbers.

use std::path::PathBuf;

use clap::Parser;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// Rolls dice
#[derive(Debug, Parser)]
#[command(version = "1.2")]
struct Flags {
    /// How many
    count: usize,
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(2..))]
    sides: u8,
    #[arg(long)]
    seed: u64,
    /// Also write them here
    #[arg(short, long)]
    output: Option<PathBuf>,
}

fn main() -> std::io::Result<()> {
    let flags = Flags::parse();
    let mut random = StdRng::seed_from_u64(flags.seed);
    let rolls = Vec::from_iter((0..flags.count).map(|_| random.random_range(1..=flags.sides)));
    println!(
        "{flags:?} {rolls:?} {}",
        rand::random::<u128>() != rand::random::<u128>()
    );
    flags
        .output
        .map_or(Ok(()), |path| std::fs::write(path, rolls))
}
