//! The back ends, on AMD's unmodified ROCr and HIP over the mock driver, and what can be checked
//! of the NVIDIA path without a GPU.
//!
//! A runtime reads the machine once, and a fault is the end of a process's GPU. So each test runs
//! its body in child processes, one for each machine and back end.

mod attach;
mod concurrency;
mod crashes;
mod declarations;
mod discovery;
mod freeing;
mod headers;
mod hip_releases;
mod launching;
mod machine;
mod nvidia;
mod standard_streams;
mod target_ids;
