//! What each wait waits for, and which counters count each instruction.

use super::Instruction;
use crate::family::Family;
use crate::weak::{Counter, Limits, Registers, Timing};

#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub limits: Limits,
    /// Whether it waits for all stores. Compilers never count on a part of them.
    pub for_stores: bool,
}

impl Wait {
    /// Reads an instruction whose name starts with `s_wait`.
    pub fn parse(name: &str, operands: &str, immediate: u32, family: &Family) -> Self {
        let mut wait = Self {
            limits: Limits::ANY,
            for_stores: false,
        };
        let mut limit = |counter: &str, most: u32| {
            let most = most.min(u8::MAX.into()) as u8;
            let counters: &[Counter] = match counter {
                "vmcnt" | "loadcnt" => &[Counter::Vector],
                "lgkmcnt" => &[Counter::Lds, Counter::Scalar],
                "dscnt" => &[Counter::Lds],
                "kmcnt" => &[Counter::Scalar],
                _ => &[],
            };
            counters
                .iter()
                .for_each(|&each| wait.limits.set(each, most));
            let counts_stores = matches!(counter, "vscnt" | "storecnt")
                || counter == "vmcnt" && family.vmcnt_counts_stores;
            wait.for_stores |= counts_stores && most == 0;
        };
        match name.split('_').collect::<Vec<_>>()[1..] {
            ["waitcnt"] => {
                for (counter, rest) in operands.split(' ').filter_map(|each| each.split_once('(')) {
                    limit(
                        counter,
                        rest.trim_end_matches(')').parse().unwrap_or(u32::MAX),
                    );
                }
            }
            [_, "idle"] => ["loadcnt", "storecnt", "lgkmcnt"]
                .into_iter()
                .for_each(|each| limit(each, 0)),
            [_, counter] => limit(counter, immediate),
            [_, high, low] => {
                limit(high, immediate >> 8);
                limit(low, immediate & 0xff);
            }
            _ => {}
        }
        wait
    }
}

/// `named` has the registers of each operand, in the order of the text.
pub(super) fn timing(
    text: &str,
    instruction: &Instruction,
    mut named: Vec<Registers>,
    family: &Family,
) -> Timing {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|each| text.starts_with(each));
    let (counted_by, returns): (&[Counter], _) = match instruction {
        Instruction::Access(access) => {
            let in_vector = access.returns() || family.vmcnt_counts_stores;
            let counters: &[Counter] = match starts(&["flat_"]) {
                _ if starts(&["ds_"]) => &[Counter::Lds],
                true if in_vector => &[Counter::Vector, Counter::Lds],
                true => &[Counter::Lds],
                false if in_vector => &[Counter::Vector],
                false => &[],
            };
            (counters, access.returns())
        }
        _ if starts(&["ds_"]) => (&[Counter::Lds], true),
        _ if starts(&["s_load", "s_mem", "s_sendmsg_rtn"]) => (&[Counter::Scalar], true),
        _ if starts(&["global_inv", "buffer_inv", "buffer_wb"]) => (&[Counter::Vector], false),
        _ => (&[], false),
    };
    Timing {
        target: returns.then(|| named.remove(0)),
        uses: named,
        counted_by,
    }
}
