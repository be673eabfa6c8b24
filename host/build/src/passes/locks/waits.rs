//! Finds the loops that wait for a word to change, and the way from each to the write that changes it.

use std::collections::{BTreeSet, HashSet};

use super::graph::{self, Access, Graph, Nodes, reach};
use crate::llvm::{Address, Instruction, Opcode, Value};

/// A first attempt at a lock lies at most this many branches before its loop.
const MOST_BRANCHES: usize = 4;
/// In nodes. The bound keeps the search of a large function quick.
const LONGEST_SPIN: usize = 150;
/// The most nodes in a region, if its wait or its release may be no lock's. Large ones are slow to compile.
const LONGEST_GUESS: usize = 80;
/// How often a thread may hold one lock at once.
const DEEPEST: usize = 3;

pub struct Wait<'m> {
    /// Of the word's address.
    pub base: Value<'m>,
    pub bytes: u64,
    pub spin: Nodes,
    /// The loop, and the attempts that lead to it.
    pub attempts: Nodes,
    /// Those, and all that a winner runs up to the release.
    pub region: Nodes,
    /// Whether the function also claims that word, or draws a ticket for it. If not, it may wait for an event.
    pub is_for_a_lock: bool,
    /// Whether each waiter has a word of its own, so that the release is to another.
    pub is_in_a_queue: bool,
    pub is_released: bool,
    /// Whether that release is known to be at the same address.
    pub is_surely_released: bool,
    /// Whether it is at least in the same array or queue.
    pub is_likely_released: bool,
}

pub fn all<'m>(graph: &Graph<'m>) -> Vec<Wait<'m>> {
    let accesses = Vec::from_iter(
        graph
            .all()
            .into_iter()
            .filter_map(|node| Some((node, graph::access(graph.first(node))?))),
    );
    let looping = Nodes::from_iter(graph.loops(&graph.all()).into_iter().flatten());
    let mut words: Vec<&Access> = Vec::new();
    for (node, access) in &accesses {
        let is_new = words.iter().all(|word| word.address != access.address);
        if looping.contains(node) && !access.releases() && !access.is_question() && is_new {
            words.push(access);
        }
    }
    let doomed = graph.doomed();
    let updates = accesses.iter().filter(|(_, each)| each.is_update());
    let updates = HashSet::from_iter(updates.map(|(_, each)| *each.instruction));
    let of_word = |word: &Access<'m>| {
        let those = |test: &dyn Fn(&Access) -> bool| {
            Nodes::from_iter(
                accesses
                    .iter()
                    .filter(|(_, each)| test(each))
                    .map(|(node, _)| *node),
            )
        };
        let exact = those(&|each| each.address == word.address && each.releases());
        let reads = &those(&|each| each.address == word.address) - &exact;
        let claims =
            &those(&|each| each.is_update() && !each.instruction.adds_atomically()) & &reads;
        let tickets = those(&|each| {
            each.instruction.adds_atomically() && each.address.base == word.address.base
        });
        let tickets = HashSet::from_iter(
            (&tickets - &reads)
                .into_iter()
                .map(|node| *graph.first(node)),
        );
        let is_in_a_queue = claims.is_empty() && is_queued(&word.address, &updates);
        // The waiter resets that word for its next use, and releases another.
        let resets = those(&|each| {
            is_in_a_queue && each.address == word.address && each.stores_a_constant()
        });
        let releases = &exact - &resets;
        // The index may have come back from memory, if no other wait is for that element.
        let alike = those(&|each| {
            each.address.may_be(&word.address)
                && each.bytes == word.bytes
                && each.surely_releases()
                && words.iter().all(|other| other.address != each.address)
        });
        // The address may have come back from memory, or be that of the next waiter.
        let possible = those(&|each| {
            let base = each.address.base.as_instruction();
            each.bytes == word.bytes
                && each.surely_releases()
                && base.map_or(is_in_a_queue, |base| base.opcode() != Opcode::Local)
        });
        // A queue's release is to the holder's own node, or to one that the node leads to.
        let own_node = HashSet::from([word.address.base]);
        let to_a_node = those(&|each| {
            let base = each.address.base;
            is_in_a_queue
                && (is_added(base, &updates) || depends_within(base, &own_node, &|_| true))
        });
        let (alike, possible) = (
            graph.last_in_line(&(&alike | &(&(&possible & &to_a_node) - &resets))),
            graph.last_in_line(&(&possible - &resets)),
        );
        let lock = Lock {
            graph,
            doomed: &doomed,
            address: &word.address,
            reads: &reads,
        };
        let among = &(&looping - &exact) - &those(&|each| each.is_lock_free());
        let near = reads
            .iter()
            .flat_map(|&read| graph.nearest(read, LONGEST_SPIN, &among));
        let spins = lock.spins(&near.collect());
        let attempts = Vec::from_iter(spins.iter().map(|spin| lock.attempts(spin, &exact)));
        let waits = spins.into_iter().zip(&attempts).map(|(spin, own)| {
            let others = Nodes::from_iter(
                attempts
                    .iter()
                    .flatten()
                    .filter(|node| !own.contains(node))
                    .copied(),
            );
            let has_ticket = |&node: &usize| depends_within(*graph.last(node), &tickets, &|_| true);
            let is_for_a_lock = is_in_a_queue
                || !claims.is_empty()
                || !tickets.is_empty() && spin.iter().any(has_ticket);
            let is_short = |region: &Nodes| region.len() <= LONGEST_GUESS;
            let sure = (lock.region(own, &others, &releases))
                .filter(|region| is_for_a_lock || is_short(region));
            let is_surely_released = sure.is_some();
            let likely = sure.or_else(|| {
                (lock.region(own, &others, &(&releases | &alike)))
                    .filter(|region| is_for_a_lock || is_short(region))
            });
            let is_likely_released = likely.is_some();
            let region = likely.or_else(|| {
                (lock.region(own, &others, &possible))
                    .filter(|region| is_in_a_queue || is_short(region))
            });
            Wait {
                base: word.address.base,
                bytes: word.bytes,
                spin,
                attempts: own.clone(),
                is_for_a_lock,
                is_in_a_queue,
                is_released: region.is_some(),
                is_surely_released,
                is_likely_released,
                region: region.unwrap_or_default(),
            }
        });
        Vec::from_iter(waits)
    };
    words.iter().copied().flat_map(of_word).collect()
}

struct Lock<'a, 'm> {
    graph: &'a Graph<'m>,
    doomed: &'a Nodes,
    address: &'a Address<'m>,
    /// The nodes that read it.
    reads: &'a Nodes,
}

impl<'m> Lock<'_, 'm> {
    /// The loops among these nodes that only the lock can end.
    fn spins(&self, among: &Nodes) -> Vec<Nodes> {
        let graph = self.graph;
        let within = |cycle: Nodes| {
            let leaves = |node: &&usize| {
                graph.after[**node]
                    .iter()
                    .any(|next| !cycle.contains(next) && !self.doomed.contains(next))
            };
            let inside = HashSet::<Value>::from_iter(
                cycle
                    .iter()
                    .flat_map(|&node| graph.instructions(node))
                    .map(|each| *each),
            );
            let is_inside = |value: Value<'m>| inside.contains(&value);
            let read = HashSet::from_iter(
                (&cycle & self.reads)
                    .into_iter()
                    .map(|node| *graph.first(node)),
            );
            let is_for_waves = cycle
                .iter()
                .flat_map(|&node| graph.instructions(node))
                .any(graph::is_for_whole_waves);
            let mut exits = cycle.iter().filter(leaves).peekable();
            // A loop that goes from word to word is a search.
            let instructions = || cycle.iter().flat_map(|&node| graph.instructions(node));
            // But one that stores nothing may read the same place from memory on each trip.
            let stores = instructions().any(|each| each.opcode() == Opcode::Store);
            let varies = |each: &Instruction| {
                each.opcode() == Opcode::Phi || stores && each.opcode() == Opcode::Load
            };
            let varying = HashSet::from_iter(instructions().filter(varies).map(|each| *each));
            let moves = self
                .address
                .parts()
                .any(|part| depends_within(part, &varying, &is_inside));
            if !is_for_waves
                && !moves
                && exits.peek().is_some()
                && exits.all(|&node| depends_within(*graph.last(node), &read, &is_inside))
            {
                return vec![cycle];
            }
            let is_inner =
                |node: &usize| graph.before[*node].iter().all(|each| cycle.contains(each));
            let inner = Nodes::from_iter(cycle.iter().copied().filter(is_inner));
            // A loop that nothing enters has no head to take away.
            if inner.len() == cycle.len() {
                Vec::new()
            } else {
                self.spins(&inner)
            }
        };
        let cycles = graph.loops(among).into_iter();
        cycles
            .filter(|cycle| !cycle.is_disjoint(self.reads))
            .flat_map(within)
            .collect()
    }

    fn attempts(&self, spin: &Nodes, releases: &Nodes) -> Nodes {
        let graph = self.graph;
        let (mut near, mut pending) = (
            BTreeSet::new(),
            Vec::from_iter(spin.iter().map(|&node| (node, 0))),
        );
        while let Some((node, branches)) = pending.pop() {
            if branches <= MOST_BRANCHES
                && !releases.contains(&node)
                && near.insert((node, branches))
            {
                let earlier = graph.before[node]
                    .iter()
                    .filter(|each| !spin.contains(each));
                pending.extend(
                    earlier
                        .map(|&each| (each, branches + usize::from(graph.after[each].len() > 1))),
                );
            }
        }
        // What follows the loop may lead round to it again.
        let later = reach(&graph.after, spin.clone(), |node| {
            !self.reads.contains(&node) || spin.contains(&node)
        });
        let near = Nodes::from_iter(near.into_iter().map(|(node, _)| node));
        let is_between = |node| near.contains(&node) && !graph.meetings.contains(&node);
        let first = (&near & self.reads)
            .into_iter()
            .filter(|node| !later.contains(node));
        spin | &reach(&graph.after, first, |node| {
            is_between(node) && !spin.contains(&node)
        })
    }

    /// `None` if no release follows. An attempt among `others` needs a release of its own first.
    fn region(&self, attempts: &Nodes, others: &Nodes, releases: &Nodes) -> Option<Nodes> {
        let graph = self.graph;
        // A state is a node, and how many times more the thread holds the lock there.
        let state = |node: usize, depth: usize| node * DEEPEST + depth;
        let count = state(graph.all().len(), 0);
        let (mut after, mut before) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (from, node, depth) in (0..count).map(|from| (from, from / DEEPEST, from % DEEPEST)) {
            let Some(depth) = depth.checked_sub(releases.contains(&node).into()) else {
                continue;
            };
            for &next in &graph.after[node] {
                let enters = |nodes: &Nodes| nodes.contains(&next) && !nodes.contains(&node);
                let depth = depth + usize::from(enters(others));
                if depth < DEEPEST && !enters(attempts) && !graph.meetings.contains(&next) {
                    after[from].push(state(next, depth));
                    before[state(next, depth)].push(from);
                }
            }
        }
        let reached = reach(&after, attempts.iter().map(|&node| state(node, 0)), |_| {
            true
        });
        let ends = releases.iter().map(|&node| state(node, 0));
        let held = reach(&before, ends, |each| reached.contains(&each));
        let held = Nodes::from_iter(held.into_iter().map(|each| each / DEEPEST));
        // A holder that panics must get to its report while the others spin.
        let unreleased = (&held | attempts)
            .into_iter()
            .filter(|node| !releases.contains(node));
        let failing = reach(
            &graph.after,
            unreleased.flat_map(|node| graph.after[node].clone()),
            |node| self.doomed.contains(&node),
        );
        (!held.is_empty()).then(|| &(&held | attempts) | &failing)
    }
}

/// Whether an update chooses the word: a slot by its ticket, the node before, or the node that it adds.
fn is_queued<'m>(word: &Address<'m>, updates: &HashSet<Value<'m>>) -> bool {
    is_added(word.base, updates)
        || (word.parts()).any(|part| depends_within(part, updates, &|_| true))
}

/// Whether an update stores a pointer into `node`.
fn is_added<'m>(node: Value<'m>, updates: &HashSet<Value<'m>>) -> bool {
    let is_computed = |value: Value<'m>| {
        let is_load = |each: Instruction| each.opcode() == Opcode::Load;
        !updates.contains(&value) && !value.as_instruction().is_some_and(is_load)
    };
    let mut stored = updates.iter().filter_map(|update| update.parts().pop());
    stored.any(|value| depends_within(value, &HashSet::from([node]), &is_computed))
}

/// Whether one of these values goes into it, other than through memory or what lies outside.
fn depends_within<'m>(
    value: Value<'m>,
    sources: &HashSet<Value<'m>>,
    is_inside: &dyn Fn(Value<'m>) -> bool,
) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![value]);
    while let Some(value) = pending.pop() {
        if sources.contains(&value) {
            return true;
        }
        if let Some(instruction) = value
            .as_instruction()
            .filter(|_| is_inside(value) && seen.insert(value))
        {
            pending.extend(instruction.operands());
        }
    }
    false
}
