//! Fits the device's half of a HIP or OpenMP program to this libc.

use crate::llvm::{Emitter, Module};

/// HIP's headers and OpenMP's runtime define these weakly, on top of their own hosts' services.
const REPLACED: [&str; 7] = [
    "__assert_fail",
    "abort",
    "free",
    "malloc",
    "memcmp",
    "memset",
    "printf",
];

/// The runtime's functions for loops with a dynamic schedule, which can lose iterations.
const SCHEDULES: &str = "__kmpc_dispatch_";

/// The compiler saw glibc's headers, which give some functions these prefixes.
const GLIBCS_PREFIXES: [&str; 2] = ["__isoc99_", "__isoc23_"];

const PARALLEL: &str = "__kmpc_parallel_60";
/// The same function in LLVM 21's runtime. It lacks the last parameter, which 22's ignores.
const EARLIER_PARALLEL: &str = "__kmpc_parallel_51";

/// Turns such functions of one input into declarations under their plain names.
pub fn use_our_libc(module: &mut Module) {
    for function in module.functions().collect::<Vec<_>>() {
        let name = function.name();
        let plain = match GLIBCS_PREFIXES
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))
        {
            Some(plain) if !function.has_body() => plain,
            _ if REPLACED.contains(&name.as_str()) && function.is_weak() => &name,
            _ if name.starts_with(SCHEDULES) && function.has_body() => &name,
            _ => continue,
        };
        function.rename("");
        function.replace_with(module.declare(plain, &function.signature()));
        if function.has_body() {
            function.make_internal();
        }
    }
}

/// Lets clang 22's code run on LLVM 21's device runtime, which is the last that Debian packages.
pub fn call_earlier_runtime(module: &mut Module) {
    if module.function(EARLIER_PARALLEL).is_none() {
        return;
    }
    module.delete(|module| {
        let parallel = module.function(PARALLEL).filter(|each| each.is_imported());
        let calls = parallel.map(|each| each.calls()).unwrap_or_default();
        for call in &calls {
            let mut arguments = call.operands();
            arguments.pop();
            Emitter::before(**call).call(EARLIER_PARALLEL, &arguments, call.ty());
        }
        calls.into_iter().map(|call| **call).collect()
    });
}
