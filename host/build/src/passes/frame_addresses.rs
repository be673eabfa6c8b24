//! Has a local's address computed on its own, before a choice is made with it.
//!
//! LLVM computes the address inside the instruction that uses it. If that is a scalar select, the
//! sum overwrites the condition.

use std::collections::HashSet;

use crate::llvm::{Emitter, Module, Opcode, Value};

/// A cast from the stack to a generic pointer. The usual one has a select, for null.
const CAST: &str = "llvm.amdgcn.addrspacecast.nonnull.p0.p5";

pub fn apply(module: &mut Module) {
    module.replace_instructions(|_, cast| {
        let is_generic = cast.ty() == cast.module().pointer_type();
        (cast.opcode() == Opcode::AddressSpaceCast && is_generic && is_local(cast.operands()[0]))
            .then(|| Emitter::before(cast).call(CAST, &cast.operands(), cast.ty()))
    });
    let chosen_from = chosen_from(module);
    let locals = (module.instructions()).filter(|each| each.opcode() == Opcode::Local);
    for local in locals.collect::<Vec<_>>() {
        // Where LLVM does keep the condition, it does so in the lowest bit of the address.
        local.set_alignment(local.alignment().max(2));
        // The address of a variable-length array is in a register already, and may differ by lane.
        if local.operands()[0].is_constant() && local.is_in_first_block() {
            hide_from_users(*local, *local, &chosen_from);
        }
    }
}

fn is_local(address: Value) -> bool {
    address.as_instruction().is_some_and(|source| {
        source.opcode() == Opcode::Local
            || source.opcode() == Opcode::Offset && is_local(source.operands()[0])
    })
}

/// `address` is that of `local`, perhaps as a generic pointer.
fn hide_from_users<'m>(local: Value<'m>, address: Value<'m>, chosen_from: &HashSet<Value<'m>>) {
    for user in address
        .users()
        .into_iter()
        .filter_map(Value::as_instruction)
    {
        let operands = user.operands();
        let is_same_address = user.calls_intrinsic(&[CAST])
            || user.opcode() == Opcode::Offset && operands[1..].iter().all(|each| each.is_zero());
        match user.opcode() {
            _ if is_same_address => hide_from_users(local, *user, chosen_from),
            Opcode::Call | Opcode::Compare => {}
            Opcode::Store if operands[0] != address => {}
            // LLVM moves a choice inwards, through what its two sides have in common, loads too.
            Opcode::Load | Opcode::Offset if !chosen_from.contains(&user) => {}
            _ => {
                for index in (0..operands.len()).filter(|&index| user.operands()[index] == address)
                {
                    user.map_operand(index, |emitter, value| {
                        // A cast that has other users may be kept in vector registers, so this one is new.
                        let hidden = emitter.through_assembly(local, "=s,0");
                        match value.ty() == local.ty() {
                            true => hidden,
                            false => emitter.call(CAST, &[hidden], value.ty()),
                        }
                    });
                }
            }
        }
    }
}

/// All that a select's two values are computed from, since the last phi.
fn chosen_from<'m>(module: &'m Module) -> HashSet<Value<'m>> {
    let selects = (module.instructions()).filter(|each| each.opcode() == Opcode::Select);
    let mut waiting: Vec<Value> = selects
        .flat_map(|each| each.operands().split_off(1))
        .collect();
    let mut found = HashSet::new();
    while let Some(value) = waiting.pop() {
        if let Some(source) = value.as_instruction()
            && !matches!(source.opcode(), Opcode::Phi | Opcode::Compare)
            && found.insert(value)
        {
            waiting.extend(source.operands());
        }
    }
    found
}
