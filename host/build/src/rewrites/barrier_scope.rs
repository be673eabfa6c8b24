//! Gives the device library's barrier fences of workgroup scope.
//!
//! Rust has only the system's scope, at which each barrier writes back and invalidates caches.

use std::convert::Infallible;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::llvm::{Emitter, Function, Module};

const BARRIER: &str = "wavelibc::arch::target::barrier";

/// For AMD only: NVIDIA's instruction needs no fence.
pub fn apply(module: &mut Module) {
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let barriers = module
            .functions()
            .filter(|each| each.source_name() == BARRIER);
        let calls = barriers.flat_map(Function::calls).map(|call| {
            let emitter = Emitter::before(*call);
            // Pairs with the other threads' acquire below.
            emitter.fence(Release, "workgroup");
            let barrier = emitter.call("llvm.amdgcn.s.barrier", &[], module.void_type());
            emitter.fence(Acquire, "workgroup");
            (call, barrier)
        });
        Ok(calls.collect())
    });
}
