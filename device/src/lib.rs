//! printf and fprintf for GPU kernels written in Rust.

#![no_std]
