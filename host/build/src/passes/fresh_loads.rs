//! Keeps a load that follows an acquire out of the scalar cache, which no acquire empties.
//!
//! LLVM uses that cache wherever it finds no store on the way from the kernel's start. It takes
//! neither a fence nor an atomic operation elsewhere for one, though other waves have stored.

use super::waits::synchronises;
use crate::llvm::{Emitter, Function, Instruction, Module};

/// Only kernels' own loads are ever made scalar.
pub fn apply(module: &mut Module) {
    for kernel in module.functions().filter(|each| each.is_kernel()) {
        let acquires = |each: &Instruction| synchronises(*each) && each.order().acquires();
        let acquires: Vec<_> = kernel.instructions().filter(acquires).collect();
        let mut calls = kernel.instructions().filter_map(Instruction::as_call);
        if !acquires.is_empty() || calls.any(|call| call.calls_code()) {
            forget_verdicts(kernel);
        }
        for next in acquires.into_iter().filter_map(Instruction::next) {
            Emitter::before(next).assembly("");
        }
    }
}

/// The optimiser has judged some loads already. And no call would count as a store to what a
/// `restrict` pointer or a `&mut` leads to.
fn forget_verdicts(kernel: Function) {
    (kernel.instructions()).for_each(|each| each.remove_metadata("amdgpu.noclobber"));
    for index in 0..kernel.parameters().len() {
        if kernel.parameter_attribute(index, "readonly").is_none() {
            kernel.remove_parameter_attribute(index, "noalias");
        }
    }
}
