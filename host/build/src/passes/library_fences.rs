//! Gives the device library the fences that Rust cannot name.
//!
//! Rust has only the system's scope, at which each barrier writes back and invalidates caches. And
//! its release waits for loads too, which a record on its way to the host does not need.

use std::convert::Infallible;

use super::waits::{self, Counters};
use crate::llvm::{Emitter, Module, Order};

const BARRIER: &str = "wavelibc::arch::target::barrier";
const ORDER_STORES: &str = "wavelibc::arch::target::order_stores";

/// For AMD only: NVIDIA's barrier needs no fence.
pub fn apply(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let mut replaced = Vec::new();
        for function in module
            .functions()
            .filter(|each| each.is_marked("alwaysinline"))
        {
            let emit: for<'m> fn(&Emitter<'m>, &'m Module) = match &*function.source_name() {
                BARRIER => barrier,
                ORDER_STORES if Counters::of(function) == Counters::StoresApart => {
                    |emitter, _| waits::for_stores(emitter)
                }
                _ => continue,
            };
            for call in function.calls() {
                emit(&Emitter::before(*call), module);
                replaced.push((call, call.ty().poison()));
            }
        }
        Ok(replaced)
    });
}

fn barrier<'m>(emitter: &Emitter<'m>, module: &'m Module) {
    // Pairs with the other threads' acquire below.
    emitter.fence(Order::Release, module.scope("workgroup"));
    emitter.call("llvm.amdgcn.s.barrier", &[], module.void_type());
    emitter.fence(Order::Acquire, module.scope("workgroup"));
}
