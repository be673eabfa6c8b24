//! Gives a kernel what a program has at its end: standard input gets back what `getc` has read ahead,
//! and the handlers of `atexit` run.

use wavelibc_wire::process::START_KERNEL;
use wavelibc_wire::stream::STDIN;

use super::callers;
use crate::finish::LIBC;
use crate::llvm::{Context, Emitter, Function, Module, Opcode};

/// The builder connects it if the program uses `getc`, and else deletes its calls.
pub const SETTLE: &str = "__wavelibc_hook_settle";

/// Those of the libc's functions that a module with kernels uses. The libc has not been linked yet.
fn used<'m>(module: &'m Module, names: &[&str]) -> Vec<Function<'m>> {
    if module.function(START_KERNEL).is_some() {
        return Vec::new();
    }
    let is_named = |each: &Function| names.contains(&each.name().trim_start_matches(LIBC));
    (module.functions().filter(|each| !each.has_body()))
        .filter(|each| is_named(each) && !each.users().is_empty())
        .collect()
}

pub fn give_back_input(module: &Module) {
    let readers = callers::of(module, used(module, &["fgetc", "getc", "getchar"]));
    let kernels = readers.into_iter().filter(|each| each.is_kernel());
    let instructions = kernels.flat_map(Function::instructions);
    for end in instructions.filter(|each| each.opcode() == Opcode::Return) {
        Emitter::before(end).call(SETTLE, &[module.address(STDIN.into())], module.void_type());
    }
}

/// A destructor that runs the handlers, if `module` can have any. C++'s static objects do.
pub fn exit_handlers<'c>(
    context: &'c Context,
    module: &Module,
) -> Result<Option<Module<'c>>, String> {
    let text = format!(
        "target triple = \"{}\"
        target datalayout = \"{}\"
        declare void @__wavelibc_hook_exit()
        define internal void @run_exit_handlers() {{ call void @__wavelibc_hook_exit() ret void }}
        @llvm.global_dtors = appending addrspace(1) global [1 x {{ i32, ptr, ptr }}]
            [{{ i32, ptr, ptr }} {{ i32 65535, ptr @run_exit_handlers, ptr null }}]",
        module.triple(),
        module.layout()
    );
    (!used(module, &["atexit"]).is_empty())
        .then(|| context.parse("the exit handlers", text.as_bytes()))
        .transpose()
}
