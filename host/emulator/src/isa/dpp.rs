//! Data-parallel primitives: a vector instruction takes its first source from another lane.

use super::syntax::{Refusal, Syntax};
use crate::tables::{Column, lanes_of};

const NO_LANE: u8 = 0xff;

#[derive(Clone)]
pub(super) struct Dpp {
    /// For each lane, the lane that it reads.
    from: [u8; 64],
    /// The lanes that the row and bank masks let write.
    enabled: u64,
    /// A lane with nothing to read takes zero. Otherwise it does not write.
    zero_fill: bool,
    read_inactive: bool,
}

/// A control's name, and which lane a lane reads given the control's numbers.
type Pattern = (&'static str, fn(i64, &[i64]) -> Option<i64>);

fn in_row(lane: i64, column: i64) -> Option<i64> {
    (0..16).contains(&column).then_some(lane & !15 | column)
}

const PATTERNS: &[Pattern] = &[
    ("quad_perm", |lane, picks| {
        Some(lane & !3 | picks.get(lane as usize % 4)?)
    }),
    ("dpp8", |lane, picks| {
        Some(lane & !7 | picks.get(lane as usize % 8)?)
    }),
    ("row_shl", |lane, n| in_row(lane, lane % 16 + n[0])),
    ("row_shr", |lane, n| in_row(lane, lane % 16 - n[0])),
    ("row_ror", |lane, n| in_row(lane, (lane - n[0]) & 15)),
    ("row_share", |lane, n| in_row(lane, n[0])),
    ("row_newbcast", |lane, n| in_row(lane, n[0])),
    ("row_xmask", |lane, n| Some(lane ^ n[0])),
    ("wave_shl", |lane, _| Some(lane + 1)),
    ("wave_shr", |lane, _| Some(lane - 1)),
    ("wave_rol", |lane, _| Some((lane + 1) & 63)),
    ("wave_ror", |lane, _| Some((lane - 1) & 63)),
    ("row_bcast", |lane, n| Some((lane & !n[0]) - 1)),
];

impl Dpp {
    pub fn take(syntax: &mut Syntax) -> Result<Option<Box<Self>>, Refusal> {
        let table = |from: &dyn Fn(i64) -> Option<i64>| {
            let valid = |lane| from(lane).filter(|from| (0..64).contains(from));
            std::array::from_fn(|lane| valid(lane as i64).map_or(NO_LANE, |from| from as u8))
        };
        let mut found = None;
        for (name, mirror) in [("row_mirror", 15), ("row_half_mirror", 7)] {
            if syntax.flag(name) {
                found = Some((name, table(&|lane| Some(lane ^ mirror))));
            }
        }
        for &(name, pattern) in PATTERNS {
            if let Some(numbers) = syntax.list(name)? {
                found = Some((name, table(&|lane| pattern(lane, &numbers))));
            }
        }
        let Some((name, from)) = found else {
            return Ok(None);
        };
        let rows = syntax.number("row_mask")?.unwrap_or(15);
        let banks = syntax.number("bank_mask")?.unwrap_or(15);
        let enabled = |lane: &u32| rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1 != 0;
        Ok(Some(Box::new(Self {
            from,
            enabled: (0..64)
                .filter(enabled)
                .fold(0, |mask, lane| mask | 1 << lane),
            zero_fill: syntax.flag("bound_ctrl") || name == "dpp8",
            read_inactive: syntax.flag("fi"),
        })))
    }

    /// Moves the values between lanes, and returns the lanes that go on to write.
    pub fn apply(&self, column: &mut Column, exec: u64) -> u64 {
        let before = *column;
        let mut writing = exec & self.enabled;
        for lane in lanes_of(writing) {
            let from = self.from[lane];
            if from != NO_LANE && (self.read_inactive || exec >> from & 1 != 0) {
                column[lane] = before[usize::from(from)];
            } else if self.zero_fill {
                column[lane] = 0;
            } else {
                writing &= !(1 << lane);
            }
        }
        writing
    }
}
