//! The flags that say when a kernel's output is read.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use wavelibc_host::{LogLevel, Options, PrintfKind};

use super::parse;

const MIN_BUFFER: usize = 4096;

#[derive(Args)]
#[command(next_help_heading = "Printing")]
pub struct PrintFlags {
    /// hostcall prints while the kernel runs and loses nothing; buffered prints afterwards
    #[arg(long, value_name = "KIND", default_value = "auto", ignore_case = true, value_parser =
        PossibleValuesParser::new(["auto", "hostcall", "buffered"])
            .try_map(|name| name.to_ascii_lowercase().parse::<PrintfKind>()))]
    printf_kind: PrintfKind,
    /// The size of the ring, 4096 and up [default: 4MiB]
    #[arg(long, value_name = "BYTES", value_parser = buffer_size)]
    buffer: Option<usize>,
    /// Make every print wait until it has been written
    #[arg(long)]
    sync: bool,
    /// How many threads format a flood of prints [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=64))]
    format_threads: Option<u8>,
    /// How long an idle server sleeps between looks at the ring [default: 5000]
    #[arg(long, value_name = "MICROSECONDS", value_parser = value_parser!(u64).range(..=1_000_000))]
    poll_interval: Option<u64>,
    /// Leave out the log crate's messages beyond this level
    #[arg(long, value_name = "LEVEL", default_value = "trace", ignore_case = true, value_parser =
        PossibleValuesParser::new(["off", "error", "warn", "info", "debug", "trace"])
            .try_map(|name| name.parse::<LogLevel>()))]
    log_level: LogLevel,
}

fn buffer_size(text: &str) -> Result<usize, String> {
    match parse::size(text)? {
        ..MIN_BUFFER => Err(format!("the ring needs at least {MIN_BUFFER} bytes")),
        size => Ok(size),
    }
}

impl PrintFlags {
    pub fn options(&self) -> Options {
        let options = Options::new().kind(self.printf_kind).sync(self.sync);
        let threads = self.format_threads.map(usize::from);
        let options = threads.into_iter().fold(options, Options::format_threads);
        let interval = self.poll_interval.map(Duration::from_micros);
        let options = interval.into_iter().fold(options, Options::poll_interval);
        (self.buffer.into_iter()).fold(options.log_level(self.log_level), Options::buffer)
    }
}
