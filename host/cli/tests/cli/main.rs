//! The command, and the builder and code object reader behind it, tested as users meet them.

mod bad_input;
mod building;
mod c_formats;
mod c_kernels;
mod c_math;
mod code_objects;
mod endings;
mod examples;
mod finishing;
mod guide;
mod headers;
mod kernel_tests;
mod languages;
mod libc;
mod library;
mod released;
mod rocm;
mod running;
mod rust_kernels;
mod saving;
mod selftest;
mod support;
mod target_ids;
mod toolchains;
mod views;
mod workspaces;
