//! A back end for the `log` crate. Messages go to standard error, as `[LEVEL target] text`.
//!
//! ```
//! wavelibc::log::init();
//! log::warn!("row {} is empty", 7);
//! ```

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use log::{LevelFilter, Log, Metadata, Record};

/// The host writes it when it attaches. An attribute cannot name `wavelibc_wire::log::LEVEL_SYMBOL`.
#[cfg_attr(gpu, unsafe(export_name = "__wavelibc_log_level"))]
static LEVEL: AtomicU32 = AtomicU32::new(LevelFilter::Trace as u32);

/// Makes this the logger, with the level that the host asks for. Call it first in each kernel that
/// logs: any number of threads may, at once and again.
///
/// The kernel must not also call `log::set_logger`, whose lanes can wait for each other for ever.
pub fn init() {
    // An error says that there is a logger already.
    #[cfg(not(gpu))]
    let _ = log::set_logger(&Logger);
    // SAFETY: threads that race here all store the same two words, and then release the same state,
    // so whichever store a reader acquires, it finds this logger.
    #[cfg(gpu)]
    let _ = unsafe { log::set_logger_racy(&Logger) };
    log::set_max_level(wanted());
}

fn wanted() -> LevelFilter {
    let level = LevelFilter::iter().nth(LEVEL.load(Relaxed) as usize);
    level.unwrap_or(LevelFilter::Trace)
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= wanted()
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let level = record.level().as_str();
            crate::eprintln!("[{level:<5} {}] {}", record.target(), record.args());
        }
    }

    /// The host passes on each message as it comes.
    fn flush(&self) {}
}
