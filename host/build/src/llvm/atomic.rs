//! The orderings and scopes of fences and atomic operations.

use std::ffi::c_uint;

use super::{Instruction, Module, Opcode};

/// The numbers are those of `LLVMAtomicOrdering`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Relaxed = 2,
    Acquire = 4,
    Release = 5,
    AcquireRelease = 6,
    Sequential = 7,
}

impl Order {
    fn from_number(number: i32) -> Order {
        use Order::*;
        let mut all = [Acquire, Release, AcquireRelease, Sequential].into_iter();
        all.find(|&each| each as i32 == number).unwrap_or(Relaxed)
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
        Scope(call!(
            self,
            LLVMGetSyncScopeID(self.context.raw, name.as_ptr(), name.len())
        ))
    }
}

impl Instruction<'_> {
    /// `None` unless it is a fence or is atomic.
    pub fn scope(self) -> Option<Scope> {
        (call!(self, LLVMIsAtomic(self.raw)) != 0)
            .then(|| Scope(call!(self, LLVMGetAtomicSyncScopeID(self.raw))))
    }

    /// That of a fence or an atomic operation. A compare-and-swap has the stronger of its two.
    pub fn order(self) -> Order {
        if self.opcode() != Opcode::CompareAndSwap {
            return Order::from_number(call!(self, LLVMGetOrdering(self.raw)));
        }
        let success = Order::from_number(call!(self, LLVMGetCmpXchgSuccessOrdering(self.raw)));
        match Order::from_number(call!(self, LLVMGetCmpXchgFailureOrdering(self.raw))) {
            Order::Relaxed => success,
            Order::Acquire if success.releases() => Order::AcquireRelease,
            failure => failure,
        }
    }

    pub fn set_order(self, order: Order) {
        if self.opcode() == Opcode::CompareAndSwap {
            call!(self, LLVMSetCmpXchgSuccessOrdering(self.raw, order as i32));
            call!(self, LLVMSetCmpXchgFailureOrdering(self.raw, order as i32));
        } else {
            call!(self, LLVMSetOrdering(self.raw, order as i32));
        }
    }

    pub fn is_volatile_store(self) -> bool {
        self.opcode() == Opcode::Store && call!(self, LLVMGetVolatile(self.raw)) != 0
    }
}
