//! Who calls whom, and where that leaves the depth of the stack open.

use std::collections::{BTreeSet, HashMap};

use crate::llvm::{Call, Function, Instruction, Module, Opcode, Value};

/// LLVM adds up a function's registers along each chain of direct calls, and the chains of a large
/// program number millions. A guard ends a chain, so a function that starts more than this many gets one.
pub const MOST_CHAINS: u64 = 500;

/// A function with a body.
pub struct Node<'m> {
    pub function: Function<'m>,
    /// The calls that need no guard, each with the callee's place among the nodes.
    pub calls: Vec<(Call<'m>, usize)>,
    /// Whether it calls a pointer, closes a cycle, or would start too many chains.
    calls_a_guard: bool,
    /// How many chains of [`Self::calls`] start here.
    chains: u64,
    /// Whether it calls machine code from another file.
    pub calls_outside: bool,
    /// Locals that are made while it runs, such as variable-length arrays.
    pub late_locals: Vec<Instruction<'m>>,
    /// The bytes of the other locals. The frame is these and the spilled registers.
    pub fixed_locals: u64,
    /// The most bytes that aligning the frame can add.
    pub padding: u64,
}

impl Node<'_> {
    pub fn is_open_ended(&self) -> bool {
        self.calls_a_guard || !self.late_locals.is_empty()
    }
}

/// Every function, after all that its [`Node::calls`] lead to.
pub fn nodes<'m>(module: &'m Module, most_chains: u64) -> Vec<Node<'m>> {
    let (mut nodes, mut places) = (Vec::new(), HashMap::new());
    for function in module.functions().filter(|each| each.has_body()) {
        visit(function, most_chains, &mut nodes, &mut places);
    }
    nodes
}

/// The function's place among the nodes, or `None` while its own visit is going on.
fn visit<'m>(
    function: Function<'m>,
    most_chains: u64,
    nodes: &mut Vec<Node<'m>>,
    places: &mut HashMap<Value<'m>, Option<usize>>,
) -> Option<usize> {
    if let Some(&place) = places.get(&function) {
        return place;
    }
    places.insert(*function, None);
    let mut node = Node {
        function,
        calls: Vec::new(),
        calls_a_guard: false,
        chains: 1,
        calls_outside: false,
        late_locals: Vec::new(),
        fixed_locals: 0,
        padding: 0,
    };
    for each in function.instructions() {
        if let Some(call) = each.as_call().filter(|call| call.calls_code()) {
            match call.callee() {
                None => node.calls_a_guard = true,
                Some(callee) if !callee.has_body() => node.calls_outside = true,
                Some(callee) => match visit(callee, most_chains, nodes, places) {
                    Some(place) if nodes[place].chains <= most_chains => {
                        node.calls.push((call, place))
                    }
                    _ => node.calls_a_guard = true,
                },
            }
        } else if each.opcode() == Opcode::Local {
            node.padding = node.padding.max(each.alignment().into());
            match each.operands()[0].as_integer() {
                Some(count) if !each.is_late_local() => {
                    node.fixed_locals += count as u64 * each.element_size();
                }
                _ => node.late_locals.push(each),
            }
        }
    }
    let callees: BTreeSet<usize> = node.calls.iter().map(|&(_, callee)| callee).collect();
    node.chains += callees
        .into_iter()
        .map(|callee| nodes[callee].chains)
        .sum::<u64>();
    nodes.push(node);
    places.insert(*function, Some(nodes.len() - 1));
    Some(nodes.len() - 1)
}

/// The places of each node's [`Node::calls`].
pub fn callees(nodes: &[Node]) -> Vec<Vec<usize>> {
    let places = |node: &Node| node.calls.iter().map(|&(_, callee)| callee).collect();
    nodes.iter().map(places).collect()
}

/// For each node, the greatest sum of `weights` along a chain of calls that starts with it.
pub fn deepest(callees: &[Vec<usize>], weights: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut depths = Vec::new();
    for (callees, weight) in callees.iter().zip(weights) {
        let below = callees.iter().map(|&callee| depths[callee]).max();
        depths.push(weight + below.unwrap_or(0));
    }
    depths
}
