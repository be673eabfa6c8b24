//! The layouts and grammars that wavelibc's device and host share.

#![no_std]

pub mod target;
