//! Finds where LLVM 22 would lose a scalar register that it has spilled.
//!
//! It spills them to the lanes of a vector register, and declares that register undefined at the
//! last point that comes before all of those spills. If that point lies in a loop, a value that is
//! spilled on one trip and reloaded on a later one is not kept (llvm-project pull request 186348).
//!
//! The cure `spill-registers` sets a real register aside for the whole function, so the declaration alone
//! does no harm. But LLVM may give it to other spills as well, or choose one that calls do not keep. This
//! reads the machine code just after that choice, and looks for such a reload from such a register.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::Module;

/// The cure, which costs too much to give to code that does not need it.
pub const SPILL_TO_MEMORY: &str = "-amdgpu-spill-sgpr-to-vgpr=false";

/// What LLVM says when such a spill finds no scalar register free.
pub const NONE_FREE: &str = "unhandled SGPR spill to memory";
/// Each of these changes which are in use there.
pub const OTHER_PRESSURES: [&[&str]; 3] =
    [&[PLAIN_CALLS], &[NO_HOISTING], &[PLAIN_CALLS, NO_HOISTING]];
const NO_HOISTING: &str = "-disable-machine-licm";

/// The step of the code generator that chooses the registers.
pub const CHOICE: &str = "si-pre-allocate-wwm-regs";

/// Otherwise a function may change any register, and its callers' code depends on which.
pub const PLAIN_CALLS: &str = "-enable-ipra=false";
/// A module with more instructions starts with [`PLAIN_CALLS`], so that a part of it can be searched by itself.
pub const LARGE_MODULE: usize = 20_000;

/// A copy of the module in which only these functions have bodies.
pub fn with_only<'c>(module: &Module<'c>, names: &BTreeSet<&str>) -> Module<'c> {
    let mut copy = module.clone();
    copy.aliases().for_each(|alias| alias.make_internal());
    for function in copy.functions().filter(|each| each.has_body()) {
        match names.contains(function.name().as_str()) {
            true => function.make_exported(),
            false => function.make_available_elsewhere(),
        }
    }
    copy.run_passes(c"elim-avail-extern,globaldce");
    copy
}

/// The first function at risk in this machine code, which is a series of YAML documents.
pub fn at_risk(documents: &str, plain_calls: bool) -> Option<&str> {
    documents
        .split("\n---\nname:")
        .skip(1)
        .find_map(|document| {
            let (name, _) = document.split_once('\n')?;
            let (_, body) = document.split_once("\nbody:")?;
            loses_a_value(body, plain_calls).then(|| name.trim_matches([' ', '\'', '"']))
        })
}

/// The calling convention keeps v40 to v47, and every second group of eight after them.
fn outlasts_calls(register: &str) -> bool {
    (register.parse::<u32>()).is_ok_and(|number| number >= 40 && number / 8 % 2 == 1)
}

/// A vector register's number, and one of its lanes.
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

fn loses_a_value(listing: &str, plain_calls: bool) -> bool {
    let (blocks, has_calls) = (parse(listing), listing.contains(" SI_CALL "));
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
        let declarations = (blocks.values().flat_map(|block| &block.steps))
            .filter(|step| matches!(**step, Step::Undefine(other) if other == register));
        let is_kept = !has_calls || plain_calls && outlasts_calls(register);
        let is_exposed = declarations.count() > 1 || !is_kept;
        is_exposed && in_a_loop() && lanes.into_iter().any(is_reloaded)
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
        let line = line.trim();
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
    fn register(operand: &str) -> Option<&str> {
        let (_, number) = operand.split_once("$vgpr")?;
        number.split(|c: char| !c.is_ascii_digit()).next()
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
    use super::at_risk;
    use crate::link::remarks::spilling_in_loops;

    const UNDEFINE: &str = "$vgpr9 = IMPLICIT_DEF";
    const SPILL: &str = "$vgpr9 = SI_SPILL_S32_TO_VGPR killed $sgpr4, 3, $vgpr9";
    const RELOAD: &str = "$sgpr4 = SI_RESTORE_S32_FROM_VGPR $vgpr9, 3, implicit-def $sgpr4_sgpr5";
    const CALL: &str = "dead $sgpr30_sgpr31 = SI_CALL killed $sgpr16_sgpr17, @f, csr_amdgpu";

    /// A loop whose first block may skip the second.
    fn function([before, first, second, third, after]: [&str; 5]) -> String {
        format!(
            "--- |\n...\n---\nname: k\nbody: |\n bb.0:\n successors: %bb.1(0x80000000)\n {before}\n\
             bb.1 (%ir-block.2):\n successors: %bb.2, %bb.3\n {first}\n\
             bb.2.spill:\n successors: %bb.3\n {second}\n\
             bb.3:\n successors: %bb.1, %bb.4\n {third}\n bb.4:\n {after}\n S_ENDPGM 0\n...\n"
        )
    }

    fn is_faulty(blocks: [&str; 5]) -> bool {
        at_risk(&function(blocks), true) == Some("k")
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
        assert!(is_faulty(["", UNDEFINE, SPILL, RELOAD, CALL]));
        assert!(!is_faulty([UNDEFINE, "", SPILL, RELOAD, CALL]));
        assert!(!is_faulty([
            "",
            &format!("{UNDEFINE}\n{SPILL}"),
            "",
            RELOAD,
            CALL
        ]));
    }

    #[test]
    fn only_a_register_that_something_else_may_write_is_at_risk() {
        assert!(is_faulty(["", UNDEFINE, SPILL, RELOAD, UNDEFINE]));
        assert!(!is_faulty(["", UNDEFINE, SPILL, RELOAD, ""]));
        let with_call = function(["", UNDEFINE, SPILL, RELOAD, CALL]);
        for (register, is_kept) in [(39, false), (40, true), (47, true), (48, false), (56, true)] {
            let text = with_call.replace("$vgpr9", &format!("$vgpr{register}"));
            assert_eq!(at_risk(&text, true).is_none(), is_kept, "v{register}");
            assert!(at_risk(&text, false).is_some(), "v{register}");
        }
    }
}
