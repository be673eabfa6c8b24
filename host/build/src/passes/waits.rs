//! Spells out the waits of every fence and atomic operation.
//!
//! LLVM drops its own where it sees nothing in flight. It does not see a write-back, nor what an
//! earlier trip of a loop has left. A wait that the program asks for always stays.

use crate::llvm::{
    Emitter, Function, Instruction, Kind, Module, Opcode, Order, PRIVATE_SPACE, SHARED_SPACE, Scope,
};

/// How a processor counts its accesses.
#[derive(Clone, Copy, PartialEq)]
pub enum Counters {
    /// Up to gfx9, one counter has loads and stores.
    Joint,
    /// On gfx10 and gfx11 stores have their own, for which LLVM has no intrinsic.
    StoresApart,
    /// From gfx12 on each kind has its own instruction.
    AllApart,
}

impl Counters {
    pub fn of(function: Function) -> Counters {
        let processor = function.setting("target-cpu").unwrap_or_default();
        match processor.as_bytes() {
            [b'g', b'f', b'x', b'1', b'0' | b'1', ..] => Counters::StoresApart,
            [b'g', b'f', b'x', b'1', ..] => Counters::AllApart,
            _ => Counters::Joint,
        }
    }
}

/// Operands of `s_waitcnt`: for all that it counts, and up to gfx9 for shared memory alone.
const FOR_ALL: u64 = 0;
const FOR_SHARED_MEMORY: u64 = 0xc07f;

/// Whether it is a fence or an atomic operation that reaches beyond its own wave.
pub fn synchronises(instruction: Instruction) -> bool {
    let module = instruction.module();
    (instruction.scope()).is_some_and(|scope| {
        !is_one_of(module, scope, "wavefront") && !is_one_of(module, scope, "singlethread")
    })
}

/// Each scope comes in a second form, which orders one address space.
fn is_one_of(module: &Module, scope: Scope, name: &str) -> bool {
    scope == module.scope(name) || scope == module.scope(&format!("{name}-one-as"))
}

/// For [`Counters::StoresApart`].
pub fn for_stores(emitter: &Emitter) {
    emitter.assembly("s_waitcnt_vscnt null, 0");
}

pub fn apply(module: &mut Module) {
    module.delete(|module| {
        let mut replaced_fences = Vec::new();
        for function in module.functions() {
            // The scope of the last wait, if nothing has been accessed since.
            let mut idle = None;
            for each in function.instructions().collect::<Vec<_>>() {
                if synchronises(each) {
                    let (order, is_fence) = (each.order(), each.opcode() == Opcode::Fence);
                    if order.releases() {
                        Waits::before(each).release(each.opcode() != Opcode::Load);
                    } else if is_fence && idle != each.scope() {
                        Waits::before(each).for_loads();
                    }
                    match order.acquires() && each.opcode() != Opcode::Store {
                        true => each.set_order(Order::Acquire),
                        false if is_fence => replaced_fences.push(*each),
                        false => each.set_order(Order::Relaxed),
                    }
                    idle = each.scope().filter(|_| is_fence);
                } else if !each.calls_intrinsic(&["llvm.amdgcn.s.barrier"]) {
                    idle = None;
                    if each.is_volatile_store() {
                        Waits::before(each).before_volatile_store();
                    }
                }
            }
        }
        replaced_fences
    });
}

/// Emits the waits that one instruction needs before it.
struct Waits<'m> {
    place: Instruction<'m>,
    emitter: Emitter<'m>,
    counters: Counters,
}

impl<'m> Waits<'m> {
    fn before(place: Instruction<'m>) -> Self {
        Self {
            place,
            emitter: Emitter::before(place),
            counters: Counters::of(place.function()),
        }
    }

    /// The address space that the instruction accesses.
    fn space(&self) -> Option<u32> {
        let operands = self.place.operands();
        let address = operands.get(usize::from(self.place.opcode() == Opcode::Store))?;
        (address.ty().kind() == Kind::Pointer).then(|| address.ty().space())
    }

    /// Only its own workgroup can see an operation on shared memory, whatever scope that names.
    fn scope(&self) -> Scope {
        match self.place.scope() {
            Some(scope) if self.space() != Some(SHARED_SPACE) => scope,
            _ => self.place.module().scope("workgroup"),
        }
    }

    fn release(&self, writes_back: bool) {
        // Where stores are counted apart, no cache needs a write-back.
        if writes_back && self.counters != Counters::StoresApart {
            self.emitter.fence(Order::Release, self.scope());
        }
        self.for_loads();
        match self.counters {
            Counters::Joint => {}
            Counters::StoresApart => for_stores(&self.emitter),
            Counters::AllApart => self.for_each(&["store"]),
        }
    }

    fn for_loads(&self) {
        let module = self.place.module();
        let features = self.place.function().setting("target-features");
        let operand = match self.counters {
            Counters::AllApart => return self.for_each(&["load", "ds"]),
            // A workgroup runs on one compute unit, which keeps its global accesses in order.
            Counters::Joint
                if is_one_of(module, self.scope(), "workgroup")
                    && !features.is_some_and(|list| list.contains("+tgsplit")) =>
            {
                FOR_SHARED_MEMORY
            }
            _ => FOR_ALL,
        };
        let operand = module.integer_type(32).constant(operand);
        (self.emitter).call("llvm.amdgcn.s.waitcnt", &[operand], module.void_type());
    }

    /// gfx12 needs all earlier accesses to be complete before a plain store of the system's scope.
    fn before_volatile_store(&self) {
        if self.counters == Counters::AllApart
            && !matches!(self.space(), Some(SHARED_SPACE | PRIVATE_SPACE))
        {
            self.for_each(&["load", "km", "store"]);
        }
    }

    fn for_each(&self, counters: &[&str]) {
        let module = self.place.module();
        for counter in counters {
            let name = format!("llvm.amdgcn.s.wait.{counter}cnt");
            let none = module.integer_type(16).constant(0);
            self.emitter.call(&name, &[none], module.void_type());
        }
    }
}
