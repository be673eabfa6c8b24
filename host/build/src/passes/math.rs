//! Turns the float operations that the back end cannot compile into calls of our intrinsics.
//!
//! Left alone they crash it, or become an instruction that is only a rough guess: `v_sin_f32` is
//! far off for large arguments, and `pow` by way of a logarithm is NaN for a negative base.

use wavelibc_wire::target::Vendor;

use crate::llvm::{Emitter, Instruction, Kind, Module, Opcode, Type, Value};
use crate::toolchain::intrinsics::PREFIX;

/// LLVM's intrinsics for which we have one of the same name.
const FUNCTIONS: [&str; 16] = [
    "acos", "asin", "atan", "atan2", "cos", "cosh", "llrint", "llround", "lrint", "lround", "pow",
    "powi", "sin", "sinh", "tan", "tanh",
];

/// The same, but AMD's back end has accurate code for these in 16 bits, and to base 2 in 32.
const EXPONENTIALS: [&str; 6] = ["exp", "exp10", "exp2", "log", "log10", "log2"];

/// The optimiser folds constants and drops dead code first, so that most kernels need no intrinsic.
pub fn apply(module: &mut Module, vendor: Vendor) -> Result<(), String> {
    if let Some(instruction) = module.instructions().find(|&each| computes_with_f128(each)) {
        return Err(format!(
            "error: `{}` computes with 128-bit floats, which LLVM cannot compile for a GPU",
            instruction.function().source_name()
        ));
    }
    module.replace_instructions(|module, instruction| {
        let intrinsics = intrinsics_for(instruction, vendor);
        (!intrinsics.is_empty()).then(|| call(module, instruction, &intrinsics))
    });
    Ok(())
}

/// The name of what `instruction` calls, without an intrinsic's types: `llvm.sin`, `__muldc3`.
fn callee(instruction: Instruction) -> Option<String> {
    let function = instruction.as_call()?.callee()?;
    let name = function.name();
    let parts: Vec<&str> = name.split('.').take(2).collect();
    (!function.has_body()).then(|| parts.join("."))
}

fn float_bits(instruction: Instruction) -> Option<u32> {
    let operands = instruction.operands().into_iter();
    (operands.chain([*instruction]))
        .filter_map(|value| match value.ty().scalar().kind() {
            Kind::Float(bits) => Some(bits),
            _ => None,
        })
        .max()
}

fn computes_with_f128(instruction: Instruction) -> bool {
    let computes = match instruction.opcode() {
        Opcode::FloatSum
        | Opcode::FloatProduct
        | Opcode::FloatCompare
        | Opcode::FloatRemainder
        | Opcode::OtherFloatArithmetic
        | Opcode::FloatToInteger { .. }
        | Opcode::IntegerToFloat { .. }
        | Opcode::NarrowFloat => true,
        Opcode::Call => callee(instruction).is_some_and(|name| {
            let only_moves_bits = ["llvm.fabs", "llvm.copysign", "llvm.is"].contains(&&*name);
            name.starts_with("llvm.") && !only_moves_bits
        }),
        _ => false,
    };
    computes && float_bits(instruction) == Some(128)
}

/// An intrinsic for each of the instruction's results, without the `f` of the 32-bit one.
fn intrinsics_for(instruction: Instruction, vendor: Vendor) -> Vec<String> {
    let is_wide = |value: Value| matches!(value.ty().scalar().kind(), Kind::Integer(65..=128));
    let amd = vendor == Vendor::Amd;
    let callee = callee(instruction).unwrap_or_default();
    let intrinsic = callee.strip_prefix("llvm.").unwrap_or_default();
    let names: &[&str] = match instruction.opcode() {
        Opcode::FloatRemainder => &["fmod"],
        Opcode::FloatToInteger { signed } if is_wide(*instruction) => match signed {
            true => &["to_i128"],
            false => &["to_u128"],
        },
        Opcode::IntegerToFloat { signed } if is_wide(instruction.operands()[0]) => match signed {
            true => &["from_i128"],
            false => &["from_u128"],
        },
        _ if FUNCTIONS.contains(&intrinsic) => &[intrinsic],
        _ if EXPONENTIALS.contains(&intrinsic) => match float_bits(instruction) {
            Some(16) if amd => &[],
            Some(32) if amd && intrinsic.ends_with('2') => &[],
            _ => &[intrinsic],
        },
        _ => match &*callee {
            "llvm.fptosi" if is_wide(*instruction) => &["to_i128"],
            "llvm.fptoui" if is_wide(*instruction) => &["to_u128"],
            "llvm.ldexp" if !amd => &["scalbln"],
            "llvm.frexp" if !amd => &["frexp_fraction", "frexp_exponent"],
            "llvm.modf" => &["modf_fraction", "trunc"],
            "llvm.sincos" => &["sin", "cos"],
            "llvm.sincospi" => &["sinpi", "cospi"],
            "__mulsc3" | "__muldc3" => &["product_real", "product_imaginary"],
            "__divsc3" | "__divdc3" => &["quotient_real", "quotient_imaginary"],
            _ => &[],
        },
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// Computes what `instruction` does, one result and one lane at a time.
fn call<'m>(module: &'m Module, instruction: Instruction<'m>, intrinsics: &[String]) -> Value<'m> {
    let emitter = Emitter::before(instruction);
    let (float, suffix) = match float_bits(instruction) {
        Some(64) => (module.f64_type(), ""),
        _ => (module.f32_type(), "f"),
    };
    // Ours take and return only `f32` or `f64`, and 64-bit or 128-bit integers.
    let widened = |ty: Type<'m>| match ty.kind() {
        Kind::Integer(bits) => module.integer_type(bits.next_multiple_of(64)),
        _ => float,
    };
    let signed = instruction.opcode() != Opcode::IntegerToFloat { signed: false };
    let scalar = |intrinsic: &str, ty: Type<'m>, lane: u32| {
        let arguments: Vec<_> = (instruction.operands().into_iter())
            .map(|operand| emitter.lane(operand, lane))
            .map(|operand| emitter.convert(operand, widened(operand.ty()), signed))
            .collect();
        // Clang returns the parts of a complex `float` as integers.
        let returned = match instruction.ty().kind() {
            Kind::Array => float,
            _ => widened(ty),
        };
        let result = emitter.call(
            &format!("{PREFIX}{intrinsic}{suffix}"),
            &arguments,
            returned,
        );
        emitter.convert(result, ty, signed)
    };
    let result = |intrinsic: &str, ty: Type<'m>| {
        emitter.by_lane(ty, |lane| scalar(intrinsic, ty.scalar(), lane))
    };
    match intrinsics {
        [intrinsic] => result(intrinsic, instruction.ty()),
        _ => {
            let fields = intrinsics.iter().zip(instruction.ty().fields());
            emitter.combine(instruction.ty(), fields.map(|(name, ty)| result(name, ty)))
        }
    }
}
