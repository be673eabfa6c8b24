//! The emulator's tests. Expected values come from the same source run on the CPU.

mod approximate;
mod arithmetic;
mod bench;
mod clang;
mod faults;
mod loading;
mod scratch;
mod statistics;
mod weak_memory;
mod workgroups;
