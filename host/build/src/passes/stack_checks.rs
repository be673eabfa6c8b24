//! Gives a kernel whose stack has no known depth enough of it, and has it report an overflow.
//!
//! Nothing on AMD's GPUs notices one: it overwrites another wave's stack. So a call that closes a
//! cycle or goes through a pointer reaches its function by way of a guard, and a local of variable size
//! calls one first. What a function needs is known only from its machine code, so the guards read
//! that from a table, which [`Table::fill_in`] completes in the finished file.

mod call_graph;
mod guard;
mod table;

use wavelibc_wire::stack::{NEEDS_SYMBOL, OVERFLOW_SYMBOL, RESERVE, most_bytes};

use self::call_graph::{MOST_CHAINS, Node, deepest};
use self::guard::{ENTRY_LEN, Guards, Need};
use self::table::Table;
use crate::llvm::{Emitter, Function, Module, Opcode, Signature};

/// The reserve is for frames up to this size. Each larger one that a guard leads to adds to it.
const SMALL_FRAME: u64 = 1 << 10;
/// HIP 6.3 gives no dynamic stack more than 16 KiB, so a kernel with this many bytes of locals checks
/// its own frames too.
const LARGE_KERNEL: u64 = 4 << 10;
/// Kept free of the hardware's limit, for the spilled registers that are not known yet.
const SPILLS: u64 = 8 << 10;

/// What a caller passes on only if some callee wants it. The report may want any of these.
const INPUTS: [&str; 9] = [
    "amdgpu-no-flat-scratch-init",
    "amdgpu-no-implicitarg-ptr",
    "amdgpu-no-queue-ptr",
    "amdgpu-no-workgroup-id-x",
    "amdgpu-no-workgroup-id-y",
    "amdgpu-no-workgroup-id-z",
    "amdgpu-no-workitem-id-x",
    "amdgpu-no-workitem-id-y",
    "amdgpu-no-workitem-id-z",
];

/// What is left to do for a module that has guards.
pub struct Checks {
    /// The bytes that a kernel which reaches a guard is to declare beyond its known frames.
    pub reserve: u64,
    pub table: Table,
}

/// Whether a module that is not yet optimised should keep the device library's report.
pub fn may_be_needed(module: &Module) -> bool {
    // The back end makes kernels that call these through pointers.
    let lists = ["llvm.global_ctors", "llvm.global_dtors"];
    lists.into_iter().any(|name| module.symbol(name).is_some())
        // Inlining takes most chains away.
        || call_graph::nodes(module, 1000 * MOST_CHAINS).iter().any(Node::is_open_ended)
}

/// This comes after LLVM's last change to functions and their calls.
pub fn apply(module: &mut Module) -> Option<Checks> {
    let checks = add_guards(module);
    if let Some(overflow) = module.function(OVERFLOW_SYMBOL) {
        overflow.make_internal();
        module.run_passes(c"globaldce");
    }
    checks
}

fn add_guards(module: &Module) -> Option<Checks> {
    let has_report = module.function(OVERFLOW_SYMBOL).is_some();
    let nodes = call_graph::nodes(
        module,
        if has_report {
            MOST_CHAINS
        } else {
            1000 * MOST_CHAINS
        },
    );
    let callees = call_graph::callees(&nodes);
    let reach = |has: fn(&Node) -> bool| -> Vec<bool> {
        let counts = deepest(&callees, nodes.iter().map(|node| has(node).into()));
        counts.into_iter().map(|count| count > 0).collect()
    };
    let is_checked = reach(|node| node.is_open_ended());
    let is_unknown = reach(|node| node.is_open_ended() || node.calls_outside);
    // LLVM gives a dynamic stack to whatever calls a function without this mark.
    for (node, _) in nodes
        .iter()
        .zip(is_unknown)
        .filter(|(_, is_unknown)| !is_unknown)
    {
        node.function.mark("norecurse");
    }
    if !is_checked.contains(&true) {
        return None;
    }

    let report = (module.function(OVERFLOW_SYMBOL)).unwrap_or_else(|| add_plain_trap(module));
    let guards = Guards {
        module,
        overflow: report.add_stand_in("wavelibc_out_of_stack"),
        needs: module.add_table(NEEDS_SYMBOL, &vec![u8::MAX; ENTRY_LEN * nodes.len()]),
    };
    let stand_ins = guard_functions(&guards, &nodes);
    guards.complete_overflow(report);
    let check = guards.for_any_size();
    let locals = deepest(&callees, nodes.iter().map(|node| node.fixed_locals));
    let mut largest_kernel = 0;
    for (number, node) in nodes
        .iter()
        .enumerate()
        .filter(|&(number, _)| is_checked[number])
    {
        pass_inputs(node.function, guards.overflow);
        let is_kernel = node.function.is_kernel();
        let start = (node.function.instructions()).find(|each| each.opcode() != Opcode::Local);
        let start = start.filter(|_| is_kernel && locals[number] > LARGE_KERNEL);
        let no_more = start.map(|start| (start, module.integer_type(32).constant(0)));
        let sized = (node.late_locals.iter()).map(|&local| (local, guards.size_of(local)));
        for (place, size) in sized.chain(no_more) {
            let emitter = Emitter::before(place);
            let need = guards.need(&emitter, number, Need::ForCalls);
            let bytes = emitter.compute(Opcode::Add, size, need);
            emitter.call(&check.name(), &[bytes], module.void_type());
        }
        largest_kernel = largest_kernel.max(if is_kernel { locals[number] } else { 0 });
    }

    let wanted = u64::from(RESERVE) + large_frames(&nodes, &stand_ins);
    let room = u64::from(most_bytes(64)).saturating_sub(largest_kernel + SPILLS);
    let names = stand_ins
        .into_iter()
        .flatten()
        .chain([check])
        .map(|guard| guard.name());
    Some(Checks {
        reserve: wanted.min(room).next_multiple_of(16),
        table: Table::new(&nodes, names.collect()),
    })
}

/// Has a guard take a function's place in all but its plain calls. Returns each node's, if it has one.
fn guard_functions<'m>(guards: &Guards<'m>, nodes: &[Node<'m>]) -> Vec<Option<Function<'m>>> {
    let mut plain_calls = vec![Vec::new(); nodes.len()];
    for &(call, callee) in nodes.iter().flat_map(|node| &node.calls) {
        plain_calls[callee].push(call);
    }
    let guard = |(number, &Node { function, .. }): (usize, &Node<'m>)| {
        let calls = &plain_calls[number];
        (!function.is_kernel() && function.users().len() > calls.len()).then(|| {
            let guard = function.add_stand_in(&format!("wavelibc_guard.{number}"));
            function.replace_with(*guard);
            calls.iter().for_each(|call| call.set_target(function));
            guard.unmark("norecurse");
            pass_inputs(guard, guards.overflow);
            guard
        })
    };
    let stand_ins: Vec<_> = nodes.iter().enumerate().map(guard).collect();
    // Only now, so that the guards' own uses of the report are not taken for the program's.
    for (number, guard) in stand_ins.iter().enumerate() {
        guard.inspect(|&guard| guards.complete(guard, number, nodes[number].function));
    }
    stand_ins
}

fn pass_inputs(function: Function, overflow: Function) {
    let wanted = INPUTS
        .into_iter()
        .filter(|key| overflow.setting(key).is_none());
    (wanted.chain(["amdgpu-no-dispatch-ptr"])).for_each(|key| function.unset(key));
}

/// The bytes of the large frames that guards lead to, each once.
fn large_frames(nodes: &[Node], guards: &[Option<Function>]) -> u64 {
    let mut is_behind: Vec<bool> = guards.iter().map(Option::is_some).collect();
    for (number, node) in nodes.iter().enumerate().rev() {
        for &(_, callee) in &node.calls {
            is_behind[callee] |= is_behind[number];
        }
    }
    let behind = nodes
        .iter()
        .zip(is_behind)
        .filter(|(_, is_behind)| *is_behind);
    (behind.map(|(node, _)| node.fixed_locals))
        .filter(|&bytes| bytes > SMALL_FRAME)
        .sum()
}

/// In place of the report, for a program without the device library.
fn add_plain_trap<'m>(module: &'m Module) -> Function<'m> {
    let signature = Signature {
        result: module.void_type(),
        parameters: Vec::new(),
        is_variadic: false,
    };
    let function = module.add_function(OVERFLOW_SYMBOL, &signature);
    Emitter::before(function.first()).call("llvm.trap", &[], module.void_type());
    function
}
