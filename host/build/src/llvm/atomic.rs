//! The orderings and scopes of fences and atomic operations.

use std::ffi::c_uint;

use llvm_sys::LLVMAtomicOrdering::{self, *};
use llvm_sys::LLVMAtomicRMWBinOp::{LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpSub};

use super::{Instruction, Module, Opcode};

/// How an operation is ordered with the accesses around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Order {
    fn of(raw: LLVMAtomicOrdering) -> Order {
        use Order::*;
        let mut all = [Acquire, Release, AcquireRelease, Sequential].into_iter();
        all.find(|each| each.raw() == raw).unwrap_or(Relaxed)
    }

    pub(super) fn raw(self) -> LLVMAtomicOrdering {
        match self {
            Order::Relaxed => LLVMAtomicOrderingMonotonic,
            Order::Acquire => LLVMAtomicOrderingAcquire,
            Order::Release => LLVMAtomicOrderingRelease,
            Order::AcquireRelease => LLVMAtomicOrderingAcquireRelease,
            Order::Sequential => LLVMAtomicOrderingSequentiallyConsistent,
        }
    }

    pub fn acquires(self) -> bool {
        !matches!(self, Order::Relaxed | Order::Release)
    }

    /// A sequentially consistent load counts, since it too comes after all earlier accesses.
    pub fn releases(self) -> bool {
        !matches!(self, Order::Relaxed | Order::Acquire)
    }
}

/// The threads that an operation synchronises with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scope(pub(super) c_uint);

impl Module<'_> {
    /// One such as `workgroup`.
    pub fn scope(&self, name: &str) -> Scope {
        Scope(call!(LLVMGetSyncScopeID(
            self.context.raw,
            name.as_ptr().cast(),
            name.len()
        )))
    }
}

impl Instruction<'_> {
    /// `None` unless it is a fence or is atomic.
    pub fn scope(self) -> Option<Scope> {
        (call!(LLVMIsAtomic(self.raw)) != 0)
            .then(|| Scope(call!(LLVMGetAtomicSyncScopeID(self.raw))))
    }

    /// That of a fence or an atomic operation. A compare-and-swap has the stronger of its two.
    pub fn order(self) -> Order {
        if self.opcode() != Opcode::CompareAndSwap {
            return Order::of(call!(LLVMGetOrdering(self.raw)));
        }
        let success = Order::of(call!(LLVMGetCmpXchgSuccessOrdering(self.raw)));
        match Order::of(call!(LLVMGetCmpXchgFailureOrdering(self.raw))) {
            Order::Relaxed => success,
            Order::Acquire if success.releases() => Order::AcquireRelease,
            failure => failure,
        }
    }

    pub fn set_order(self, order: Order) {
        if self.opcode() == Opcode::CompareAndSwap {
            call!(LLVMSetCmpXchgSuccessOrdering(self.raw, order.raw()));
            call!(LLVMSetCmpXchgFailureOrdering(self.raw, order.raw()));
        } else {
            call!(LLVMSetOrdering(self.raw, order.raw()));
        }
    }

    /// Or subtracts.
    pub fn adds_atomically(self) -> bool {
        self.opcode() == Opcode::Update
            && matches!(
                call!(LLVMGetAtomicRMWBinOp(self.raw)),
                LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub
            )
    }

    pub fn is_volatile_load(self) -> bool {
        self.opcode() == Opcode::Load && call!(LLVMGetVolatile(self.raw)) != 0
    }

    pub fn is_volatile_store(self) -> bool {
        self.opcode() == Opcode::Store && call!(LLVMGetVolatile(self.raw)) != 0
    }
}
