//! Finds where LLVM 22 would lose a scalar register that it has spilled.
//!
//! It spills them to the lanes of a vector register, and declares that register undefined at the
//! last point that comes before all of those spills. If that point lies in a loop, a value that is
//! spilled on one trip and reloaded on a later one is not kept (llvm-project pull request 186348).
//! This reads the machine code just after that step, and looks for such a reload.

use std::collections::{BTreeMap, BTreeSet};

/// The cure, which costs too much to give to code that does not need it.
pub const SPILL_TO_MEMORY: &str = "-amdgpu-spill-sgpr-to-vgpr=false";
/// Later releases have the fix.
pub const LAST_FAULTY_LLVM: u32 = 22;

/// The functions that spill any register, from the register allocator's remarks in YAML.
pub fn spilling(remarks: &str) -> BTreeSet<&str> {
    (remarks.split("\nFunction:").skip(1))
        .filter(|remark| remark.contains("- NumSpills:"))
        .filter_map(|remark| Some(remark.lines().next()?.trim_matches([' ', '\''])))
        .collect()
}

/// The options that have LLVM list these functions just after the step. That is slow, hence the
/// filter. To stop after the step would be quicker, but callers would then be compiled differently.
pub fn listing_options(functions: &BTreeSet<&str>) -> Vec<String> {
    (functions
        .iter()
        .map(|name| format!("-filter-print-funcs={name}")))
    .chain(["-print-after=si-lower-sgpr-spills".to_owned()])
    .collect()
}

/// The first function at risk in such a listing.
pub fn faulty_function(listing: &str) -> Option<&str> {
    let mut functions = listing.split("# Machine code for function ").skip(1);
    Some(
        functions
            .find(|text| loses_a_value(text))?
            .split_once(": ")?
            .0,
    )
}

/// A virtual vector register and one of its lanes.
type Lane<'a> = (&'a str, &'a str);

enum Step<'a> {
    Undefine(&'a str),
    Spill(Lane<'a>),
    Reload(Lane<'a>),
}

#[derive(Default)]
struct Block<'a> {
    steps: Vec<Step<'a>>,
    successors: Vec<u32>,
}

type Blocks<'a> = BTreeMap<u32, Block<'a>>;

fn loses_a_value(listing: &str) -> bool {
    if !listing.contains("SI_SPILL_S32_TO_VGPR") {
        return false;
    }
    let blocks = parse(listing);
    let mut steps = (blocks.iter())
        .flat_map(|(&number, block)| (1..).zip(&block.steps).map(move |each| (number, each)));
    steps.any(|(block, (next, step))| {
        let Step::Undefine(register) = *step else {
            return false;
        };
        let lanes: BTreeSet<Lane> = (blocks.values().flat_map(|block| &block.steps))
            .filter_map(|step| match *step {
                Step::Spill(lane) if lane.0 == register => Some(lane),
                _ => None,
            })
            .collect();
        let is_reloaded = |lane| {
            reaches(&blocks, (block, next), |step| match *step {
                Step::Reload(other) if other == lane => Some(true),
                Step::Spill(other) if other == lane => Some(false),
                _ => None,
            })
        };
        let in_a_loop = || {
            reaches(&blocks, (block, next), |step| {
                matches!(*step, Step::Undefine(other) if other == register).then_some(true)
            })
        };
        !lanes.is_empty() && in_a_loop() && lanes.into_iter().any(is_reloaded)
    })
}

/// Whether `verdict` first says true on some path from this step of this block.
fn reaches(blocks: &Blocks, start: (u32, usize), verdict: impl Fn(&Step) -> Option<bool>) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some((number, first)) = pending.pop() {
        let block = &blocks[&number];
        match block.steps[first..].iter().find_map(&verdict) {
            Some(true) => return true,
            Some(false) => {}
            None => {
                let new = block.successors.iter().filter(|&&next| seen.insert(next));
                pending.extend(new.map(|&next| (next, 0)));
            }
        }
    }
    false
}

fn parse(listing: &str) -> Blocks<'_> {
    let number = |text: &str| {
        let digits = text.strip_prefix("bb.")?;
        digits
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    let (mut blocks, mut current) = (Blocks::new(), 0);
    for line in listing.lines() {
        // A line may start with its position and a tab.
        let line = line.split_once('\t').map_or(line, |(_, rest)| rest).trim();
        current = number(line).unwrap_or(current);
        let block = blocks.entry(current).or_default();
        if let Some(list) = line.strip_prefix("successors:") {
            block.successors.extend(list.split('%').filter_map(number));
        }
        block.steps.extend(step(line));
    }
    blocks
}

fn step(line: &str) -> Option<Step<'_>> {
    /// The `12` of `undef %12:vgpr_32`. A physical register is kept for the whole function.
    fn register(operand: &str) -> Option<&str> {
        let (_, name) = operand.split_once('%')?;
        name.split([':', '(']).next()
    }
    let (result, operation) = line.split_once(" = ")?;
    let (name, operands) = operation.split_once(' ').unwrap_or((operation, ""));
    let mut operands = operands.split(", ");
    match name {
        "IMPLICIT_DEF" => Some(Step::Undefine(register(result)?)),
        "SI_SPILL_S32_TO_VGPR" => Some(Step::Spill((register(result)?, operands.nth(1)?))),
        "SI_RESTORE_S32_FROM_VGPR" => Some(Step::Reload((
            register(operands.next()?)?,
            operands.next()?,
        ))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::faulty_function;

    const UNDEFINE: &str = "%9:vgpr_32 = IMPLICIT_DEF";
    const SPILL: &str = "%9:vgpr_32 = SI_SPILL_S32_TO_VGPR killed $sgpr4, 3, %9";
    const RELOAD: &str = "$sgpr4 = SI_RESTORE_S32_FROM_VGPR %9, 3, implicit-def $sgpr4_sgpr5";

    /// A loop whose first block may skip the second.
    fn is_faulty([before, first, second, third]: [&str; 4]) -> bool {
        let listing = format!(
            "# Machine code for function k: NoPHIs\n0B\tbb.0:\n successors: %bb.1(0x80000000)\n {before}\n\
             bb.1 (%ir-block.2):\n successors: %bb.2, %bb.3\n {first}\n\
             bb.2.spill:\n successors: %bb.3\n {second}\n\
             bb.3:\n successors: %bb.1, %bb.4\n {third}\n bb.4:\n S_ENDPGM 0\n"
        );
        faulty_function(&listing) == Some("k")
    }

    #[test]
    fn only_a_value_that_must_outlast_the_declaration_is_at_risk() {
        assert!(is_faulty(["", UNDEFINE, SPILL, RELOAD]));
        assert!(!is_faulty([UNDEFINE, "", SPILL, RELOAD]));
        assert!(!is_faulty([
            "",
            &format!("{UNDEFINE}\n{SPILL}"),
            "",
            RELOAD
        ]));
    }
}
