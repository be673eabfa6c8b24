//! Gives every function, Rust's and C's alike, the same extra target features.
//!
//! LLVM reads them from each function, and ignores its `-mattr` option for one that has any.

use crate::llvm::{Function, Module};

const KEY: &str = "target-features";

/// A function's own features override `defaults`, and `overrides` override both.
pub fn apply(module: &mut Module, defaults: &[String], overrides: &[String]) {
    for function in module.functions().filter(|each| each.has_body()) {
        let all = [defaults, &of(function), overrides].concat();
        if !all.is_empty() {
            function.set(KEY, &all.join(","));
        }
    }
}

/// Such as `+xnack` and `-real-true16`.
pub fn of(function: Function) -> Vec<String> {
    let list = function.setting(KEY).unwrap_or_default();
    list.split_terminator(',').map(String::from).collect()
}
