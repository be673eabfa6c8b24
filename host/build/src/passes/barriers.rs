//! Has every barrier order its workgroup's memory, as NVIDIA's does.
//!
//! AMD's instruction only makes waves meet, and clang's `__gpu_sync_threads` has no fence before it.

use crate::llvm::{Emitter, Function, Module, Order};

/// The optimiser merges these fences with any that were there.
pub fn apply(module: &mut Module) {
    let barriers = module.function("llvm.amdgcn.s.barrier").into_iter();
    for barrier in barriers.flat_map(Function::calls) {
        let after = barrier.next().expect("a call does not end its block");
        // Pairs with the other threads' acquire below.
        Emitter::before(*barrier).fence(Order::Release, module.scope("workgroup"));
        Emitter::before(after).fence(Order::Acquire, module.scope("workgroup"));
    }
}
