//! Checks the arguments of C's `printf` family against each literal format.
//!
//! The host finds an argument by adding up the sizes that the format gives for those before it. One
//! of another size would therefore spoil all that follow. An integer is converted, with a warning,
//! and anything else is an error. Any other mismatch spoils one value at most, and is a warning.

use wavelibc_wire::c_format::{ArgType, Element, Signature};
use wavelibc_wire::target::{TargetId, Vendor};
use wavelibc_wire::varargs::{Layout, Plan, size_in_block};

use super::libc;
use super::source;
use super::units::Unit;
use crate::llvm::{Call, Emitter, Function, GLOBAL_SPACE, Kind, Type};

/// Each function, with the index of its format.
const VARIADIC: [(&str, usize); 5] = [
    ("asprintf", 1),
    ("printf", 0),
    ("fprintf", 1),
    ("sprintf", 1),
    ("snprintf", 2),
];

/// Returns the warnings, or else the errors.
pub fn check(units: &[Unit], gpu: TargetId) -> Result<String, String> {
    let layout = match gpu.vendor() {
        Vendor::Nvidia => Layout::Natural,
        _ => Layout::Packed,
    };
    let functions = || units.iter().flat_map(|unit| unit.module.functions());
    let exported: Vec<(String, usize)> = functions()
        .filter(|function| function.is_exported())
        .filter_map(|function| Some((function.name(), format_index(function)?)))
        .collect();
    let (mut warnings, mut errors) = (String::new(), String::new());
    for function in functions().filter(|function| function.is_variadic()) {
        let elsewhere = || {
            let mut exported = exported.iter().filter(|_| function.is_imported());
            Some(exported.find(|(name, _)| *name == function.name())?.1)
        };
        let Some(format) = format_index(function).or_else(elsewhere) else {
            continue;
        };
        // LLVM lists the latest use first.
        for call in function.calls().into_iter().rev() {
            for mismatch in mismatches(call, function.parameters().len(), format, layout) {
                let (list, level) = match mismatch.shifts {
                    true => (&mut errors, "error"),
                    false => (&mut warnings, "warning"),
                };
                *list += &source::report(call, mismatch.operand, level, &mismatch.text);
            }
        }
    }
    match errors.is_empty() {
        true => Ok(warnings),
        false => Err(errors.trim_end().to_owned()),
    }
}

/// Which parameter is the format, for the library's functions and for any that passes its own
/// format on to `vprintf` or its kin.
fn format_index(function: Function) -> Option<usize> {
    let index_for = |function: Function, prefix: &str| {
        let name = libc::c_name(function).unwrap_or_else(|| function.name());
        let name = name.strip_prefix(prefix)?;
        Some(VARIADIC.iter().find(|(known, _)| *known == name)?.1)
    };
    if !function.is_variadic() {
        return None;
    }
    index_for(function, "").or_else(|| {
        let mut calls = function.instructions().filter_map(|each| each.as_call());
        calls.find_map(|call| {
            let format = *call.operands().get(index_for(call.callee()?, "v")?)?;
            function
                .parameters()
                .iter()
                .position(|&each| format.is_copy_of(each))
        })
    })
}

struct Mismatch {
    /// The index among all of the call's arguments.
    operand: usize,
    shifts: bool,
    text: String,
}

/// `fixed` is the number of arguments before the variadic ones.
fn mismatches(call: Call, fixed: usize, format_index: usize, layout: Layout) -> Vec<Mismatch> {
    let warning = |operand, text| Mismatch {
        operand,
        shifts: false,
        text,
    };
    let operands = call.operands();
    let Some(bytes) = operands
        .get(format_index)
        .and_then(|format| format.pointed_bytes())
    else {
        return Vec::new();
    };
    let format = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let parsed = Signature::parse_variadic(format)
        .and_then(|signature| Ok((signature, Plan::new(format, layout)?)));
    let (signature, plan) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            return vec![warning(
                format_index,
                format!("bad format: {}", error.problem),
            )];
        }
    };

    let mut found = Vec::new();
    for (operand, wanted) in (fixed..operands.len()).zip(signature.types()) {
        let given = operands[operand].ty();
        if convert(call, operand, wanted) {
            let (wanted, given) = (describe_wanted(wanted), describe(given));
            let number = operand - fixed + 1;
            let text = format!(
                "the format takes {wanted}, but argument {number} is {given}, which is converted"
            );
            found.push(warning(operand, text));
        }
    }

    let operands = call.operands();
    let given: Vec<Type> = operands.iter().skip(fixed).map(|each| each.ty()).collect();
    let offsets = offsets(&given, layout);
    for (index, (wanted, &ty)) in signature.types().zip(&given).enumerate() {
        if fits(wanted, ty) {
            continue;
        }
        // An argument can itself be misplaced, by its alignment, and leave the next one right.
        let next = plan.offsets().get(index + 1).zip(offsets.get(index + 1));
        let shifts = next.is_some_and(|(&planned, &actual)| u64::from(planned) != actual);
        let (wanted, ty) = (describe_wanted(wanted), describe(ty));
        let mut text = format!(
            "the format takes {wanted}, but argument {} is {ty}",
            index + 1
        );
        if shifts {
            text += ", so the later arguments would be misread";
        }
        let operand = fixed + index;
        found.push(Mismatch {
            operand,
            shifts,
            text,
        });
        if shifts {
            return found;
        }
    }
    let (wanted, given) = (plan.offsets().len(), given.len());
    if wanted != given {
        let operand = if given > wanted {
            fixed + wanted
        } else {
            format_index
        };
        let plural = if wanted == 1 { "" } else { "s" };
        let text = format!("the format takes {wanted} argument{plural}, but the call has {given}");
        found.push(warning(operand, text));
    }
    found
}

/// Gives an integer or a pointer of the wrong size the right one, and says whether it did. As in a
/// register of x86-64, a long one loses its upper half and a short one gets zeros there.
fn convert(call: Call, operand: usize, wanted: ArgType) -> bool {
    let (value, size) = (call.operands()[operand], size_in_block(wanted));
    let is_integer = |kind| matches!(kind, Kind::Integer(32 | 64) | Kind::Pointer);
    if !matches!(wanted, ArgType::Int | ArgType::Long | ArgType::Pointer)
        || !is_integer(value.ty().kind())
        || value.ty().size() == u64::from(size)
    {
        return false;
    }
    let (emitter, module) = (Emitter::before(*call), value.module());
    let integer = module.integer_type(8 * size);
    let converted = match value.ty().kind() {
        Kind::Pointer => emitter.cast_pointer(value, integer),
        _ if wanted == ArgType::Pointer => {
            emitter.pointer_into(GLOBAL_SPACE, emitter.convert(value, integer, false))
        }
        _ => emitter.convert(value, integer, false),
    };
    call.set_operand(operand, converted);
    true
}

/// Where the compiler puts each argument.
fn offsets(arguments: &[Type], layout: Layout) -> Vec<u64> {
    let mut end = 0u64;
    let place = |ty: &Type| {
        let alignment = if layout == Layout::Packed {
            4
        } else {
            ty.size().max(1)
        };
        let offset = end.next_multiple_of(alignment);
        end = offset + ty.size();
        offset
    };
    arguments.iter().map(place).collect()
}

fn fits(wanted: ArgType, given: Type) -> bool {
    let kind_fits = match (wanted, given.kind()) {
        (ArgType::Int | ArgType::Long, Kind::Integer(_)) => true,
        (ArgType::Double, Kind::Float(_)) | (ArgType::Pointer, Kind::Pointer) => true,
        (ArgType::Vector(element, lanes), Kind::Vector(given_lanes)) => {
            let given_float = matches!(given.scalar().kind(), Kind::Float(_));
            u32::from(lanes) == given_lanes && is_float(element) == given_float
        }
        _ => false,
    };
    kind_fits && u64::from(size_in_block(wanted)) == given.size()
}

fn is_float(element: Element) -> bool {
    matches!(element, Element::Half | Element::Float | Element::Double)
}

fn describe_wanted(wanted: ArgType) -> String {
    match wanted {
        ArgType::Int | ArgType::Char | ArgType::WideChar => "a 32-bit integer".to_owned(),
        ArgType::Long => "a 64-bit integer".to_owned(),
        ArgType::Double => "a 64-bit float".to_owned(),
        ArgType::Pointer | ArgType::String | ArgType::WideString => "a 64-bit pointer".to_owned(),
        ArgType::Vector(element, lanes) => {
            let noun = if is_float(element) {
                "float"
            } else {
                "integer"
            };
            format!("a vector of {lanes} {}-bit {noun}s", element.size() * 8)
        }
    }
}

fn describe(given: Type) -> String {
    let bits = given.scalar().size() * 8;
    let noun = match given.scalar().kind() {
        Kind::Integer(_) => "integer",
        Kind::Float(_) => "float",
        Kind::Pointer => "pointer",
        _ => return format!("a struct of {} bytes", given.size()),
    };
    match given.kind() {
        Kind::Vector(lanes) => format!("a vector of {lanes} {bits}-bit {noun}s"),
        _ => format!("a {bits}-bit {noun}"),
    }
}
