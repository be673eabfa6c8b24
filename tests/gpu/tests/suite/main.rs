//! The suite that runs on every back end. The harness's documentation says how to choose one.

mod crashes;
mod examples;
mod files;
mod formats;
mod functions;
mod heap;
mod hostile;
mod input;
mod kinds;
mod libc;
mod math;
mod miscompiles;
mod panics;
mod released;
mod text;
mod transport;
mod unanswered;
mod workgroups;
