//! Lowers vector ALU instructions: operands, their halves and fields, and modifiers.

use super::dpp::Dpp;
use super::scalar::Uniform;
use super::syntax::{Operand, Place, Refusal, Syntax};
use super::vector::{Adjust, Origin, Source, Target, Vector};
use super::{Dialect, Instruction};
use crate::tables::value::Type;
use crate::tables::{self, Operation};
use crate::wave::{SEED, VCC};

pub(super) fn lower(syntax: &mut Syntax, dialect: Dialect) -> Result<Instruction, Refusal> {
    let pair = match syntax.name.as_str() {
        "v_swap_b16" | "v_swap_b32" => swap(syntax)?,
        "v_pk_mov_b32" => packed_move(syntax)?,
        name if name.starts_with("v_pk_") => packed(syntax)?,
        _ => return single(syntax, dialect).map(Instruction::Vector),
    };
    Ok(Instruction::Pair(Box::new(pair)))
}

/// Finds the operation, and says whether a floating-point clamp follows it.
fn operation(syntax: &mut Syntax, name: &str) -> Result<(Operation, bool), Refusal> {
    let compared = name.strip_prefix("cmp_").or(name.strip_prefix("cmpx_"));
    let operation = compared.map_or_else(|| tables::vector(name), tables::compare::lookup);
    let operation = operation.ok_or_else(|| syntax.unknown())?;
    if operation.result.is_some_and(Type::is_float) {
        return Ok((operation, syntax.flag("clamp")));
    }
    match tables::vector(&format!("{name} clamp")) {
        Some(saturating) if syntax.flag("clamp") => Ok((saturating, false)),
        _ => Ok((operation, false)),
    }
}

impl Source {
    fn new(operand: &Operand, kind: Type) -> Result<Self, Refusal> {
        let origin = match operand.place {
            Place::Vector(row) if kind.bits() == 64 => Origin::RowPair(row),
            Place::Vector(row) => Origin::Row(row),
            _ => Origin::Uniform {
                value: Uniform::new(operand, kind)?,
                by_lane: kind == Type::Bit,
            },
        };
        let sign = |wanted: bool| u64::from(wanted) << (kind.bits() - 1);
        let adjust = Adjust {
            sign_extend: operand.sign_extend,
            clear: sign(operand.absolute),
            flip: sign(operand.negate),
            ..Adjust::default()
        };
        let source = Self { origin, adjust };
        Ok(if operand.high_half {
            source.field(16, 16)
        } else {
            source
        })
    }

    fn field(mut self, shift: u8, width: u8) -> Self {
        self.adjust.drop_above = 64 - shift - width;
        self.adjust.drop_total = 64 - width;
        self
    }
}

impl Target {
    fn whole(row: u16, wide: bool) -> Self {
        Self {
            row,
            wide,
            shift: 0,
            written: u32::MAX,
            kept: 0,
        }
    }

    fn field(row: u16, shift: u8, width: u8, keep_rest: bool) -> Self {
        let written = u32::MAX >> (32 - width) << shift;
        let kept = if keep_rest { !written } else { 0 };
        Self {
            row,
            wide: false,
            shift,
            written,
            kept,
        }
    }

    fn half(row: u16, high: bool) -> Self {
        Self::field(row, if high { 16 } else { 0 }, 16, true)
    }
}

impl Vector {
    fn new(operation: Operation, given: &[Source], target: Option<Target>, clamp: bool) -> Self {
        // Only a seeded operation looks beyond the sources that it is given.
        let seed = Source {
            origin: Origin::Uniform {
                value: Uniform::register(SEED, true),
                by_lane: false,
            },
            adjust: Adjust::default(),
        };
        Self {
            operation,
            sources: std::array::from_fn(|at| given.get(at).copied().unwrap_or(seed)),
            target,
            flags: None,
            flags_to_exec: false,
            clamp,
            dpp: None,
            float: operation
                .sources
                .iter()
                .chain(&operation.result)
                .any(|kind| kind.is_float()),
            plain: !clamp
                && given
                    .iter()
                    .all(|source| source.adjust == Adjust::default()),
        }
    }
}

/// The shift and width of an SDWA selector.
fn selector(syntax: &mut Syntax, name: &str) -> Result<Option<(u8, u8)>, Refusal> {
    Ok(Some(match syntax.text(name) {
        None => return Ok(None),
        Some("BYTE_0") => (0, 8),
        Some("BYTE_1") => (8, 8),
        Some("BYTE_2") => (16, 8),
        Some("BYTE_3") => (24, 8),
        Some("WORD_0") => (0, 16),
        Some("WORD_1") => (16, 16),
        Some("DWORD") => (0, 32),
        Some(other) => return Err(format!("selector `{other}` is not emulated")),
    }))
}

/// On gfx9, a 16-bit operation that gfx8 already had clears the other half of its target.
fn keeps_other_half(name: &str, operation: &Operation, dialect: Dialect) -> bool {
    !dialect.family.clears_other_half
        || matches!(name, "add_i16" | "sub_i16")
        || operation.sources.len() >= 3 && !name.contains("legacy")
}

pub(super) fn single(syntax: &mut Syntax, dialect: Dialect) -> Result<Vector, Refusal> {
    let mut name = syntax
        .name
        .strip_prefix("v_")
        .ok_or_else(|| syntax.unknown())?
        .to_owned();
    if name.ends_with("_iu8") || name.ends_with("_iu4") {
        // `neg_lo` says which sources of these dot products are signed.
        name = match syntax.bits("neg_lo")?.unwrap_or(0) {
            0 => name.replace("i32_iu", "u32_u"),
            3 => name.replace("_iu", "_i"),
            _ => return Err("a dot product of mixed signs is not emulated".into()),
        };
    }
    let (operation, clamp) = operation(syntax, &name)?;
    let flags_to_exec = name.starts_with("cmpx_");
    let names_flags = operation.flag && (!flags_to_exec || dialect.family.cmpx_has_target);
    let destination = operation.result.map(|_| syntax.operand()).transpose()?;
    let flags = names_flags
        .then(|| syntax.operand()?.scalar_target())
        .transpose()?;

    let high_halves = syntax.list("op_sel")?.unwrap_or_default();
    let mixed = name.starts_with("fma_mix");
    let widened = if mixed {
        syntax.bits("op_sel_hi")?.unwrap_or(0)
    } else {
        0
    };
    let mut sources = Vec::new();
    for (at, &kind) in operation.sources.iter().enumerate() {
        let mut operand = match syntax.operands_left() {
            1.. => syntax.operand()?,
            0 if kind == Type::Bit => Operand::at(Place::Scalar(VCC)),
            0 if name.starts_with("mbcnt") => {
                let value = Uniform::new(&Operand::at(Place::Inline(-1)), kind)?;
                let origin = Origin::Uniform {
                    value,
                    by_lane: true,
                };
                sources.push(Source {
                    origin,
                    adjust: Adjust::default(),
                });
                break;
            }
            0 if name.starts_with("bitop3") => {
                Operand::at(Place::Inline(syntax.number("bitop3")?.unwrap_or(0)))
            }
            0 => destination.ok_or("an operand is missing")?,
        };
        let is_widened = widened >> at & 1 != 0;
        let selected = high_halves.get(at) == Some(&1) && (mixed || at + 1 < high_halves.len());
        operand.high_half |= selected && (is_widened || !mixed);
        if is_widened && let Some(bits) = operand.constant(Type::F16) {
            operand.place = Place::Inline(bits as i64);
        }
        let mut source = Source::new(&operand, kind)?;
        source.adjust.half_to_single = is_widened;
        if let Some((shift, width)) = selector(syntax, &format!("src{at}_sel"))? {
            source = source.field(shift, width);
        }
        sources.push(source);
    }

    let selected = selector(syntax, "dst_sel")?;
    let keep_rest = match syntax.text("dst_unused") {
        None | Some("UNUSED_PAD") => false,
        Some("UNUSED_PRESERVE") => true,
        Some(other) => return Err(format!("`{other}` is not emulated")),
    };
    let mut target = None;
    if let Some((destination, kind)) = destination.zip(operation.result) {
        let row = destination.vector()?;
        let high = destination.high_half
            || name == "fma_mixhi_f16"
            || !mixed && high_halves.last() == Some(&1);
        target = Some(match selected {
            Some((shift, width)) => Target::field(row, shift, width, keep_rest),
            None if kind.bits() == 16 && keeps_other_half(&name, &operation, dialect) => {
                Target::half(row, high)
            }
            None => Target::whole(row, kind.bits() == 64),
        });
    }
    let dpp = Dpp::take(syntax)?;
    let vector = Vector::new(operation, &sources, target, clamp);
    Ok(Vector {
        flags,
        flags_to_exec,
        plain: vector.plain && dpp.is_none(),
        dpp,
        ..vector
    })
}

/// One element of a packed operand: half of a register, or one of a pair.
fn element(mut operand: Operand, kind: Type, high: bool) -> Result<Source, Refusal> {
    if kind.bits() == 16 {
        operand.high_half = high;
    } else if high {
        operand.place = match operand.place {
            Place::Vector(row) => Place::Vector(row + 1),
            Place::Scalar(register) => Place::Scalar(register + 1),
            Place::Inline(value) => Place::Inline(value >> 32),
            _ => Place::Nothing,
        };
    }
    Source::new(&operand, kind)
}

fn packed(syntax: &mut Syntax) -> Result<[Vector; 2], Refusal> {
    let name = syntax.name["v_pk_".len()..].to_owned();
    let (operation, clamp) = operation(syntax, &name)?;
    let destination = syntax.operand()?;
    let row = destination.vector()?;
    let mut operands = Vec::new();
    for _ in operation.sources {
        operands.push(if syntax.operands_left() > 0 {
            syntax.operand()?
        } else {
            destination
        });
    }
    let mut half = |high: bool, select: &str, negate: &str| {
        let selected = syntax
            .bits(select)?
            .unwrap_or(if high { u32::MAX } else { 0 });
        let negated = syntax.bits(negate)?.unwrap_or(0);
        let mut sources = Vec::new();
        for (at, (operand, &kind)) in operands.iter().zip(operation.sources).enumerate() {
            let operand = Operand {
                negate: negated >> at & 1 != 0,
                ..*operand
            };
            sources.push(element(operand, kind, selected >> at & 1 != 0)?);
        }
        let target = match operation.result.map(Type::bits) {
            Some(16) => Target::half(row, high),
            _ => Target::whole(row + u16::from(high), false),
        };
        Ok::<_, Refusal>(Vector::new(operation, &sources, Some(target), clamp))
    };
    Ok([
        half(false, "op_sel", "neg_lo")?,
        half(true, "op_sel_hi", "neg_hi")?,
    ])
}

fn packed_move(syntax: &mut Syntax) -> Result<[Vector; 2], Refusal> {
    let (operation, _) = operation(syntax, "mov_b32")?;
    let row = syntax.operand()?.vector()?;
    let selected = syntax.bits("op_sel")?.unwrap_or(0);
    syntax.flag("op_sel_hi");
    let mut half = |at: u16| {
        let source = element(syntax.operand()?, Type::Int32, selected >> at & 1 != 0)?;
        Ok::<_, Refusal>(Vector::new(
            operation,
            &[source],
            Some(Target::whole(row + at, false)),
            false,
        ))
    };
    Ok([half(0)?, half(1)?])
}

fn swap(syntax: &mut Syntax) -> Result<[Vector; 2], Refusal> {
    let (operation, _) = operation(syntax, &syntax.name.replace("v_swap", "mov"))?;
    let (a, b) = (syntax.operand()?, syntax.operand()?);
    let copy = |to: &Operand, from: &Operand| {
        let kind = operation.sources[0];
        let target = match kind {
            Type::Int16 => Target::half(to.vector()?, to.high_half),
            _ => Target::whole(to.vector()?, false),
        };
        Ok::<_, Refusal>(Vector::new(
            operation,
            &[Source::new(from, kind)?],
            Some(target),
            false,
        ))
    };
    Ok([copy(&a, &b)?, copy(&b, &a)?])
}
