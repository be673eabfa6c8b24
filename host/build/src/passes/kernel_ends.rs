//! Gives a kernel what a program has at its end: standard input gets back what `getc` has read ahead,
//! and the handlers of `atexit` run.

use wavelibc_wire::process::START_KERNEL;

use super::program::FINISH;
use super::{callers, parts};
use crate::llvm::{Emitter, Function, Module, Opcode};

const GIVE_BACK_INPUT: &str = "__wavelibc_give_back_input";

pub fn give_back_input(module: &mut Module) {
    if module.function(START_KERNEL).is_some() {
        return;
    }
    let readers = callers::of(module, parts::users(module, "read_ahead"));
    let kernels = readers.into_iter().filter(|each| each.is_kernel());
    let instructions = kernels.flat_map(Function::instructions);
    for end in instructions.filter(|each| each.opcode() == Opcode::Return) {
        Emitter::before(end).call(GIVE_BACK_INPUT, &[], module.void_type());
    }
}

/// Adds a destructor that runs the handlers, if the module can have any. C++'s static objects do.
pub fn exit_handlers(module: &mut Module) -> Result<(), String> {
    if module.function(START_KERNEL).is_some() || parts::users(module, "exit_handlers").is_empty() {
        return Ok(());
    }
    module.link_text(&format!(
        "declare void @{FINISH}()
        @llvm.global_dtors = appending addrspace(1) global [1 x {{ i32, ptr, ptr }}]
            [{{ i32, ptr, ptr }} {{ i32 65535, ptr @{FINISH}, ptr null }}]"
    ))
}
