//! Says which of the runtime's services, and which of a kernel's inputs, no function uses.
//!
//! LLVM assumes that a call through a pointer may need them all. HIP refuses a kernel that asks for
//! the hostcall buffer on a machine without PCIe atomics, and sets up a heap for one that asks for
//! that. With the whole program in view, it is enough to look at what any function reads.

use std::ops::Range;

use crate::llvm::{Function, Instruction, Module, Opcode, Value};

/// The attribute that declines each pointer, and its offset among the hidden arguments.
const SERVICES: [(&str, i64); 5] = [
    ("amdgpu-no-hostcall-ptr", 80),
    ("amdgpu-no-multigrid-sync-arg", 88),
    ("amdgpu-no-heap-ptr", 96),
    ("amdgpu-no-default-queue", 104),
    ("amdgpu-no-completion-action", 112),
];

/// The attribute that declines each input, and the intrinsic that reads it.
const INPUTS: [(&str, &str); 4] = [
    ("amdgpu-no-dispatch-id", "llvm.amdgcn.dispatch.id"),
    ("amdgpu-no-implicitarg-ptr", "llvm.amdgcn.implicitarg.ptr"),
    ("amdgpu-no-lds-kernel-id", "llvm.amdgcn.lds.kernel.id"),
    ("amdgpu-no-queue-ptr", "llvm.amdgcn.queue.ptr"),
];

/// Each function that may come before a call through a pointer would otherwise save these, and pass them on.
pub fn drop_unread_inputs(module: &mut Module) {
    let is_unread = |name| {
        module
            .function(name)
            .is_none_or(|each| each.users().is_empty())
    };
    let unread: Vec<_> = INPUTS
        .into_iter()
        .filter(|(_, name)| is_unread(name))
        .collect();
    for function in module.functions().filter(|each| each.has_body()) {
        let calls = function.instructions().filter_map(Instruction::as_call);
        for call in calls.filter(|call| call.calls_code()) {
            unread.iter().for_each(|(attribute, _)| call.set(attribute));
        }
        unread
            .iter()
            .for_each(|(attribute, _)| function.set(attribute, ""));
    }
}

/// The module must be the whole program, and optimised, so that offsets are plain to see.
pub fn apply(module: &mut Module) {
    let sources = module.function("llvm.amdgcn.implicitarg.ptr").into_iter();
    let read: Vec<_> = (sources.flat_map(Function::calls))
        .flat_map(|call| bytes_read(**call, 0))
        .collect();
    for (attribute, offset) in SERVICES {
        if (read.iter()).all(|bytes| bytes.end <= offset || offset + 8 <= bytes.start) {
            (module.functions().filter(|each| each.has_body()))
                .for_each(|function| function.set(attribute, ""));
        }
    }
}

/// What may be read through `pointer`, which is `offset` bytes into the hidden arguments.
fn bytes_read(pointer: Value, offset: i64) -> Vec<Range<i64>> {
    let users = pointer
        .users()
        .into_iter()
        .filter_map(Value::as_instruction);
    let mut read = Vec::new();
    for user in users {
        match (user.opcode(), user.constant_offset()) {
            (Opcode::Load, _) => read.push(offset..offset.saturating_add(user.ty().size() as i64)),
            (Opcode::AddressSpaceCast, _) => read.extend(bytes_read(*user, offset)),
            (_, Some(more)) => read.extend(bytes_read(*user, offset.saturating_add(more))),
            _ => read.push(i64::MIN..i64::MAX),
        }
    }
    read
}
