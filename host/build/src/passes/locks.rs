//! Lets the lanes of a wave share a spin lock.
//!
//! A lane that leaves a loop waits at its end for the others, so one that has won a lock never gets to release
//! it. Here a lane that must try again first waits until the winner is past the release: the loop grows to
//! hold all that lies between (ElTantawy and Aamodt, MICRO 2016). For that, both must be in one function.

pub mod graph;
mod turns;
mod waits;

use std::collections::HashSet;
use std::ffi::CStr;

use self::graph::{Graph, reach};
use self::waits::Wait;
use super::program;
use crate::llvm::{Call, Function, Instruction, Module, Opcode, Value};

/// How many levels of calls may lie between a wait and its release.
const MOST_LEVELS: usize = 10;
/// How many of those are searched for a lock's name. The search branches at each.
const LEVELS_SEARCHED: usize = 3;
/// Inlining adds no more instructions than this, and a quarter of the program's.
const MOST_COPIED: usize = 20_000;
/// A function that takes or releases a lock for its caller has no more.
const LARGEST_HELPER: usize = 500;
/// These bring a lock's address out of its guard, or out of the locals of `-O0`.
const TIDYING: &CStr =
    c"sroa,early-cse<memssa>,instsimplify,simplifycfg,jump-threading,instsimplify,simplifycfg";

pub fn apply(module: &mut Module) {
    let is_untidy = |each: &Function| each.is_marked("optnone") && Graph::of(*each).is_some();
    module.run_passes_on(
        |module| module.functions().filter(is_untidy).collect(),
        TIDYING,
    );
    let mut changed: Option<HashSet<String>> = None;
    let mut budget = MOST_COPIED + module.instructions().count() / 4;
    for _ in 0..MOST_LEVELS {
        let releasers = releasers(module);
        let is_changed = |each: &Function| {
            changed
                .as_ref()
                .is_none_or(|names| names.contains(&each.name()))
        };
        let functions = module.functions().filter(is_changed);
        let mut calls =
            Vec::from_iter(functions.flat_map(|function| calls_to_inline(function, &releasers)));
        // The functions of real locks are small, so they come first.
        let size = |call: &Call| {
            call.callee()
                .map_or(0, |callee| callee.instructions().count())
        };
        calls.sort_by_cached_key(size);
        let mut seen = HashSet::new();
        calls.retain(|call| {
            seen.insert(***call)
                && budget
                    .checked_sub(size(call))
                    .map(|left| budget = left)
                    .is_some()
        });
        if calls.is_empty() {
            break;
        }
        let callers = changed.insert(calls.iter().map(|call| call.function().name()).collect());
        for call in calls {
            call.withdraw(&["noinline"], &[]);
            call.mark("alwaysinline");
        }
        module.run_passes(c"always-inline,globaldce");
        module.run_passes_on(
            |module| {
                callers
                    .iter()
                    .filter_map(|name| module.function(name))
                    .collect()
            },
            TIDYING,
        );
    }
    turns::apply(module);
}

/// For each lock with no release in this function: the calls that may release it, or else those of the function.
fn calls_to_inline<'m>(
    function: Function<'m>,
    releasers: &HashSet<(Value<'m>, u64)>,
) -> Vec<Call<'m>> {
    let Some(graph) = Graph::of(function) else {
        return Vec::new();
    };
    let for_wait = |wait: Wait<'m>| {
        let is_releaser = |call: &Call<'m>| releasers.contains(&(call.target(), wait.bytes));
        // It gets the lock, or a guard on the stack, or knows the lock by name.
        let may_find_it = |call: &Call<'m>| {
            // Only a call that is about this very array outweighs a likely release.
            if wait.is_likely_released {
                return mentions(**call, wait.base, LEVELS_SEARCHED, &is_releaser);
            }
            let is_local = |base: Value| {
                base.as_instruction()
                    .is_some_and(|each| each.opcode() == Opcode::Local)
            };
            let mut bases = call
                .operands()
                .into_iter()
                .map(|argument| argument.as_address().base);
            wait.is_in_a_queue
                || wait.base.is_variable()
                || bases.any(|base| base == wait.base || is_local(base))
        };
        let releasing = |node| {
            let mut calls = graph.instructions(node).filter_map(Instruction::as_call);
            calls.find(|call| is_releaser(call) && may_find_it(call))
        };
        let is_passed = |node| wait.attempts.contains(&node) || releasing(node).is_none();
        let before = reach(&graph.after, wait.attempts.clone(), is_passed);
        let next = before.iter().flat_map(|&node| graph.after[node].clone());
        let mut calls = Vec::from_iter(next.filter_map(releasing));
        if calls.is_empty()
            && !wait.is_released
            && is_small(function)
            && function.name() != program::MAIN_FUNCTION
        {
            calls = function.calls();
        }
        calls.retain(|call| call.callee() != Some(call.function()));
        calls
    };
    let open = waits::all(&graph)
        .into_iter()
        .filter(|wait| wait.is_for_a_lock && !wait.is_surely_released);
    open.flat_map(for_wait).collect()
}

/// Whether it has a pointer into `base`, or leads to an instruction that has through calls of releasers.
fn mentions<'m>(
    instruction: Instruction<'m>,
    base: Value<'m>,
    levels: usize,
    is_releaser: &dyn Fn(&Call<'m>) -> bool,
) -> bool {
    let call = instruction
        .as_call()
        .filter(|call| levels > 0 && is_releaser(call));
    let mut inner = call
        .and_then(|call| call.callee())
        .into_iter()
        .flat_map(|callee| callee.instructions());
    (instruction.operands().into_iter()).any(|each| each.as_address().base == base)
        || inner.any(|each| mentions(each, base, levels - 1, is_releaser))
}

/// The small functions that may release a lock which they have not taken, each with the lock's size.
fn releasers<'m>(module: &'m Module) -> HashSet<(Value<'m>, u64)> {
    let may_be_one = |function: Function| {
        let takes = |each: Instruction| {
            graph::is_for_whole_waves(each)
                || graph::access(each)
                    .is_some_and(|it| it.is_update() && !it.releases() && !it.empties())
        };
        is_small(function) && !function.instructions().any(takes)
    };
    let releases = module
        .instructions()
        .filter_map(graph::access)
        .filter(|access| access.surely_releases());
    let mut pending =
        Vec::from_iter(releases.map(|access| (access.instruction.function(), access.bytes)));
    let mut found = HashSet::new();
    while let Some((function, bytes)) = pending.pop() {
        if !found.contains(&(*function, bytes)) && may_be_one(function) {
            found.insert((*function, bytes));
            pending.extend(function.calls().iter().map(|call| (call.function(), bytes)));
        }
    }
    found
}

fn is_small(function: Function) -> bool {
    function.instructions().nth(LARGEST_HELPER).is_none()
}
