//! Lets panics say why without `core::fmt`.
//!
//! `core`'s functions that would format numbers or a message give way to the device library's,
//! which send them as they are. The rest of the way to the handler is inlined into each panic, where
//! the optimiser can tell a literal message from one with values.

use std::convert::Infallible;

use super::parts;
use crate::llvm::{Emitter, Function, Module};

/// A function of `core`'s, and the one that takes its place.
const REPLACEMENTS: [(&str, &str); 5] = [
    (
        "core::panicking::panic_bounds_check",
        "__wavelibc_index_failed",
    ),
    (
        "core::slice::index::slice_index_fail",
        "__wavelibc_range_failed",
    ),
    (
        "core::slice::copy_from_slice_impl::len_mismatch_fail",
        "__wavelibc_copy_failed",
    ),
    ("core::option::expect_failed", "__wavelibc_option_failed"),
    ("core::result::unwrap_failed", "__wavelibc_result_failed"),
];

/// How the names of the other functions on the way start.
const ON_THE_WAY: [&str; 3] = [
    "core::panicking::",
    "core::option::unwrap_failed",
    "__rustc::rust_begin_unwind",
];

/// This comes while the replacements, which nothing calls, are still in the module.
pub fn apply(module: &mut Module) {
    // They are absent with `panic-message`, and beside a handler of the user's.
    // A hook must see every panic.
    if module.function(REPLACEMENTS[0].1).is_none()
        || !parts::users(module, "panic_hook").is_empty()
    {
        return;
    }
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let mut replaced = Vec::new();
        for function in module.functions().filter(|each| each.is_marked("noreturn")) {
            let name = function.source_name();
            if let Some(replacement) = replacement(module, function, &name) {
                replacement.inline_always();
                for call in function.calls() {
                    let emitter = Emitter::before(*call);
                    replaced.push((
                        call,
                        emitter.call(&replacement.name(), &call.operands(), call.ty()),
                    ));
                }
            } else if ON_THE_WAY.iter().any(|start| name.starts_with(start)) {
                function.inline_always();
            }
        }
        Ok(replaced)
    });
}

pub fn has_std(module: &Module) -> bool {
    !parts::users(module, "std").is_empty()
}

/// If a later `core` has other parameters, its panic stays one with values.
fn replacement<'m>(module: &'m Module, function: Function<'m>, name: &str) -> Option<Function<'m>> {
    let (_, replacement) = REPLACEMENTS
        .iter()
        .find(|(replaced, _)| *replaced == name)?;
    // Under `std` the message has the error too.
    if name == REPLACEMENTS[4].0 && has_std(module) {
        return None;
    }
    let types = |function: Function<'m>| function.parameters().into_iter().map(|each| each.ty());
    (module.function(replacement)).filter(|&replacement| types(replacement).eq(types(function)))
}
