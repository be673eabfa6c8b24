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
use crate::llvm::{Call, Function, Instruction, Module, Opcode};

/// How many levels of calls may lie between a wait and its release.
const MOST_LEVELS: usize = 10;
/// Inlining adds no more instructions than this for one wait.
const MOST_COPIED: usize = 100_000;

pub fn apply(module: &mut Module) {
    for _ in 0..MOST_LEVELS {
        let calls = Vec::from_iter(module.functions().flat_map(calls_to_inline));
        if calls.is_empty() {
            break;
        }
        let callers = HashSet::<String>::from_iter(calls.iter().map(|call| call.function().name()));
        calls.into_iter().for_each(|call| {
            call.withdraw(&["noinline"], &[]);
            call.mark("alwaysinline");
        });
        module.run_passes(c"always-inline,globaldce");
        // This brings the lock's address out of its guard.
        module.run_passes_on(
            |module| callers.iter().filter_map(|name| module.function(name)).collect(),
            c"sroa,early-cse<memssa>,instsimplify,simplifycfg,jump-threading,instsimplify,simplifycfg",
        );
    }
    turns::apply(module);
}

/// For each wait with no release in its function: the calls that may release, or else those of the function.
fn calls_to_inline(function: Function<'_>) -> Vec<Call<'_>> {
    let Some(graph) = Graph::of(function) else {
        return Vec::new();
    };
    let for_wait = |wait: Wait| {
        let after = wait.after(&graph).into_iter().flat_map(|node| graph.instructions(node));
        let releases = |call: &Call| {
            call.callee().is_some_and(|callee| callee != function && may_release(callee, wait.bytes, MOST_LEVELS / 2))
        };
        let mut calls = Vec::from_iter(after.filter_map(|each| each.as_call()).filter(releases));
        if calls.is_empty() && !wait.is_released {
            calls.extend(function.calls().into_iter().filter(|call| call.function() != function));
        }
        let size = |call: &Call| call.callee().map_or(0, |callee| callee.instructions().count());
        (calls.iter().map(size).sum::<usize>() <= MOST_COPIED).then_some(calls)
    };
    let open = waits::all(&graph).into_iter().filter(|wait| !wait.is_surely_released);
    open.filter_map(for_wait).flatten().collect()
}

/// Whether it, or a small function that it calls, ends with an atomic write of this size that it has not waited for.
fn may_release(function: Function, bytes: u64, levels: usize) -> bool {
    const MOST_INSTRUCTIONS: usize = 400;
    let is_release = |each: Instruction| match each.as_call().and_then(Call::callee) {
        Some(callee) => levels > 0 && callee != function && may_release(callee, bytes, levels - 1),
        None => each.opcode() != Opcode::Fence && graph::access(each).is_some_and(|it| it.bytes == bytes && it.surely_releases()),
    };
    function.instructions().nth(MOST_INSTRUCTIONS).is_none()
        && !function.instructions().any(graph::is_for_whole_waves)
        && function.instructions().any(is_release)
        && Graph::of(function).is_none_or(|graph| waits::all(&graph).is_empty())
}
