//! Refuses a struct that Rust and C would pass to each other in different ways.
//!
//! On amdgcn clang passes a struct in registers, and rustc most of them behind a pointer.

use std::collections::HashMap;

use super::units::Unit;
use crate::llvm::{Function, Kind, Type};

/// What one register of a call holds.
#[derive(Clone, Copy, PartialEq)]
enum Register {
    OfPointer,
    /// A long integer may stand for a pointer.
    OfLong,
    Other,
}

pub fn check(units: &[Unit]) -> Result<(), String> {
    let functions = || units.iter().flat_map(|unit| unit.module.functions());
    let defined: HashMap<String, Function> = (functions().filter(|each| each.is_exported()))
        .map(|function| (function.name(), function))
        .collect();
    for declared in functions().filter(|each| !each.has_body() && !each.users().is_empty()) {
        let Some(&definition) = defined.get(&declared.name()) else {
            continue;
        };
        // Clang gives no parameters to a method that it only lists in a table.
        if declared.parameters().is_empty() && declared.calls().is_empty() {
            continue;
        }
        let both = [declared, definition];
        if !declared.is_variadic() && both.into_iter().any(has_aggregate) && !agree(both) {
            return Err(format!(
                "error: `{}` takes or returns a struct by value, which its caller and its \
                 definition pass in different ways, as rustc and clang do for AMD GPUs: pass a \
                 pointer to it",
                declared.source_name()
            ));
        }
    }
    Ok(())
}

/// Clang says of every scalar that it is `noundef`, but not of the pieces of a struct.
fn has_aggregate(function: Function) -> bool {
    let is_aggregate = |index| {
        let has = |name| function.parameter_attribute(index, name).is_some();
        !has("noundef") || has("byref") || has("sret")
    };
    matches!(function.result().kind(), Kind::Struct | Kind::Array)
        || (0..function.parameters().len()).any(is_aggregate)
}

fn agree(both: [Function; 2]) -> bool {
    let fit = |[one, other]: [Vec<Register>; 2]| {
        let fits = |(&one, &other): (&Register, &Register)| {
            one == other || [one, other].contains(&Register::OfLong)
        };
        one.len() == other.len() && one.iter().zip(&other).all(fits)
    };
    let [declared, defined] = both.map(Function::signature);
    let ignores_result = declared.result.size() == 0;
    (ignores_result || fit([declared.result, defined.result].map(registers)))
        && fit([declared, defined]
            .map(|each| each.parameters.into_iter().flat_map(registers).collect()))
}

fn registers(ty: Type) -> Vec<Register> {
    let register = match ty.kind() {
        Kind::Struct | Kind::Array => return ty.fields().into_iter().flat_map(registers).collect(),
        Kind::Pointer => Register::OfPointer,
        Kind::Integer(64) => Register::OfLong,
        _ => Register::Other,
    };
    vec![register; ty.size().div_ceil(4) as usize]
}
