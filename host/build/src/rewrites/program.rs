//! Makes kernels of an ordinary program: one for its constructors, one for `main`, and one for its end.

use wavelibc_wire::process::{FINISH_KERNEL, MAIN_KERNEL, START_KERNEL};
use wavelibc_wire::stream::STDIN;
use wavelibc_wire::target::Vendor;

use super::kernel_ends::SETTLE;
use crate::llvm::{Context, Emitter, Function, Kind, Module, Value};

/// The builtin that gives `main` its arguments and keeps its result.
pub const RUN_MAIN: &str = "__wavelibc_run_main";

/// The program's own `main`, which leaves its name to the kernel.
const MAIN_FUNCTION: &str = "__wavelibc_main";

/// The kernels that `module` needs, if it has a `main` and none of its own. [`apply`] completes them.
pub fn kernels<'c>(
    context: &'c Context,
    module: &Module,
    vendor: Vendor,
) -> Result<Option<Module<'c>>, String> {
    let main = module.function("main").filter(|main| main.is_exported());
    let Some(main) = main.filter(|_| !module.functions().any(Function::is_kernel)) else {
        return Ok(None);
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
    let text = format!(
        "target triple = \"{}\"
        target datalayout = \"{}\"
        declare void @{MAIN_FUNCTION}()
        declare void @{RUN_MAIN}(ptr)
        declare void @__wavelibc_hook_exit()
        declare void @{SETTLE}(ptr)
        define internal i32 @call_main(i32, ptr, ptr) {{ {body} }}
        define {kernel} void @{START_KERNEL}() {{ ret void }}
        define {kernel} void @{MAIN_KERNEL}() {{ call void @{RUN_MAIN}(ptr @call_main) ret void }}
        define {kernel} void @{FINISH_KERNEL}() {{
            call void @__wavelibc_hook_exit()
            call void @{SETTLE}(ptr inttoptr (i64 {STDIN} to ptr))
            ret void
        }}",
        module.triple(),
        module.layout()
    );
    main.rename(MAIN_FUNCTION);
    keep_lines(*main);
    context
        .parse("the kernels of `main`", text.as_bytes())
        .map(Some)
}

/// Has the first kernel call the constructors. It gives the destructors to `atexit` before that, so
/// that they run after all other handlers.
pub fn apply(module: &Module) {
    let start = module
        .function(START_KERNEL)
        .expect("the kernels are linked");
    let emitter = Emitter::before(start.instructions().next().expect("it returns"));
    for destructor in take_list(module, "llvm.global_dtors") {
        emitter.call(
            "__wavelibc_libc_atexit",
            &[destructor],
            module.integer_type(32),
        );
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
