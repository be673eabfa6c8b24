//! Makes one loop of a wait and the way to its release.
//!
//! Each way into that region, each way out of it and each way round the wait notes where it was bound for. It then
//! goes through the loop's one head or one end, where the lanes meet.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::graph::{self, Graph, Nodes};
use super::waits;
use crate::llvm::{Block, Emitter, Function, Instruction, Module, Opcode, Value};

/// Starts the name of each block in a region. The region's number and [`SPIN`] may follow, each before a colon.
const REGION: &str = "wavelibc.lock:";
const SPIN: &str = "spin";

pub fn apply(module: &mut Module) {
    let mut names = Vec::new();
    module.delete(|module| {
        let mut answered = Vec::new();
        for function in module.functions() {
            if Graph::of(function).is_some_and(|graph| mark(&graph, &mut answered)) {
                names.push(function.name());
            }
        }
        answered
    });
    fn named<'m>(module: &'m Module, names: &[String]) -> Vec<Function<'m>> {
        names
            .iter()
            .filter_map(|name| module.function(name))
            .collect()
    }
    // The new jumps enter blocks from where no value was known, so all wait in memory meanwhile.
    module.run_passes_on(|module| named(module, &names), c"reg2mem");
    module.delete(|module| named(module, &names).into_iter().flat_map(rewire).collect());
    module.run_passes_on(|module| named(module, &names), c"mem2reg");
}

/// Gives each node of a region a block with its name, and says whether there is one. The libc's questions
/// there get their answer.
fn mark<'m>(graph: &Graph<'m>, answered: &mut Vec<Value<'m>>) -> bool {
    let (mut regions, mut spins, mut attempts) = (Vec::<Nodes>::new(), Nodes::new(), Nodes::new());
    for wait in waits::all(graph)
        .into_iter()
        .filter(|wait| wait.is_released)
    {
        let overlapping = regions.extract_if(.., |other| !other.is_disjoint(&wait.region));
        let joined = Nodes::from_iter(overlapping.flatten().chain(wait.region.iter().copied()));
        regions.push(joined);
        spins.extend(wait.spin);
        attempts.extend(wait.attempts);
    }
    let name = |node| {
        let number = regions.iter().position(|region| region.contains(&node))?;
        Some(format!(
            "{REGION}{number}:{}:",
            if spins.contains(&node) { SPIN } else { "" }
        ))
    };
    let is_first = |node: usize| graph.first(node).block().first() == graph.first(node);
    let starts = Vec::from_iter(
        graph
            .all()
            .into_iter()
            .filter(|&node| is_first(node) || name(node) != name(node - 1)),
    );
    for &node in &starts {
        // The function's first block can be no part of a loop.
        if !is_first(node) || node == 0 && name(0).is_some() {
            graph.first(node).start_block();
        }
    }
    for node in starts {
        name(node).inspect(|name| graph.first(node).block().rename(name));
    }
    let accesses = attempts
        .into_iter()
        .filter_map(|node| graph::access(graph.first(node)));
    for question in accesses
        .filter(|access| access.is_question())
        .map(|access| access.instruction)
    {
        question.replace_with(question.ty().constant(1));
        answered.push(*question);
    }
    !regions.is_empty()
}

/// The number of its block's region, and whether the block is part of a wait.
fn place(instruction: Instruction) -> Option<(String, bool)> {
    let name = instruction.block().name();
    let mut words = name.strip_prefix(REGION)?.split(':');
    Some((words.next()?.to_owned(), words.next()? == SPIN))
}

/// Gives the instructions that have been replaced.
fn rewire(function: Function<'_>) -> Vec<Value<'_>> {
    let numbers = BTreeSet::from_iter(
        function
            .block_starts()
            .into_iter()
            .filter_map(|start| Some(place(start)?.0)),
    );
    numbers
        .iter()
        .flat_map(|number| make_loop(function, number))
        .collect()
}

fn make_loop<'m>(function: Function<'m>, number: &str) -> Vec<Value<'m>> {
    let is_inside = |each: Instruction| place(each).is_some_and(|(own, _)| own == number);
    let ends = Vec::from_iter(
        function
            .block_starts()
            .into_iter()
            .map(Instruction::terminator),
    );
    let retries = ways_round(ends.iter().copied().filter(|&end| is_inside(end)));
    let word = function.module().integer_type(32);
    let bound_for = Emitter::before(function.first()).local_of(word);

    let nowhere = function.add_unreachable();
    let head = function.add_jump_to(nowhere);
    let end = function.add_jump_to(head);
    let (head_jump, end_jump) = (head.first(), end.first());
    let mut targets: Vec<(Block, bool)> = Vec::new();
    let mut numbers: HashMap<Value, u64> = HashMap::new();
    let mut way = |to: Instruction<'m>, through: Block<'m>| {
        let number = *numbers.entry(*to).or_insert_with(|| {
            targets.push((to.block(), is_inside(to)));
            targets.len() as u64 - 1
        });
        let block = function.add_jump_to(through);
        Emitter::before(block.first()).store(word.constant(number), bound_for);
        block
    };
    let mut replaced = Vec::new();
    for from in ends {
        for (index, to) in from.successors().into_iter().enumerate() {
            match (is_inside(from), is_inside(to)) {
                (false, true) => from.set_successor(index, way(to, head)),
                (true, false) => from.set_successor(index, way(to, end)),
                (true, true) if retries.contains(&(*from, index)) => {
                    from.set_successor(index, way(to, end))
                }
                _ => {}
            }
        }
        if from.opcode() == Opcode::Unreachable && is_inside(from) {
            Emitter::before(from)
                .end_with_switch(word.constant(0), &[(0, way(nowhere.first(), end).first())]);
            replaced.push(*from);
        }
    }
    let cases = |inside| {
        (0..)
            .zip(&targets)
            .filter(move |(_, each)| each.1 == inside)
            .map(|(number, each)| (number, each.0))
    };
    // The head has no way to nowhere: its first case is its default.
    head_jump.set_successor(0, cases(true).next().expect("the wait goes round").1);
    head_jump.add_cases(
        Emitter::before(head_jump).load(word, bound_for, 4),
        cases(true).skip(1),
    );
    // LLVM must not see through it, and lead each way straight to its target again.
    let emitter = Emitter::before(end_jump);
    end_jump.add_cases(emitter.hide(emitter.load(word, bound_for, 4)), cases(false));
    replaced
}

/// The jumps that close the cycles of the waits among these blocks, each with the number of its way.
fn ways_round<'m>(ends: impl Iterator<Item = Instruction<'m>>) -> HashSet<(Value<'m>, usize)> {
    fn visit<'m>(
        end: Instruction<'m>,
        is_open: &mut HashMap<Value<'m>, bool>,
        found: &mut HashSet<(Value<'m>, usize)>,
    ) {
        if is_open.contains_key(&end) || place(end).is_none_or(|(_, spins)| !spins) {
            return;
        }
        is_open.insert(*end, true);
        for (index, next) in end
            .successors()
            .into_iter()
            .map(Instruction::terminator)
            .enumerate()
        {
            match is_open.get(&next) {
                Some(true) => _ = found.insert((*end, index)),
                _ => visit(next, is_open, found),
            }
        }
        is_open.insert(*end, false);
    }
    let (mut is_open, mut found) = (HashMap::new(), HashSet::new());
    ends.for_each(|end| visit(end, &mut is_open, &mut found));
    found
}
