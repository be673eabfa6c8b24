//! Builds a Rust kernel crate for a GPU.
