//! Makes one value of each struct or array that a Rust kernel takes, laid out as C and HIP do.
//!
//! On amdgcn rustc makes two parameters of a struct with two fields, and of any other a pointer, to
//! memory that all threads would share (rust-lang/rust issue 162177).

use crate::llvm::{Emitter, Function, Kind, Module, Opcode, Signature, Value};

/// The address space of a launch's arguments.
const CONSTANT_SPACE: u32 = 4;

/// One parameter of the source.
enum Parameter {
    /// The index of rustc's, which stays.
    Plain(usize),
    /// The index of rustc's pointer, with the size and the alignment of the value.
    Behind(usize, u64, u64),
    /// The index of the first of rustc's two.
    Pair(usize),
}

pub fn apply(module: &mut Module) {
    module.delete(|module| {
        let kernels = (module.functions()).filter(|each| each.is_kernel() && each.has_body());
        let kernels: Vec<_> = kernels.collect();
        let replaced = kernels.into_iter().filter(|&each| replace(module, each));
        replaced.map(|kernel| *kernel).collect()
    });
}

fn replace<'m>(module: &'m Module, kernel: Function<'m>) -> bool {
    let (old, parameters) = (kernel.parameters(), parameters(kernel));
    let origin = |parameter: &Parameter| match *parameter {
        Parameter::Plain(index) => Some(index),
        _ => None,
    };
    let origins: Vec<_> = parameters.iter().map(origin).collect();
    if origins.iter().all(Option::is_some) {
        return false;
    }
    let in_place = module.pointer_type_in(CONSTANT_SPACE);
    let types = (origins.iter()).map(|origin| origin.map_or(in_place, |index| old[index].ty()));
    let signature = Signature {
        parameters: types.collect(),
        ..kernel.signature()
    };
    let kernel = kernel.with_signature(&signature, &origins);
    let emitter = Emitter::before(kernel.instructions().next().expect("it has a body"));
    for (place, (parameter, given)) in parameters.iter().zip(kernel.parameters()).enumerate() {
        match *parameter {
            Parameter::Plain(_) => {}
            Parameter::Behind(index, size, alignment) => {
                kernel.pass_in_place(place, size, alignment);
                let own = emitter.allocate(size, alignment as u32);
                emitter.copy(own, given, size);
                old[index].replace_with(own);
            }
            Parameter::Pair(index) => {
                let fields = [old[index], old[index + 1]];
                let pair = module.struct_type(&fields.map(Value::ty));
                kernel.pass_in_place(place, pair.size(), pair.alignment());
                for (number, field) in fields.into_iter().enumerate() {
                    let from = emitter.offset(given, pair.offset_of(number));
                    field.replace_with(emitter.load(field.ty(), from, 1));
                }
            }
        }
    }
    true
}

fn parameters(kernel: Function) -> Vec<Parameter> {
    let (all, mut found, mut index) = (kernel.parameters(), Vec::new(), 0);
    while index < all.len() {
        let attribute = |name| kernel.parameter_attribute(index, name);
        // A slice stays a pointer and a length. No other reference lacks a size.
        let is_slice = attribute("align").is_some() && attribute("dereferenceable").is_none();
        if let (Some(_), Some(size)) = (attribute("dead_on_return"), attribute("dereferenceable")) {
            let alignment = attribute("align").unwrap_or(1);
            found.push(Parameter::Behind(index, size, alignment));
        } else if !is_slice && (all.get(index + 1)).is_some_and(|&next| is_pair(all[index], next)) {
            found.push(Parameter::Pair(index));
            index += 1;
        } else {
            found.push(Parameter::Plain(index));
        }
        index += 1;
    }
    found
}

/// rustc calls the halves of `p` `p.0` and `p.1`. If `p` lives in memory they have no names, and
/// are stored into it first of all.
fn is_pair<'m>(first: Value<'m>, second: Value<'m>) -> bool {
    if let Some(stem) = first.name().strip_suffix(".0") {
        return second.name() == format!("{stem}.1");
    }
    let home = |half: Value<'m>| {
        let mut user = *half.users().first().filter(|_| half.name().is_empty())?;
        if half.ty().kind() == Kind::Integer(1) {
            user = *user.users().first()?;
        }
        let store = (user.as_instruction()).filter(|each| each.opcode() == Opcode::Store)?;
        store.operands()[1].as_instruction()
    };
    home(first).zip(home(second)).is_some_and(|(start, next)| {
        next.opcode() == Opcode::Offset && next.operands()[0] == *start
    })
}
