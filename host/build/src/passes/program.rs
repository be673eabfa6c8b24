//! Makes kernels of an ordinary program: one for its constructors, one for `main`, and one for its end.

use wavelibc_wire::process::{FINISH_KERNEL, MAIN_KERNEL, START_KERNEL, STD_SYMBOL};
use wavelibc_wire::target::Vendor;

use super::panics;
use crate::llvm::{Emitter, Function, Kind, Module, Value};

/// The device library's function that gives `main` its arguments and keeps its result.
const RUN_MAIN: &str = "__wavelibc_run_main";
/// The one that runs the exit handlers.
pub const FINISH: &str = "__wavelibc_end_program";
/// The one that adds such a handler.
pub const ADD_EXIT_HANDLER: &str = "__wavelibc_add_exit_handler";

/// The program's own `main`, which leaves its name to the kernel.
pub const MAIN_FUNCTION: &str = "__wavelibc_main";

pub fn drop_kernels(module: &mut Module) {
    (module.functions().filter(|each| each.is_kernel())).for_each(|kernel| kernel.make_internal());
    module.run_passes(c"globaldce");
}

/// Changes only a module that has a `main`, and no kernel of its own.
pub fn apply(module: &mut Module, vendor: Vendor) -> Result<(), String> {
    let main = module.function("main").filter(|main| main.is_exported());
    let Some(main) = main.filter(|_| !module.functions().any(Function::is_kernel)) else {
        return Ok(());
    };
    let kinds: Vec<Kind> = main
        .parameters()
        .iter()
        .map(|each| each.ty().kind())
        .collect();
    let given = [
        (Kind::Integer(32), "i32 %0"),
        (Kind::Pointer, "ptr %1"),
        (Kind::Pointer, "ptr %2"),
    ];
    let fits = given.map(|(kind, _)| kind).starts_with(&kinds);
    let arguments = given.map(|(_, text)| text)[..kinds.len().min(given.len())].join(", ");
    let body = match main.result().kind() {
        Kind::Integer(32) if fits => {
            format!("%status = call i32 @{MAIN_FUNCTION}({arguments})\nret i32 %status")
        }
        Kind::Other if fits => format!("call void @{MAIN_FUNCTION}({arguments})\nret i32 0"),
        _ => {
            return Err(
                "error: `main` must be `int main(void)` or `int main(int argc, char **argv)`"
                    .into(),
            );
        }
    };
    let kernel = match vendor {
        Vendor::Nvidia => "ptx_kernel",
        _ => "amdgpu_kernel",
    };
    main.rename(MAIN_FUNCTION);
    keep_lines(*main);
    module.link_text(&format!(
        "declare void @{MAIN_FUNCTION}()
        declare void @{RUN_MAIN}(ptr)
        declare void @{FINISH}()
        define internal i32 @call_main(i32, ptr, ptr) {{ {body} }}
        define {kernel} void @{START_KERNEL}() {{ ret void }}
        define {kernel} void @{MAIN_KERNEL}() {{ call void @{RUN_MAIN}(ptr @call_main) ret void }}
        define {kernel} void @{FINISH_KERNEL}() {{ call void @{FINISH}() ret void }}"
    ))?;
    call_constructors(module);
    if panics::has_std(module) {
        module.add_table(STD_SYMBOL, &[0]);
    }
    Ok(())
}

/// Has the first kernel call the constructors. It gives the destructors to `atexit` before that, so
/// that they run after all other handlers.
fn call_constructors(module: &Module) {
    let start = module
        .function(START_KERNEL)
        .expect("the kernels are linked");
    let emitter = Emitter::before(start.instructions().next().expect("it returns"));
    for destructor in take_list(module, "llvm.global_dtors") {
        emitter.call(ADD_EXIT_HANDLER, &[destructor], module.integer_type(1));
    }
    for constructor in take_list(module, "llvm.global_ctors") {
        keep_lines(constructor);
        emitter.call(&constructor.name(), &[], module.void_type());
    }
}

/// These kernels have no line table, and what is inlined into them would lose its own.
fn keep_lines(function: Value) {
    let function = function
        .as_function()
        .filter(|each| !each.is_marked("alwaysinline"));
    function
        .into_iter()
        .for_each(|function| function.mark("noinline"));
}

/// The functions of one of LLVM's lists, by their priority. The list then means nothing.
fn take_list<'m>(module: &'m Module, name: &str) -> Vec<Value<'m>> {
    let Some(list) = module.symbol(name) else {
        return Vec::new();
    };
    list.rename("");
    list.make_internal();
    let entries = list
        .initializer()
        .into_iter()
        .flat_map(Value::parts)
        .map(Value::parts);
    let mut entries: Vec<_> = entries
        .filter_map(|entry| Some((entry.first()?.as_integer()?, *entry.get(1)?)))
        .collect();
    entries.sort_by_key(|&(priority, _)| priority);
    entries.into_iter().map(|(_, function)| function).collect()
}
