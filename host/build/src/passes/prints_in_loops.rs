//! Keeps a print's preparations inside a loop, where they hold no registers between its calls.
//!
//! The device library mixes a marked zero into what it derives from constants and the thread's place.
//! In a loop that zero stays unknown and new on each trip. Elsewhere it goes, and costs nothing.

use std::collections::HashSet;
use std::convert::Infallible;

use super::locks::graph::Graph;
use crate::llvm::{Emitter, Function, Module};

/// LLVM's own way to mark a value, which the optimiser neither sees through nor moves.
const ANNOTATION: &str = "llvm.annotation.i32.p0";

pub fn apply(module: &mut Module) {
    let mut users = HashSet::new();
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let calls = module
            .function(ANNOTATION)
            .into_iter()
            .flat_map(Function::calls);
        let marks =
            Vec::from_iter(calls.filter(|call| call.operands().iter().all(|each| each.is_zero())));
        let functions = HashSet::<_>::from_iter(marks.iter().map(|mark| *mark.function()));
        users.extend(functions.iter().map(|function| function.name()));

        let mut in_loops = HashSet::new();
        for graph in functions
            .into_iter()
            .filter_map(|each| Graph::of(each.as_function()?))
        {
            let nodes = graph.loops(&graph.all()).into_iter().flatten();
            in_loops.extend(
                nodes
                    .flat_map(|node| graph.instructions(node))
                    .map(|each| *each),
            );
        }
        let zero = module.integer_type(32).constant(0);
        let replaced = marks
            .into_iter()
            .map(|mark| match in_loops.contains(&**mark) {
                true => (mark, Emitter::before(*mark).fresh_zero()),
                false => (mark, zero),
            });
        Ok(replaced.collect())
    });
    module.run_passes_on(
        |module| {
            users
                .iter()
                .filter_map(|name| module.function(name))
                .collect()
        },
        c"instcombine<no-verify-fixpoint>,early-cse",
    );
}
