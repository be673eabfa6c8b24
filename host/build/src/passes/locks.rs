//! Lets the lanes of a wave share a spin lock.
//!
//! A lane that leaves a loop waits at its end for the others, so one that has won a lock never gets to release
//! it. Here a lane that must try again first waits until the winner is past the release: the loop grows to
//! hold all that lies between (ElTantawy and Aamodt, MICRO 2016). For that, both must be in one function.

mod graph;
mod turns;
mod waits;

use std::collections::HashSet;

use self::graph::Graph;
use self::waits::Wait;
use crate::llvm::{Call, Function, Instruction, Module, Opcode, Value};

/// How many levels of calls may lie between a wait and its release.
const MOST_LEVELS: usize = 10;
/// Inlining adds no more instructions than this for one wait.
const MOST_COPIED: usize = 20_000;
/// A function that releases a lock for its caller has no more.
const LARGEST_RELEASER: usize = 400;

pub fn apply(module: &mut Module) {
    let mut changed: Option<HashSet<String>> = None;
    for _ in 0..MOST_LEVELS {
        let releasers = releasers(module);
        let is_changed = |each: &Function| {
            changed
                .as_ref()
                .is_none_or(|names| names.contains(&each.name()))
        };
        let functions = module.functions().filter(is_changed);
        let calls =
            Vec::from_iter(functions.flat_map(|function| calls_to_inline(function, &releasers)));
        if calls.is_empty() {
            break;
        }
        let callers = changed.insert(calls.iter().map(|call| call.function().name()).collect());
        for call in calls {
            call.withdraw(&["noinline"], &[]);
            call.mark("alwaysinline");
        }
        module.run_passes(c"always-inline,globaldce");
        // This brings the lock's address out of its guard.
        module.run_passes_on(
            |module| callers.iter().filter_map(|name| module.function(name)).collect(),
            c"sroa,early-cse<memssa>,instsimplify,simplifycfg,jump-threading,instsimplify,simplifycfg",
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
    let for_wait = |wait: Wait| {
        let after = wait
            .after(&graph)
            .into_iter()
            .flat_map(|node| graph.instructions(node));
        let releases = |call: &Call<'m>| releasers.contains(&(call.target(), wait.bytes));
        let mut calls = Vec::from_iter(after.filter_map(Instruction::as_call).filter(releases));
        if calls.is_empty() && !wait.is_released {
            calls = function.calls();
        }
        calls.retain(|call| call.callee() != Some(call.function()));
        let size = |call: &Call| {
            call.callee()
                .map_or(0, |callee| callee.instructions().count())
        };
        (calls.iter().map(size).sum::<usize>() <= MOST_COPIED).then_some(calls)
    };
    let open = waits::all(&graph)
        .into_iter()
        .filter(|wait| wait.is_for_a_lock && !wait.is_surely_released);
    open.filter_map(for_wait).flatten().collect()
}

/// The small functions that may release a lock which they have not taken, each with the lock's size.
fn releasers<'m>(module: &'m Module) -> HashSet<(Value<'m>, u64)> {
    let may_be_one = |function: Function| {
        let takes = |each: Instruction| {
            graph::is_for_whole_waves(each)
                || matches!(each.opcode(), Opcode::CompareAndSwap | Opcode::Update)
                    && graph::access(each).is_some_and(|it| !it.releases())
        };
        function.instructions().nth(LARGEST_RELEASER).is_none()
            && !function.instructions().any(takes)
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
