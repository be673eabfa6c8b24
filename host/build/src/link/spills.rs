//! Finds where LLVM 22 would lose a scalar register that it has spilled.
//!
//! It spills them to the lanes of a vector register, and declares that register undefined at the
//! last point that comes before all of those spills. If that point lies in a loop, a value that is
//! spilled on one trip and reloaded on a later one is not kept (llvm-project pull request 186348).
//! This reads the machine code just after that step, and looks for such a reload.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::Module;

/// The cure, which costs too much to give to code that does not need it.
pub const SPILL_TO_MEMORY: &str = "-amdgpu-spill-sgpr-to-vgpr=false";

/// Unlike `-print-after`, this writes a function at once, and not word by word.
pub const LIST: &str = "-print-changed=quiet";

/// The options that have LLVM list these functions, if the step changes them.
pub fn listing_options(functions: &BTreeSet<String>) -> Vec<String> {
    if functions.is_empty() {
        return Vec::new();
    }
    let mut options = vec![LIST.into(), "-filter-passes=si-lower-sgpr-spills".into()];
    // The filter would take a name with a comma for two. Without it, all are listed.
    if !functions.iter().any(|name| name.contains(',')) {
        options.extend((functions.iter()).map(|name| format!("-filter-print-funcs={name}")));
    }
    options
}

/// Whether this option of the user's would change the listing, or be changed by its filter.
pub fn is_about_listings(option: &str) -> bool {
    let name = option.trim_start_matches('-');
    name.starts_with("print") || name.starts_with("filter-")
}

/// The functions that are worth listing while the code is generated. A listing is slow, but a
/// second run is slower.
pub fn likely_at_risk(module: &Module) -> BTreeSet<String> {
    (module.functions().filter(|function| function.has_loop()))
        .map(|function| function.name())
        .collect()
}

/// The first function at risk in the listings in `log`, and the rest of the log.
pub fn examine(log: &str) -> (Option<String>, String) {
    let mut pieces = log.split("*** IR Dump After SI lower SGPR spill instructions");
    let mut rest = pieces.next().unwrap_or_default().to_owned();
    let mut at_risk = None;
    for piece in pieces {
        let (listing, end) = (piece.split_once("# End machine code")).unwrap_or((piece, ""));
        rest += end.split_once("\n\n").unwrap_or_default().1;
        at_risk = at_risk.or_else(|| {
            let (_, text) = listing.split_once("# Machine code for function ")?;
            let (name, _) = text.split_once(": ")?;
            loses_a_value(text).then(|| name.to_owned())
        });
    }
    (at_risk, rest)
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
    use super::examine;
    use crate::link::remarks::spilling_in_loops;

    const UNDEFINE: &str = "%9:vgpr_32 = IMPLICIT_DEF";
    const SPILL: &str = "%9:vgpr_32 = SI_SPILL_S32_TO_VGPR killed $sgpr4, 3, %9";
    const RELOAD: &str = "$sgpr4 = SI_RESTORE_S32_FROM_VGPR %9, 3, implicit-def $sgpr4_sgpr5";

    /// A loop whose first block may skip the second.
    fn is_faulty([before, first, second, third]: [&str; 4]) -> bool {
        let listing = format!(
            "first\n*** IR Dump After SI lower SGPR spill instructions (step) on k ***\n\
             # Machine code for function k: NoPHIs\n0B\tbb.0:\n successors: %bb.1(0x80000000)\n {before}\n\
             bb.1 (%ir-block.2):\n successors: %bb.2, %bb.3\n {first}\n\
             bb.2.spill:\n successors: %bb.3\n {second}\n\
             bb.3:\n successors: %bb.1, %bb.4\n {third}\n bb.4:\n S_ENDPGM 0\n\n\
             # End machine code for function k.\n\nlast\n"
        );
        let (at_risk, rest) = examine(&listing);
        assert_eq!(rest, "first\nlast\n");
        at_risk.as_deref() == Some("k")
    }

    #[test]
    fn only_spills_in_loops_are_picked_from_the_remarks() {
        let remarks = [
            ("SpillReloadCopies", "straight", "NumSpills"),
            ("LoopSpillReloadCopies", "copying", "NumVRCopies"),
            ("LoopSpillReloadCopies", "'spilling'", "NumSpills"),
        ]
        .map(|(kind, name, count)| {
            format!("--- !Missed\nName: {kind}\nFunction: {name}\nArgs:\n  - {count}: '2'\n...\n")
        });
        assert!(spilling_in_loops(&remarks.concat()).eq(["spilling"]));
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
