//! Makes each thread's stack end with an aligned row of 16 bytes, which a search may read whole.
//!
//! LLVM rounds the frame of a function that calls, and any other only to its most aligned local.

use crate::llvm::{Instruction, Module, Opcode};

const ROW: u32 = 16;

pub fn apply(module: &mut Module) {
    for function in module.functions() {
        let mut calls = function.instructions().filter_map(Instruction::as_call);
        let locals = function
            .instructions()
            .filter(|each| each.opcode() == Opcode::Local);
        if let Some(local) = locals.max_by_key(|each| each.alignment())
            && !calls.any(|call| call.calls_code())
        {
            local.set_alignment(local.alignment().max(ROW));
        }
    }
}
