//! Supplies what a program lacks from the builtins, and connects them with the device library.
//!
//! Whatever the program defines itself stays its own, as beside a static library.

use std::collections::BTreeSet;
use std::convert::Infallible;

use wavelibc_wire::{call, heap, process};

use super::link::Objects;
use crate::llvm::{Module, Value};
use crate::rewrites::{program, unanswered};

/// Starts the name by which `wavelibc::libc` calls a function, so that no other takes its place.
pub const LIBC: &str = "__wavelibc_libc_";
/// Starts the names of what the device library does for the builtins.
pub const BRIDGE: &str = "__wavelibc_bridge_";
/// Starts the names of the calls that are either connected or deleted.
const HOOK: &str = "__wavelibc_hook_";

/// Each hook, and the function that must be in use for it to matter. `__wavelibc_on_NAME` takes it.
const HOOKS: [(&str, &str); 3] = [
    ("error", "__errno_location"),
    ("exit", "atexit"),
    ("settle", "fgetc"),
];

/// If the program defines one of these, the builtins call that, so that it has one heap.
const REPLACEABLE: [&str; 5] = ["aligned_alloc", "calloc", "free", "malloc", "realloc"];

/// A host looks for these, and acts only if the code object has them.
const FOR_THE_HOST: [&str; 3] = [heap::SYMBOL, process::SYMBOL, call::UNSERVED_SYMBOL];

/// Whether the builtins may have `name` as part of the libc. That must be linked before the
/// optimiser runs, which deletes the hooks and the bridge.
pub fn may_have(name: &str) -> bool {
    name.starts_with(LIBC)
        || name == program::RUN_MAIN
        || !name.starts_with("__wavelibc_") && !name.starts_with("llvm.")
}

/// The names that must outlive [`crate::rewrites::internal`] until the libc is linked.
pub fn needs(module: &Module) -> BTreeSet<String> {
    let names = module.functions().map(|function| function.name());
    let is_for_us = |name: &str| name.starts_with(BRIDGE) || name.starts_with(unanswered::PREFIX);
    names
        .filter(|name| is_for_us(name) || REPLACEABLE.contains(&name.as_str()))
        .collect()
}

/// Whether anything allocates from the device library's heap.
pub fn uses_heap(module: &Module) -> bool {
    (module.function(&format!("{BRIDGE}allocate"))).is_some_and(|each| !each.users().is_empty())
}

fn full_name(name: &str) -> String {
    match name.starts_with("__wavelibc_") {
        true => name.to_owned(),
        false => format!("{LIBC}{name}"),
    }
}

/// Links what `library` has of `missing`, and says whether there was anything.
pub fn supply<'c>(
    module: &mut Module<'c>,
    library: Module<'c>,
    missing: &BTreeSet<String>,
    objects: &Objects,
) -> bool {
    let offered = rename_exports(&library);
    let supplied: Vec<&String> = (missing.iter())
        .filter(|name| offered.contains(&full_name(name)))
        .collect();
    if supplied.is_empty() {
        return false;
    }
    for name in &supplied {
        let Some(declaration) = module.symbol(name).filter(|_| **name != full_name(name)) else {
            continue;
        };
        match module.symbol(&full_name(name)) {
            Some(other) => declaration.replace_with(other),
            None => declaration.rename(&full_name(name)),
        }
    }

    let handlers = HOOKS.map(|(hook, _)| format!("__wavelibc_on_{hook}"));
    let mut kept: BTreeSet<String> = supplied.iter().map(|name| full_name(name)).collect();
    kept.extend(REPLACEABLE.map(full_name));
    kept.extend(handlers.iter().cloned());
    kept.extend(
        module
            .symbol(process::SYMBOL)
            .is_none()
            .then(|| process::SYMBOL.to_owned()),
    );
    link(module, library, &kept);

    for name in REPLACEABLE {
        if let Some(own) = module.function(name).filter(|own| own.has_body()) {
            linked(module, &full_name(name)).replace_with(*own);
        }
    }
    for name in kept.iter().filter(|name| *name != process::SYMBOL) {
        linked(module, name).make_internal();
    }
    for name in supplied.into_iter().filter(|name| objects.need(name)) {
        // An unused declaration may still have the name.
        module
            .symbol(name)
            .into_iter()
            .for_each(|old| old.rename(""));
        let symbol = linked(module, &full_name(name));
        symbol.rename(name);
        symbol.make_exported();
    }
    connect_hooks(module, objects);
    // The optimiser may change their parameters, so a later round must not find them.
    for symbol in module
        .symbols()
        .filter(|each| !each.is_exported() && offered.contains(&each.name()))
    {
        symbol.rename(symbol.name().trim_start_matches("__wavelibc_"));
    }
    true
}

fn rename_exports(library: &Module) -> BTreeSet<String> {
    let exports = library
        .symbols()
        .filter(|each| each.is_exported() && !each.name().starts_with("llvm."));
    exports
        .map(|symbol| {
            symbol.rename(&full_name(&symbol.name()));
            symbol.name()
        })
        .collect()
}

fn link<'c>(module: &mut Module<'c>, mut library: Module<'c>, kept: &BTreeSet<String>) {
    for symbol in library
        .symbols()
        .filter(|each| each.is_exported() && !kept.contains(&each.name()))
    {
        symbol.make_internal();
    }
    library.run_passes(c"globaldce");
    module.link(library).expect("the prefix is ours alone");
}

fn linked<'m>(module: &'m Module, name: &str) -> Value<'m> {
    module.symbol(name).expect("it has just been linked")
}

fn connect_hooks(module: &mut Module, objects: &Objects) {
    let handler = |hook| format!("__wavelibc_on_{hook}");
    for (hook, _) in HOOKS {
        linked(module, &handler(hook)).make_exported();
    }
    module.run_passes(c"globaldce");
    for (hook, user) in HOOKS {
        let is_wanted = module.symbol(&full_name(user)).is_some() || objects.need(user);
        let handler = linked(module, &handler(hook));
        if let Some(calls) = module
            .symbol(&format!("{HOOK}{hook}"))
            .filter(|_| is_wanted)
        {
            calls.replace_with(handler);
        }
        handler.make_internal();
    }
    module.run_passes(c"globaldce");
}

/// Deletes the calls of the hooks that were not connected, and has the bridge inlined, so that each
/// call of it keeps only its own operation.
pub fn seal(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let hooks = module
            .functions()
            .filter(|each| each.name().starts_with(HOOK));
        Ok(hooks
            .flat_map(|hook| hook.calls())
            .map(|call| (call, call.ty().poison()))
            .collect())
    });
    if let Some(call) = module
        .function(&format!("{BRIDGE}call"))
        .filter(|each| each.has_body())
    {
        call.inline_always();
    }
}

/// After the optimiser, shows a host just the variables that the code still uses.
pub fn choose_exports(module: &mut Module) {
    for name in FOR_THE_HOST {
        if let Some(unused) = module.symbol(name).filter(|each| each.used_by().is_none()) {
            unused.make_internal();
        }
    }
    module.run_passes(c"globaldce");
}
