//! Gives a program the C functions that it lacks. What it defines stays its own, as beside a static library.

use std::collections::{BTreeSet, HashMap};

use wavelibc_wire::target::Vendor;

use super::input::Input;
use super::units::Objects;
use crate::llvm::{Function, Module, Value};
use crate::passes::{internal, panics, program};
use crate::toolchain::intrinsics;

/// Starts the path of each C function, in Rust.
const PATH: &str = "wavelibc::libc::";
/// Starts the name of each variable in the layer of C names.
const ENTRY: &str = "__wavelibc_c_";
/// Starts the name of each one there that holds the address of one of C's variables.
const ADDRESS_ENTRY: &str = "__wavelibc_at_";
/// The attribute that marks a C function which has taken its C name in place of that path.
const MARK: &str = "wavelibc-libc";

/// If the program defines one of these, the libc calls that, so that it has one heap.
const ALLOCATORS: [&str; 5] = ["aligned_alloc", "calloc", "free", "malloc", "realloc"];

/// The NVIDIA driver defines these.
const FROM_THE_DRIVER: [&str; 4] = ["__assertfail", "free", "malloc", "vprintf"];
/// The device library's name for the driver's `vprintf`.
const DRIVERS_VPRINTF: &str = "__wavelibc_driver_vprintf";

/// The last part of its path, if it is one of the libc's functions.
pub fn c_name(function: Function) -> Option<String> {
    if function.setting(MARK).is_some() {
        return Some(function.name());
    }
    let path = function
        .name()
        .contains("wavelibc")
        .then(|| function.source_name())?;
    Some(path.strip_prefix(PATH)?.rsplit("::").next()?.to_owned())
}

/// The libc's functions that have one of these names.
pub fn functions<'m>(module: &'m Module, names: &[&str]) -> Vec<(String, Function<'m>)> {
    let named = module
        .functions()
        .filter_map(|function| Some((c_name(function)?, function)));
    named
        .filter(|(name, _)| names.contains(&name.as_str()))
        .collect()
}

/// Whether the program was built with a `wavelibc` that can give C names.
pub fn is_linked(module: &Module) -> bool {
    module.function(program::FINISH).is_some()
}

/// As [`is_linked`], for bitcode that has not been read. Its table of names is plain text.
pub fn is_in(input: &Input) -> bool {
    (input.bytes.windows(program::FINISH.len()).rev())
        .any(|name| name == program::FINISH.as_bytes())
}

/// What nothing defines, and a driver will not either.
pub fn undefined(module: &Module, objects: &Objects, vendor: Vendor) -> BTreeSet<String> {
    let mut missing = objects.missing_with(module);
    missing.retain(|name| vendor != Vendor::Nvidia || !FROM_THE_DRIVER.contains(&name.as_str()));
    missing
}

/// Whether the program calls a function by a name that only the layer of C names can give.
pub fn lacks_names(module: &Module, objects: &Objects, vendor: Vendor) -> bool {
    let lacks = |module: &Module| {
        let is_for_libc = |name: &str| {
            let is_ours = name.trim_start_matches('_').starts_with("wavelibc_");
            let stays_the_drivers =
                is_the_drivers(name, vendor) && functions(module, &ALLOCATORS).is_empty();
            !(is_ours || intrinsics::may_have(name) || stays_the_drivers)
        };
        use_own_allocators(module);
        objects
            .missing_with(module)
            .iter()
            .any(|name| is_for_libc(name))
    };
    lacks(module) && lacks(&live_part(module, objects))
}

/// The driver's heap serves a program that declares `malloc` itself, unless it also uses ours.
fn is_the_drivers(name: &str, vendor: Vendor) -> bool {
    vendor == Vendor::Nvidia && name != "vprintf" && FROM_THE_DRIVER.contains(&name)
}

/// A copy with only what the kernels reach.
fn live_part<'c>(module: &Module<'c>, objects: &Objects) -> Module<'c> {
    let mut copy = module.clone();
    panics::apply(&mut copy);
    internal::apply(&mut copy, &objects.symbols());
    copy
}

/// Connects the missing names with the layer, which has been linked in.
pub fn bind_names(module: &Module, objects: &Objects, vendor: Vendor) {
    let entries: HashMap<String, Value> = (module.variables())
        .filter_map(|entry| Some((entry.name().strip_prefix(ENTRY)?.to_owned(), entry)))
        .collect();
    entries.values().for_each(|entry| entry.make_internal());
    bind_variables(module);
    // A later pass may call these, and deletes those that it does not.
    for (name, entry) in entries
        .iter()
        .filter(|(name, _)| name.starts_with("__wavelibc_"))
    {
        let function = entry.initializer().expect("an entry has a value");
        function.rename(name);
        function.make_exported();
    }
    let bind_all = |is_wanted: &dyn Fn(&str) -> bool| {
        let missing = objects.missing_with(module).into_iter();
        for name in missing.filter(|name| is_wanted(name)) {
            if let Some(&entry) = entries.get(&name) {
                bind(module, &name, entry, objects);
            }
        }
    };
    bind_all(&|name| !is_the_drivers(name, vendor));
    // A block from `strdup` must not go to the driver's `free`.
    if vendor == Vendor::Nvidia && !functions(&live_part(module, objects), &ALLOCATORS).is_empty() {
        bind_all(&|_| true);
    }
}

/// Makes one variable of the libc's and the program's. If that has its own `opterr`, `getopt` uses it.
fn bind_variables(module: &Module) {
    for entry in module.variables() {
        let name = entry.name();
        let (Some(name), Some(address)) = (name.strip_prefix(ADDRESS_ENTRY), entry.initializer())
        else {
            continue;
        };
        entry.make_internal();
        let ours = address
            .parts()
            .into_iter()
            .chain([address])
            .find(|part| part.is_variable());
        match (module.symbol(name), ours) {
            (Some(declared), _) if declared.is_imported() => declared.redirect_to(address),
            (Some(own), Some(ours))
                if own.is_exported() && own.is_variable() && own.size() == ours.size() =>
            {
                ours.redirect_to(own)
            }
            _ => {}
        }
    }
}

/// An entry holds a function's address, or is itself the variable.
fn bind(module: &Module, name: &str, entry: Value, objects: &Objects) {
    let function = entry.initializer().and_then(Value::as_function);
    let definition = function.map_or(entry, |function| *function);
    if let Some(declaration) = module.symbol(name) {
        declaration.redirect_to(definition);
        declaration.rename("");
    }
    if objects.need(name) {
        definition.rename(name);
        definition.make_exported();
        function.inspect(|function| function.set(MARK, ""));
    }
}

/// Leaves one copy of each C function, and gives the driver's `vprintf` its name.
pub fn settle(module: &mut Module) {
    // rustc gives each crate that calls a function its own copy, and linking numbers them.
    for function in module.functions().filter(|&each| c_name(each).is_some()) {
        let name = function.name();
        let first = name
            .rsplit_once('.')
            .and_then(|(name, _)| module.function(name));
        first.inspect(|first| function.give_calls_to(*first));
    }
    use_own_allocators(module);
    if let Some(function) = module.function(DRIVERS_VPRINTF) {
        match module.function("vprintf") {
            Some(declared) => function.replace_with(*declared),
            None => function.rename("vprintf"),
        }
    }
}

fn use_own_allocators(module: &Module) {
    for (name, ours) in functions(module, &ALLOCATORS) {
        let own = module
            .function(&name)
            .filter(|own| own.is_exported() && *own != ours);
        own.inspect(|own| ours.give_calls_to(*own));
    }
}
