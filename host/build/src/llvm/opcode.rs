//! The operations that a rewrite looks for.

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

impl Opcode {
    /// From the numbers of `LLVMOpcode`.
    pub(super) fn from_number(number: i32) -> Opcode {
        match number {
            1 => Opcode::Return,
            2 => Opcode::Branch,
            4 => Opcode::ComputedGoto,
            8 => Opcode::Add,
            9 | 11 => Opcode::FloatSum,
            10 => Opcode::Subtract,
            12 => Opcode::Product,
            13 => Opcode::FloatProduct,
            16 | 38 => Opcode::OtherFloatArithmetic,
            14 | 15 | 17 | 18 => Opcode::Division {
                signed: matches!(number, 15 | 18),
                remainder: number > 16,
            },
            19 => Opcode::FloatRemainder,
            20 => Opcode::ShiftLeft,
            21 => Opcode::ShiftRight { signed: false },
            22 => Opcode::ShiftRight { signed: true },
            23 => Opcode::And,
            24 => Opcode::Or,
            25 => Opcode::Xor,
            26 => Opcode::Local,
            27 => Opcode::Load,
            28 => Opcode::Store,
            29 => Opcode::Offset,
            30..=32 | 39..=41 | 68 => Opcode::Cast,
            33 => Opcode::FloatToInteger { signed: false },
            34 => Opcode::FloatToInteger { signed: true },
            35 => Opcode::IntegerToFloat { signed: false },
            36 => Opcode::IntegerToFloat { signed: true },
            37 => Opcode::NarrowFloat,
            42 => Opcode::Compare,
            43 => Opcode::FloatCompare,
            44 => Opcode::Phi,
            45 => Opcode::Call,
            46 => Opcode::Select,
            50..=52 => Opcode::Lanes,
            53 => Opcode::Field,
            55 => Opcode::Fence,
            56 => Opcode::CompareAndSwap,
            60 => Opcode::AddressSpaceCast,
            _ => Opcode::Other,
        }
    }

    /// The first number that stands for it.
    pub(super) fn number(self) -> i32 {
        let mut numbers = 1..=68;
        (numbers.find(|&number| Opcode::from_number(number) == self)).expect("each has a number")
    }
}
