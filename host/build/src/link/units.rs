//! Joins modules into one, and keeps track of what machine code adds to it.

use std::collections::BTreeSet;

use object::{Object as _, ObjectSymbol as _};

use crate::Error;
use crate::link::input::Input;
use crate::llvm::{Context, Module};

/// An input of bitcode.
pub struct Unit<'c> {
    pub name: String,
    pub module: Module<'c>,
    optional: bool,
}

impl<'c> Unit<'c> {
    pub fn parse(context: &'c Context, name: &str, bytes: &[u8]) -> Result<Unit<'c>, Error> {
        let module = context.parse(name, bytes).map_err(|cause| {
            Error::Unsupported(match bytes.starts_with(b"BC") {
                true => format!(
                    "Rust's LLVM {} cannot read {name}: {}",
                    crate::llvm::MAJOR,
                    cause.lines().next().unwrap_or_default()
                ),
                false => format!(
                    "{name} is not a C, object or bitcode file: {}",
                    crate::known_extensions()
                ),
            })
        })?;
        Ok(Unit {
            name: name.to_owned(),
            module,
            optional: false,
        })
    }

    fn link_into(self, module: &mut Module<'c>) -> Result<(), String> {
        (module.link(self.module))
            .map_err(|cause| format!("error: cannot link {}: {cause}", self.name))
    }
}

/// The inputs of machine code. No rewrite can reach them, and the linker adds them last.
#[derive(Default)]
pub struct Objects<'a> {
    pub inputs: Vec<&'a Input>,
    defined: BTreeSet<String>,
    /// Without what only an archive's members use, since those may never be linked.
    needed: BTreeSet<String>,
    used: BTreeSet<String>,
}

impl<'a> Objects<'a> {
    fn add(&mut self, input: &'a Input) -> object::Result<()> {
        let file = object::File::parse(&*input.bytes)?;
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let name = symbol.name()?.to_owned();
            if !symbol.is_undefined() {
                self.defined.insert(name);
                continue;
            }
            if !input.optional && !symbol.is_weak() {
                self.needed.insert(name.clone());
            }
            self.used.insert(name);
        }
        self.inputs.push(input);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// Whether one of them has to find this symbol elsewhere.
    pub fn need(&self, name: &str) -> bool {
        self.needed.contains(name)
    }

    pub fn symbols(&self) -> BTreeSet<String> {
        &self.defined | &self.used
    }

    /// What these objects or `module` use, and neither defines.
    pub fn missing_with(&self, module: &Module) -> BTreeSet<String> {
        let mut missing = self.needed.clone();
        for symbol in module.symbols() {
            if symbol.is_exported() {
                missing.remove(&symbol.name());
            } else if symbol.is_imported() && !symbol.users().is_empty() && !symbol.is_shared() {
                missing.insert(symbol.name());
            }
        }
        missing.retain(|name| !name.starts_with("llvm.") && !self.defined.contains(name));
        missing
    }
}

pub fn read<'c, 'a>(
    context: &'c Context,
    inputs: &'a [Input],
) -> Result<(Vec<Unit<'c>>, Objects<'a>), Error> {
    let (mut units, mut objects) = (Vec::new(), Objects::default());
    for input in inputs {
        if input.is_machine_code() {
            let unreadable = |cause| Error::Unsupported(format!("{}: {cause}", input.name));
            objects.add(input).map_err(unreadable)?;
        } else {
            let unit = Unit::parse(context, &input.name, &input.bytes)?;
            let optional = input.optional;
            units.push(Unit { optional, ..unit });
        }
    }
    Ok((units, objects))
}

pub fn all<'c>(mut units: Vec<Unit<'c>>, objects: &Objects) -> Result<Module<'c>, String> {
    // The crate comes last.
    let first = units.iter().rposition(|unit| !unit.optional);
    let mut module = units
        .remove(first.ok_or("error: there is no input")?)
        .module;
    let (required, mut units): (Vec<_>, Vec<_>) =
        units.into_iter().partition(|unit| !unit.optional);
    for unit in required {
        unit.link_into(&mut module)?;
    }
    while !units.is_empty() {
        let mut missing = objects.missing_with(&module);
        missing.extend(
            module
                .variables()
                .filter(|each| each.is_available_elsewhere())
                .map(|each| each.name()),
        );
        let is_wanted = |unit: &Unit| {
            let mut exported = unit.module.symbols().filter(|each| each.is_exported());
            exported
                .any(|symbol| missing.contains(&symbol.name()) && !symbol.is_available_elsewhere())
        };
        let Some(next) = units.iter().position(is_wanted) else {
            break;
        };
        units.remove(next).link_into(&mut module)?;
    }
    Ok(module)
}
