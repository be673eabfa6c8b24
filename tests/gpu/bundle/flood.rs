//! Many checksummed lines through a small ring.

use std::io;
use std::time::{Duration, Instant};

use wavelibc_host::output::{Call, Sink};
use wavelibc_host::{Launch, Options};
use wavelibc_test_functions::line_checksum as checksum;

use crate::Result;

const RING: usize = 64 << 10;
const BLOCK: u32 = 250;
const LINES_PER_THREAD: u32 = 40;

/// Fails at the first line that is not the next one of the thread that the record names.
struct Checker {
    next_line: Vec<u32>,
}

impl Sink for Checker {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let thread = call.origin.block[0]
            .wrapping_mul(BLOCK)
            .wrapping_add(call.origin.thread[0]);
        let text = String::from_utf8_lossy(call.text);
        let numbers = text.trim_end().split(' ').map(|number| number.parse().ok());
        match self.next_line.get_mut(thread as usize) {
            Some(line) if numbers.eq([thread, *line, checksum(thread, *line)].map(Some)) => {
                *line += 1
            }
            _ => {
                return Err(io::Error::other(format!(
                    "thread {thread} did not print {text:?} next"
                )));
            }
        }
        Ok(())
    }
}

pub fn run(lines: u32) -> Result<()> {
    let blocks = lines.div_ceil(BLOCK * LINES_PER_THREAD);
    let expected = u64::from(blocks) * u64::from(BLOCK * LINES_PER_THREAD);
    let code = crate::code(crate::OURS)?;
    let checker = Checker {
        next_line: vec![0; (blocks * BLOCK) as usize],
    };
    let mut module = crate::gpu(&code)?.load(&code, Options::new().buffer(RING).sink(checker))?;
    let launch = Launch::kernel("flood")
        .grid(blocks)
        .block(BLOCK)
        .arg(LINES_PER_THREAD);
    let start = Instant::now();
    let report = module
        .launch(&launch.timeout(Duration::from_secs(50)))?
        .report;
    if report.calls != expected || report.damaged {
        return Err(format!("expected {expected} lines, got {report:?}").into());
    }
    println!(
        "{expected} lines through {} KiB, each once and in order, in {:.2?}",
        RING >> 10,
        start.elapsed()
    );
    Ok(())
}
