//! Lowers vector loads, stores and atomic operations: their operands and their cache policy.

use super::Dialect;
use super::access::{Access, Action, Atomic, Base, Space, Transfer, Width};
use super::scalar::Uniform;
use super::syntax::{Operand, Place, Refusal, Syntax};
use crate::bus::StorePolicy;
use crate::family::ScratchSetup;
use crate::tables;
use crate::tables::value::Type;
use crate::weak::{Path, Route, Scope};

/// How a mnemonic starts, which decides the operands that make up the address.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Global,
    Flat,
    Scratch,
    /// Compilers use it only for scratch, and only where the kernel sets that up.
    Buffer,
    Lds,
}

pub(super) fn lower(syntax: &mut Syntax, dialect: Dialect) -> Result<Access, Refusal> {
    let name = syntax
        .name
        .replace("_2addr_stride64", "2st64")
        .replace("_2addr", "2");
    let has_scratch_buffer = dialect.family.scratch_setup == ScratchSetup::Kernel;
    let (form, space, rest) = match name.split_once('_') {
        Some(("global", rest)) => (Form::Global, Space::Global, rest),
        Some(("flat", rest)) => (Form::Flat, Space::Flat, rest),
        Some(("scratch", rest)) => (Form::Scratch, Space::Scratch, rest),
        Some(("buffer", rest)) if has_scratch_buffer => (Form::Buffer, Space::Scratch, rest),
        Some(("ds", rest)) => (Form::Lds, Space::Lds, rest),
        _ => return Err(syntax.unknown()),
    };
    let offset = syntax.number("offset")?.unwrap_or(0);
    let (verb, suffix) = rest.split_at(rest.find('_').unwrap_or(0));
    let (verb, stride) = match verb.split_once('2') {
        Some((verb, "st64")) => (verb, Some(64)),
        Some((verb, _)) => (verb, Some(1)),
        None => (verb, None),
    };
    let shape = |syntax: &Syntax| {
        let width = Width::parse(suffix).filter(|width| width.bytes <= 16);
        let width = width.ok_or_else(|| syntax.unknown())?;
        Ok::<_, Refusal>(Shape {
            width,
            offset,
            stride,
        })
    };
    let (action, index) = match verb {
        "load" | "read" => shape(syntax)?.load(syntax, dialect)?,
        "store" | "write" => shape(syntax)?.store(syntax, form, dialect)?,
        _ if form == Form::Buffer => return Err(syntax.unknown()),
        _ => atomic(syntax, form, rest, offset)?,
    };
    let index = match index.place {
        Place::Nothing => None,
        _ => Some((index.vector()?, index.count == 2)),
    };
    Ok(Access {
        space,
        action,
        base: base(syntax, form)?,
        index,
    })
}

fn row(syntax: &mut Syntax) -> Result<u16, Refusal> {
    syntax.operand()?.vector()
}

fn base(syntax: &mut Syntax, form: Form) -> Result<Base, Refusal> {
    let uniform = |syntax: &mut Syntax, kind| Uniform::new(&syntax.operand()?, kind);
    Ok(match form {
        Form::Global => Base::Plain(uniform(syntax, Type::Unsigned64)?),
        Form::Scratch => Base::FlatScratch(uniform(syntax, Type::Int32)?),
        Form::Flat | Form::Lds => Base::Plain(Uniform::default()),
        Form::Buffer => {
            // It says that the vector register holds an offset. `idxen` is left to be refused.
            syntax.flag("offen");
            Base::Buffer {
                resource: syntax.operand()?.scalar_target()?,
                offset: uniform(syntax, Type::Int32)?,
            }
        }
    })
}

/// What the mnemonic and the offset say about a load or a store.
struct Shape {
    width: Width,
    offset: i64,
    /// If each lane makes two transfers: the unit of their offsets, in widths.
    stride: Option<i64>,
}

impl Shape {
    fn transfer(
        &self,
        syntax: &mut Syntax,
        offset_name: &str,
        row: u16,
    ) -> Result<Transfer, Refusal> {
        let steps = syntax.number(offset_name)?.unwrap_or(0) * self.stride.unwrap_or(0);
        let offset = self.offset + steps * self.width.bytes as i64;
        Ok(Transfer { row, offset })
    }

    /// Also returns the operand with each lane's part of the address.
    fn load(&self, syntax: &mut Syntax, dialect: Dialect) -> Result<(Action, Operand), Refusal> {
        let (target, index) = (row(syntax)?, syntax.operand()?);
        let first = self.transfer(syntax, "offset0", target)?;
        let next_row = target + self.width.bytes as u16 / 4;
        let second = self
            .stride
            .map(|_| self.transfer(syntax, "offset1", next_row));
        let path = Path::Vector(dialect.family.scope_of(&syntax.cache_policy()));
        Ok((
            Action::Load(self.width, path, first, second.transpose()?),
            index,
        ))
    }

    fn store(
        &self,
        syntax: &mut Syntax,
        form: Form,
        dialect: Dialect,
    ) -> Result<(Action, Operand), Refusal> {
        let (index, data) = match (form, syntax.operand()?, syntax.operand()?) {
            (Form::Buffer, data, index) | (_, index, data) => (index, data),
        };
        let first = self.transfer(syntax, "offset0", data.vector()?)?;
        let second = self
            .stride
            .map(|_| row(syntax).and_then(|row| self.transfer(syntax, "offset1", row)));
        let scope = dialect.family.scope_of(&syntax.cache_policy());
        let policy = StorePolicy {
            to_host: match dialect.family.through_store {
                None => Route::Either,
                Some(least) if scope >= least => Route::Through,
                Some(_) => Route::Dirty,
            },
            stays_in_l2: dialect.family.has_split_l2 && scope < Scope::Device,
        };
        Ok((
            Action::Store(self.width, policy, first, second.transpose()?),
            index,
        ))
    }
}

/// `name` is the mnemonic without its first word.
fn atomic(
    syntax: &mut Syntax,
    form: Form,
    name: &str,
    offset: i64,
) -> Result<(Action, Operand), Refusal> {
    let name = name.trim_start_matches("atomic_").replace("_rtn", "");
    let operation = tables::atomic::lookup(&name).ok_or_else(|| syntax.unknown())?;
    // An atomic operation always happens in memory itself.
    syntax.cache_policy();
    let words = operation.sources[0].bits() as u16 / 32;
    let has_base = matches!(form, Form::Global | Form::Scratch);
    let two_data_operands = form == Form::Lds && operation.sources.len() == 3;
    let returns =
        syntax.operands_left() > 2 + usize::from(has_base) + usize::from(two_data_operands);
    let result = returns.then(|| row(syntax)).transpose()?;
    let (index, first) = (syntax.operand()?, row(syntax)?);
    let second = match operation.sources.len() {
        _ if two_data_operands => row(syntax)?,
        3 => first + words,
        _ => first,
    };
    let is_add = form != Form::Lds && name.starts_with("add") && !operation.sources[0].is_float();
    let atomic = Atomic {
        update: operation.one_lane,
        bytes: 4 * usize::from(words),
        data: [first, second],
        result,
        offset,
        is_add,
        is_swap: ["swap", "xchg", "cmpst"]
            .iter()
            .any(|part| name.contains(part)),
        crosses_link: is_add || name.contains("swap"),
    };
    Ok((Action::Atomic(atomic), index))
}
