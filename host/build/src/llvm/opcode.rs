//! The operations that a rewrite looks for.

use llvm_sys::LLVMOpcode::{self, *};

/// What an instruction or a constant expression does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Return,
    Branch,
    ComputedGoto,
    Add,
    Subtract,
    Product,
    /// A quotient or a remainder of integers.
    Division {
        signed: bool,
        remainder: bool,
    },
    ShiftLeft,
    ShiftRight {
        signed: bool,
    },
    And,
    Or,
    Xor,
    Compare,
    /// An addition or a subtraction.
    FloatSum,
    FloatCompare,
    FloatRemainder,
    FloatProduct,
    /// Division or widening.
    OtherFloatArithmetic,
    FloatToInteger {
        signed: bool,
    },
    IntegerToFloat {
        signed: bool,
    },
    NarrowFloat,
    /// Another width for an integer, or another type for the same bits.
    Cast,
    AddressSpaceCast,
    /// Takes bytes of the stack.
    Local,
    Load,
    Store,
    Fence,
    CompareAndSwap,
    /// Any other atomic read-modify-write.
    Update,
    Unreachable,
    Offset,
    Phi,
    Call,
    Select,
    /// Puts a lane into a vector, takes one out, or shuffles them.
    Lanes,
    /// Takes a part out of a struct or an array.
    Field,
    Other,
}

/// Each row has LLVM's operations, and ours for them.
macro_rules! conversions {
    ($($first:ident $(| $other:ident)* => $name:ident $({ $($field:tt)* })?,)*) => {
        impl Opcode {
            pub(super) fn of(raw: LLVMOpcode) -> Opcode {
                match raw {
                    $($first $(| $other)* => Opcode::$name $({ $($field)* })?,)*
                    _ => Opcode::Other,
                }
            }

            /// The first of LLVM's that it stands for.
            pub(super) fn raw(self) -> LLVMOpcode {
                match self {
                    $(Opcode::$name $({ $($field)* })? => $first,)*
                    Opcode::Other => unreachable!("no pass emits an unknown operation"),
                }
            }
        }
    };
}

conversions! {
    LLVMRet => Return,
    LLVMBr => Branch,
    LLVMIndirectBr => ComputedGoto,
    LLVMAdd => Add,
    LLVMFAdd | LLVMFSub => FloatSum,
    LLVMSub => Subtract,
    LLVMMul => Product,
    LLVMFMul => FloatProduct,
    LLVMFDiv | LLVMFPExt => OtherFloatArithmetic,
    LLVMUDiv => Division { signed: false, remainder: false },
    LLVMSDiv => Division { signed: true, remainder: false },
    LLVMURem => Division { signed: false, remainder: true },
    LLVMSRem => Division { signed: true, remainder: true },
    LLVMFRem => FloatRemainder,
    LLVMShl => ShiftLeft,
    LLVMLShr => ShiftRight { signed: false },
    LLVMAShr => ShiftRight { signed: true },
    LLVMAnd => And,
    LLVMOr => Or,
    LLVMXor => Xor,
    LLVMAlloca => Local,
    LLVMLoad => Load,
    LLVMStore => Store,
    LLVMGetElementPtr => Offset,
    LLVMTrunc | LLVMZExt | LLVMSExt | LLVMPtrToInt | LLVMIntToPtr | LLVMBitCast | LLVMFreeze => Cast,
    LLVMFPToUI => FloatToInteger { signed: false },
    LLVMFPToSI => FloatToInteger { signed: true },
    LLVMUIToFP => IntegerToFloat { signed: false },
    LLVMSIToFP => IntegerToFloat { signed: true },
    LLVMFPTrunc => NarrowFloat,
    LLVMICmp => Compare,
    LLVMFCmp => FloatCompare,
    LLVMPHI => Phi,
    LLVMCall => Call,
    LLVMSelect => Select,
    LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector => Lanes,
    LLVMExtractValue => Field,
    LLVMFence => Fence,
    LLVMAtomicCmpXchg => CompareAndSwap,
    LLVMAtomicRMW => Update,
    LLVMUnreachable => Unreachable,
    LLVMAddrSpaceCast => AddressSpaceCast,
}
