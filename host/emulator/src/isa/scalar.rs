//! Scalar ALU instructions.

use super::syntax::{Operand, Place, Refusal, Syntax};
use super::{Stop, not_emulated};
use crate::tables::value::Type;
use crate::tables::{self, Operation};
use crate::wave::{DISCARD, EXEC, SCC, SEED, Wave};

/// A value that is the same for every lane: a register, a pair of them, or a constant.
#[derive(Clone, Copy, Default)]
pub(super) struct Uniform {
    register: u8,
    register_bits: u64,
    constant: u64,
}

impl Uniform {
    pub fn new(operand: &Operand, kind: Type) -> Result<Self, Refusal> {
        match (operand.place, operand.constant(kind)) {
            (_, Some(constant)) => Ok(Self {
                constant,
                ..Self::default()
            }),
            (Place::Scalar(register), _) => Ok(Self::register(
                register,
                kind.bits() != 16 && kind.bits() != 32,
            )),
            _ => Err("expected a scalar operand".into()),
        }
    }

    pub fn register(register: u8, pair: bool) -> Self {
        let register_bits = if pair { u64::MAX } else { u32::MAX.into() };
        Self {
            register,
            register_bits,
            constant: 0,
        }
    }

    /// Applies the operand's `abs` and `neg`, which gfx12's `v_s_` instructions can have.
    fn with_sign_of(self, operand: &Operand, kind: Type) -> Self {
        let sign = |wanted: bool| u64::from(wanted) << (kind.bits() - 1);
        Self {
            register_bits: self.register_bits & !sign(operand.absolute),
            constant: self.constant & !sign(operand.absolute) ^ sign(operand.negate),
            ..self
        }
    }

    #[inline(always)]
    pub fn read(&self, wave: &Wave) -> u64 {
        wave.pair(self.register) & self.register_bits ^ self.constant
    }
}

pub(crate) struct Scalar {
    compute: fn(u64, u64, u64, u64) -> (u64, bool),
    sources: [Uniform; 3],
    target: u8,
    wide: bool,
    /// SCC, or a register that nothing reads.
    flag: u8,
    /// Where the target's old value goes: the `saveexec` instructions have EXEC as their target.
    saved: Option<u8>,
    float: bool,
}

pub(super) fn lower(syntax: &mut Syntax, word: u32) -> Result<Scalar, Refusal> {
    let name = syntax
        .name
        .trim_start_matches("v_")
        .trim_start_matches("s_")
        .to_owned();
    let compared = name.strip_prefix("cmp_").or(name.strip_prefix("cmpk_"));
    let operation: Option<Operation> = match compared {
        Some(comparison) => tables::compare::lookup(comparison),
        None => tables::scalar(&name.replace("_saveexec", "")),
    };
    let operation = operation.ok_or_else(|| syntax.unknown())?;
    let mut target = match operation.result {
        Some(_) => syntax.operand()?.scalar_target()?,
        None => DISCARD,
    };
    let saved = name
        .contains("_saveexec")
        .then(|| std::mem::replace(&mut target, EXEC));
    // These end in `k`, and hold a 16-bit constant that LLVM prints without its sign.
    let short_constant = ["movk", "cmovk", "addk", "mulk", "cmpk"]
        .iter()
        .any(|k| name.starts_with(k));

    let mut sources = [Uniform::default(); 3];
    for (source, &kind) in sources.iter_mut().zip(operation.sources) {
        let operand = match (kind, syntax.operands_left()) {
            (Type::Bit, _) => Operand::at(Place::Scalar(SCC)),
            (_, 0) => Operand::at(Place::Scalar(target)),
            (_, 1) if short_constant => {
                syntax.skip_operand();
                let value = if name.ends_with("u32") {
                    (word as u16).into()
                } else {
                    (word as i16).into()
                };
                Operand::at(Place::Inline(value))
            }
            _ => syntax.operand()?,
        };
        *source = Uniform::new(&operand, kind)?.with_sign_of(&operand, kind);
    }
    if operation.seeded {
        sources[operation.sources.len()] = Uniform::register(SEED, true);
    }
    Ok(Scalar {
        compute: operation.one_lane,
        sources,
        target,
        wide: operation.result.is_some_and(|kind| kind.bits() == 64),
        flag: if operation.flag { SCC } else { DISCARD },
        saved,
        float: operation
            .sources
            .iter()
            .chain(&operation.result)
            .any(|kind| kind.is_float()),
    })
}

impl Scalar {
    #[inline(always)]
    pub fn execute(&self, wave: &mut Wave) -> Result<(), Stop> {
        if self.float && !wave.has_default_float_mode() {
            return Err(not_emulated(
                "scalar arithmetic in this floating-point mode",
            ));
        }
        let [a, b, c] = &self.sources;
        let (value, flag) = (self.compute)(a.read(wave), b.read(wave), c.read(wave), 0);
        if let Some(saved) = self.saved {
            wave.set_scalar(saved, wave.pair(self.target), self.wide);
        }
        wave.set_scalar(self.target, value, self.wide);
        wave.set_scalar(self.flag, flag.into(), false);
        Ok(())
    }
}
