//! A function's flow, cut so finely that each access to a lock has a node of its own.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use wavelibc_wire::process::OWN_WAIT;

use crate::llvm::{Address, Function, Instruction, Opcode, Value};

/// Ends the name of the variable through which the libc asks whether a loop has been mended.
const QUESTION: &str = "LANES_TAKE_TURNS";

/// Operations for which the lanes must be together.
const MEETINGS: [&str; 5] = [
    "llvm.amdgcn.s.barrier",
    "llvm.amdgcn.ds.bpermute",
    "llvm.amdgcn.ds.swizzle",
    "llvm.amdgcn.permlane",
    "llvm.amdgcn.update.dpp",
];

pub type Nodes = BTreeSet<usize>;

pub struct Graph<'m> {
    nodes: Vec<Vec<Instruction<'m>>>,
    pub after: Vec<Vec<usize>>,
    pub before: Vec<Vec<usize>>,
    /// The nodes for which the lanes must be together.
    pub meetings: Nodes,
}

/// An instruction that may read or write a lock.
pub struct Access<'m> {
    pub instruction: Instruction<'m>,
    pub address: Address<'m>,
    pub bytes: u64,
}

/// For any store, and for the loads and updates that are atomic or volatile.
pub fn access(instruction: Instruction<'_>) -> Option<Access<'_>> {
    let operands = || instruction.operands();
    let (pointer, value): (Value, Value) = match instruction.opcode() {
        Opcode::Store => (operands()[1], operands()[0]),
        Opcode::Update | Opcode::CompareAndSwap => (operands()[0], operands()[1]),
        Opcode::Load if instruction.scope().is_some() || instruction.is_volatile_load() => {
            (operands()[0], *instruction)
        }
        _ => return None,
    };
    Some(Access {
        instruction,
        address: pointer.as_address(),
        bytes: value.ty().size(),
    })
}

impl Access<'_> {
    /// If it is to a lock.
    pub fn releases(&self) -> bool {
        let (it, order) = (self.instruction, || self.instruction.order());
        it.opcode() == Opcode::Store
            || it.users().is_empty() && it.opcode() != Opcode::Load
            || order().releases() && !order().acquires()
    }

    /// Whatever it is to. An addition whose result is used is more likely a count of references.
    pub fn surely_releases(&self) -> bool {
        let it = self.instruction;
        let is_count = it.adds_atomically() && !it.users().is_empty();
        self.releases() && (it.scope().is_some() || it.is_volatile_store()) && !is_count
    }

    /// Whether it swaps in a zero, as the last in a queue does when it leaves.
    pub fn empties(&self) -> bool {
        self.instruction.opcode() == Opcode::CompareAndSwap
            && self.instruction.operands()[2].is_zero()
    }

    pub fn is_update(&self) -> bool {
        matches!(
            self.instruction.opcode(),
            Opcode::CompareAndSwap | Opcode::Update
        )
    }

    pub fn stores_a_constant(&self) -> bool {
        self.instruction.opcode() == Opcode::Store && self.instruction.operands()[0].is_constant()
    }

    /// A swap of whatever was just read fails only if another thread has got on, so it is no wait.
    pub fn is_lock_free(&self) -> bool {
        self.instruction.opcode() == Opcode::CompareAndSwap
            && !self.instruction.operands()[1].is_constant()
    }

    pub fn is_question(&self) -> bool {
        self.address.base.is_variable() && self.address.base.name().contains(QUESTION)
    }
}

fn is_meeting(instruction: Instruction) -> bool {
    instruction.calls_intrinsic(&MEETINGS)
}

/// A loop with one of these was written for waves, as the library's own are.
pub fn is_for_whole_waves(instruction: Instruction) -> bool {
    let sleeps = instruction.calls_intrinsic(&["llvm.amdgcn.s.sleep"]);
    sleeps && instruction.operands()[0].as_integer() == Some(OWN_WAIT.into())
        || instruction.calls_intrinsic(&["llvm.amdgcn.ballot"])
}

impl<'m> Graph<'m> {
    /// `None` for a function that reads no lock.
    pub fn of(function: Function<'m>) -> Option<Graph<'m>> {
        let reads = function
            .instructions()
            .filter(|each| each.opcode() != Opcode::Store);
        let bases = HashSet::from_iter(reads.filter_map(access).map(|read| read.address.base));
        (!bases.is_empty()).then(|| Graph::cut(function, &bases))
    }

    /// A plain store matters only at one of these bases.
    fn cut(function: Function<'m>, bases: &HashSet<Value<'m>>) -> Graph<'m> {
        let mut nodes: Vec<Vec<Instruction>> = Vec::new();
        let mut follows_cut = true;
        for each in function.instructions() {
            let matters = |it: Access<'m>| it.surely_releases() || bases.contains(&it.address.base);
            let stands_alone = access(each).is_some_and(matters) || is_meeting(each);
            if follows_cut || stands_alone {
                nodes.push(Vec::new());
            }
            nodes
                .last_mut()
                .expect("the first has started one")
                .push(each);
            follows_cut = stands_alone || each.next().is_none();
        }
        let numbers = HashMap::<Value, usize>::from_iter(
            nodes.iter().zip(0..).map(|(node, at)| (*node[0], at)),
        );
        let after = Vec::from_iter(nodes.iter().zip(1..).map(|(node, next)| {
            let last = node[node.len() - 1];
            match last.next() {
                Some(_) => vec![next],
                None => last
                    .successors()
                    .iter()
                    .map(|first| numbers[first])
                    .collect(),
            }
        }));
        let mut before = vec![Vec::new(); nodes.len()];
        for (from, all) in after.iter().enumerate() {
            all.iter().for_each(|&to| before[to].push(from));
        }
        let meetings = (0..nodes.len())
            .filter(|&at| is_meeting(nodes[at][0]))
            .collect();
        Graph {
            nodes,
            after,
            before,
            meetings,
        }
    }

    pub fn all(&self) -> Nodes {
        (0..self.nodes.len()).collect()
    }

    pub fn instructions(&self, node: usize) -> impl Iterator<Item = Instruction<'m>> + use<'m, '_> {
        self.nodes[node].iter().copied()
    }

    pub fn first(&self, node: usize) -> Instruction<'m> {
        self.nodes[node][0]
    }

    pub fn last(&self, node: usize) -> Instruction<'m> {
        self.nodes[node][self.nodes[node].len() - 1]
    }

    /// The nodes from which a thread can only end the kernel, as a panic does.
    pub fn doomed(&self) -> Nodes {
        let ends = |opcode| {
            self.all()
                .into_iter()
                .filter(move |&node| self.last(node).opcode() == opcode)
        };
        let mut doomed = Nodes::new();
        let mut pending = Vec::from_iter(ends(Opcode::Unreachable));
        while let Some(node) = pending.pop() {
            if self.after[node].iter().all(|next| doomed.contains(next)) && doomed.insert(node) {
                pending.extend(&self.before[node]);
            }
        }
        doomed
    }

    /// Those of these nodes that no other follows without a branch or a call between.
    pub fn last_in_line(&self, nodes: &Nodes) -> Nodes {
        let is_last = |&&node: &&usize| {
            let mut line = (node + 1..self.nodes.len()).take_while(|&next| {
                self.last(next - 1).next().is_some()
                    && self.instructions(next).all(|each| each.as_call().is_none())
            });
            !line.any(|next| nodes.contains(&next))
        };
        nodes.iter().filter(is_last).copied().collect()
    }

    /// This many of the nodes that follow `start` most closely, through those that are allowed.
    pub fn nearest(&self, start: usize, count: usize, allowed: &Nodes) -> Nodes {
        let (mut found, mut pending) = (Nodes::new(), VecDeque::from([start]));
        while let Some(node) = pending.pop_front().filter(|_| found.len() < count) {
            if allowed.contains(&node) && found.insert(node) {
                pending.extend(&self.after[node]);
            }
        }
        found
    }

    /// The outermost loops that lie among these nodes.
    pub fn loops(&self, among: &Nodes) -> Vec<Nodes> {
        let (mut order, mut seen) = (Vec::new(), Nodes::new());
        let mut pending = Vec::from_iter(among.iter().map(|&node| (node, false)));
        while let Some((node, is_finished)) = pending.pop() {
            if is_finished {
                order.push(node);
            } else if among.contains(&node) && seen.insert(node) {
                pending.push((node, true));
                pending.extend(self.after[node].iter().map(|&next| (next, false)));
            }
        }
        // In this order, what reaches a node and is still left is also reached by it.
        let (mut left, mut loops) = (among.clone(), Vec::new());
        for node in order.into_iter().rev() {
            let component = reach(&self.before, [node], |each| left.contains(&each));
            component.iter().for_each(|each| _ = left.remove(each));
            if component.len() > 1 || !component.is_empty() && self.after[node].contains(&node) {
                loops.push(component);
            }
        }
        loops
    }
}

/// All that these edges lead to from `starts`, and those too, through nodes that are allowed.
pub fn reach(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    is_allowed: impl Fn(usize) -> bool,
) -> Nodes {
    let (mut found, mut pending) = (Nodes::new(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if is_allowed(node) && found.insert(node) {
            pending.extend(&edges[node]);
        }
    }
    found
}
