//! Loads into scalar registers.

use super::access::Width;
use super::scalar::Uniform;
use super::syntax::{Place, Refusal, Syntax};
use super::{Dialect, Stop};
use crate::bus::Bus;
use crate::tables::value::Type;
use crate::wave::Wave;
use crate::weak::{Path, Scope};

pub(crate) struct ScalarLoad {
    target: u8,
    width: Width,
    base: Uniform,
    index: Uniform,
    offset: i64,
    path: Path,
}

pub(super) fn lower(syntax: &mut Syntax, dialect: Dialect) -> Result<ScalarLoad, Refusal> {
    let width = Width::parse(&syntax.name["s_load".len()..]).ok_or_else(|| syntax.unknown())?;
    let target = syntax.operand()?.scalar_target()?;
    let base = Uniform::new(&syntax.operand()?, Type::Unsigned64)?;
    let index = syntax.operand()?;
    let (index, offset) = match index.place {
        Place::Inline(offset) | Place::Literal(offset) => (Uniform::default(), offset),
        _ => (
            Uniform::new(&index, Type::Int32)?,
            syntax.number("offset")?.unwrap_or(0),
        ),
    };
    let (policy, fresh) = (syntax.cache_policy(), dialect.family.fresh_scalar_load);
    let path = if fresh.iter().all(|each| policy.contains(each)) {
        Path::Vector(Scope::System)
    } else {
        Path::Scalar
    };
    Ok(ScalarLoad {
        target,
        width,
        base,
        index,
        offset,
        path,
    })
}

impl ScalarLoad {
    #[inline(never)]
    pub fn execute(&self, wave: &mut Wave, bus: &mut Bus) -> Result<(), Stop> {
        let len = self.width.bytes;
        let address = self.base.read(wave).wrapping_add(self.index.read(wave));
        // The scalar unit ignores the low bits of an address.
        let address = address.wrapping_add_signed(self.offset) & !(len.min(4) as u64 - 1);
        let mut bytes = [0; 64];
        wave.counts.poll(wave.pc, address);
        bus.load(address, &mut bytes[..len], self.path)?;
        wave.counts.now.host_loads += u64::from(bus.take_host_bytes() != 0);
        let words = bytes.as_chunks().0.iter().take(len.div_ceil(4));
        for (register, word) in (self.target..).zip(words) {
            wave.set_scalar(
                register,
                self.width.extend(u32::from_le_bytes(*word)).into(),
                false,
            );
        }
        Ok(())
    }
}
