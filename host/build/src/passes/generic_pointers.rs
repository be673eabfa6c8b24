//! Passes generic pointers to `printf`, whichever address space they came from.
//!
//! OpenCL's format is in constant memory, and its pointers to local and private memory have 32 bits.

use std::convert::Infallible;

use crate::llvm::{Emitter, Function, Kind, Module, Value};

pub fn apply(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let is_special = |value: &Value| {
            value.ty().kind() == Kind::Pointer && value.ty() != module.pointer_type()
        };
        let printf = module.function("printf").filter(|each| each.is_imported());
        let calls = printf.into_iter().flat_map(Function::calls);
        let replaced = calls
            .filter(|call| call.operands().iter().any(is_special))
            .map(|call| {
                let emitter = Emitter::before(*call);
                let generic = |value| match is_special(&value) {
                    true => emitter.cast_pointer(value, module.pointer_type()),
                    false => value,
                };
                let arguments: Vec<_> = call.operands().into_iter().map(generic).collect();
                (
                    call,
                    emitter.call_variadic("printf", 1, &arguments, call.ty()),
                )
            });
        Ok(replaced.collect())
    });
}
