//! Finds the first difference between the CPU's results and the emulator's.

use crate::case::Formula;
use crate::kernels::THREADS;
use crate::{Problem, Spread, inputs};

/// What a case gave.
#[derive(Clone, Debug)]
pub enum Results {
    /// What each thread printed, by workgroup and then by thread.
    Text(Vec<String>),
    /// For each row, the 16 bytes that its value was stored in.
    Values(Vec<u128>),
}

impl Results {
    /// The lines or values.
    pub fn count(&self) -> usize {
        match self {
            Results::Text(threads) => threads.iter().flat_map(|text| text.lines()).count(),
            Results::Values(rows) => rows.len(),
        }
    }
}

/// One formula's values, from a kernel's output that has `slots` of them in each row.
pub fn column(output: &[u128], slot: usize, slots: usize) -> Vec<u128> {
    output[slot..].iter().step_by(slots).copied().collect()
}

/// All NaNs count as equal. `got` may have fewer rows.
pub fn values(
    formula: &Formula,
    expected: &[u128],
    got: &[(Spread, Vec<u128>)],
) -> Option<Problem> {
    let ty = formula.ty;
    let first_wrong_row = |rows: &[u128]| {
        let is_right = |(&a, &b)| a == b || ty.is_nan(a) && ty.is_nan(b);
        let differs = !expected.starts_with(rows);
        differs.then(|| expected.iter().zip(rows).position(|pair| !is_right(pair)))?
    };
    let wrong: Vec<_> = (got.iter())
        .filter_map(|(spread, rows)| first_wrong_row(rows).map(|row| (*spread, row, rows[row])))
        .collect();
    let &(_, row, got) = wrong.first()?;
    let inputs: Vec<_> = (formula.inputs.iter().enumerate())
        .map(|(index, input)| {
            let value = input.ty.show(input.value(row));
            format!("{}: {} = {value}", inputs::name(index), input.ty)
        })
        .collect();
    Some(Problem::Value {
        spreads: wrong.iter().map(|&(spread, ..)| spread).collect(),
        text: formula.text.clone(),
        inputs: format!("row {row}, {}", inputs.join(", ")),
        expected: ty.show(expected[row]),
        got: match got & !ty.mask() {
            0 => ty.show(got),
            _ => format!("{got:#x}, which is too wide"),
        },
    })
}

pub fn text(expected: &[String], got: &[String]) -> Option<Problem> {
    let mut threads = (0..).zip(expected.iter().zip(got));
    let (index, (expected, got)) = threads.find(|(_, (expected, got))| expected != got)?;
    let lines = |text: &str| text.split_inclusive('\n').map(String::from).collect();
    let (expected, got): (Vec<_>, Vec<_>) = (lines(expected), lines(got));
    let same = expected
        .iter()
        .zip(&got)
        .take_while(|(a, b)| a == b)
        .count();
    Some(Problem::Output {
        block: index / THREADS,
        thread: index % THREADS,
        line: same + 1,
        expected: expected.get(same).cloned(),
        got: got.get(same).cloned(),
    })
}
