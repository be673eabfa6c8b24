//! The loads of one wave that no wait has covered, and the registers that they will fill.

use std::ops::Range;

use crate::FaultKind;
use crate::error::Stop;
use crate::wave::FIRST_ACCUMULATOR;

/// No counter goes higher: the wave stalls instead.
const MOST_IN_FLIGHT: u64 = 64;

/// A kind of operation that a wait can count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Counter {
    /// These complete in order.
    Vector,
    /// These too.
    Lds,
    /// These complete in any order, so only a wait for all of them proves anything.
    Scalar,
}

/// How many operations of each [`Counter`] a wait lets stay in flight.
#[derive(Clone, Copy)]
pub(crate) struct Limits([u8; 3]);

impl Limits {
    pub const ANY: Self = Self([u8::MAX; 3]);

    pub fn set(&mut self, counter: Counter, limit: u8) {
        self.0[counter as usize] = limit;
    }

    pub fn drains(self, counter: Counter) -> bool {
        self.0[counter as usize] == 0
    }
}

/// The registers that one operand names.
#[derive(Clone, Default)]
pub(crate) struct Registers {
    pub is_vector: bool,
    pub numbers: Range<u16>,
}

impl Registers {
    fn first_shared_with(&self, other: &Self) -> Option<String> {
        let first = self.numbers.start.max(other.numbers.start);
        let overlap = first < self.numbers.end.min(other.numbers.end);
        (overlap && self.is_vector == other.is_vector).then(|| match first {
            _ if !self.is_vector => format!("s{first}"),
            FIRST_ACCUMULATOR.. => format!("a{}", first - FIRST_ACCUMULATOR),
            _ => format!("v{first}"),
        })
    }
}

/// What one instruction has to do with the counters.
pub(crate) struct Timing {
    /// Its operands, but for the target of a load.
    pub uses: Vec<Registers>,
    pub counted_by: &'static [Counter],
    pub target: Option<Registers>,
}

struct Load {
    counter: Counter,
    /// How many operations the counter had counted, with this one.
    number: u64,
    target: Registers,
}

#[derive(Default)]
pub(crate) struct Counters {
    issued: [u64; 3],
    in_flight: Vec<Load>,
}

impl Counters {
    /// Fails if the instruction names a register whose load may not have completed.
    #[inline(always)]
    pub fn check(&self, timing: &Timing) -> Result<(), Stop> {
        for load in &self.in_flight {
            let shared = |used| load.target.first_shared_with(used);
            if let Some(register) = timing.uses.iter().find_map(shared) {
                return Err(Box::new(FaultKind::NotWaitedFor(register)));
            }
        }
        Ok(())
    }

    /// A flat instruction is counted twice, but needs the wait for LDS only if it went there.
    pub fn issue(&mut self, timing: &Timing, touched_lds: bool) {
        let is_flat = timing.counted_by.len() > 1;
        for &counter in timing.counted_by {
            self.issued[counter as usize] += 1;
            let number = self.issued[counter as usize];
            (self.in_flight)
                .retain(|load| load.counter != counter || number - load.number < MOST_IN_FLIGHT);
            if let Some(target) = timing.target.clone()
                && (touched_lds || !is_flat || counter != Counter::Lds)
            {
                self.in_flight.push(Load {
                    counter,
                    number,
                    target,
                });
            }
        }
    }

    pub fn wait(&mut self, limits: Limits) {
        self.in_flight.retain(|load| {
            let later = match load.counter {
                Counter::Scalar => 0,
                in_order => self.issued[in_order as usize] - load.number,
            };
            later < limits.0[load.counter as usize].into()
        });
    }
}
