//! All that wavelibc changes in the process, or keeps once for the whole of it.
//!
//! Beside this, each back end keeps the runtime that it has loaded.

pub(crate) mod abort;
pub(crate) mod core_dumps;
mod exit;
pub(crate) mod orphans;
pub(crate) mod servers;
pub(crate) mod signals;
pub(crate) mod stdin;
pub(crate) mod stdout;
pub(crate) mod termination;
pub mod tool;

use std::sync::LazyLock;
use std::time::Instant;

/// Where `CLOCK_MONOTONIC` starts.
pub(crate) static CLOCK_ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
