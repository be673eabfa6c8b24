//! Keeps from LLVM the encodings on which its disassembler crashes.
//!
//! The rules come from feeding LLVM 22 random words. All that they reject is either invalid or
//! not emulated, so no kernel that could run is lost.

use crate::processor::Family;

const LITERAL: u32 = 0xff;

/// Whether it is safe to decode the instruction that starts with these two words.
pub(crate) fn is_safe(family: Family, first: u32, second: u32) -> bool {
    match family {
        Family::Cdna3 => is_safe_on_cdna3(first, second),
        Family::Rdna3 => true,
        Family::Rdna4 => is_safe_on_rdna4(first),
    }
}

fn is_safe_on_cdna3(first: u32, second: u32) -> bool {
    const SDWA: u32 = 0xf9;
    const NO_SUCH_SELECTOR: u32 = 7;
    match first >> 26 {
        0..0x20 if first & 511 == SDWA => {
            let is_comparison = first >> 25 == 0x3e;
            let selects = |shift: u32| second >> shift & 7 != NO_SUCH_SELECTOR;
            selects(16) && selects(24) && (is_comparison || selects(8) && second >> 11 & 3 != 3)
        }
        // VOP3 takes no literal here. The ranges are scaled conversions and matrix instructions.
        0x34 => {
            let has_literal = [0, 9, 18]
                .iter()
                .any(|shift| second >> shift & 511 == LITERAL);
            !has_literal
                && !matches!(first >> 16 & 1023, 0x235..=0x266 | 0x3ac..=0x3af | 0x3b4..=0x3d7 | 0x3da..)
        }
        // Of the buffer instructions, only write-back and invalidate are emulated.
        0x38 => matches!(first >> 18 & 127, 40 | 41) && second == 0,
        0x3a => false,
        _ => true,
    }
}

fn is_safe_on_rdna4(first: u32) -> bool {
    let loads_three_special_registers =
        first >> 26 == 0x3d && first >> 13 & 15 == 5 && first >> 6 & 127 >= 104;
    let barrier_with_literal = first >> 23 == 0x17d
        && (0x4e..0x58).contains(&(first >> 8 & 255))
        && first & 255 == LITERAL;
    !loads_three_special_registers && !barrier_with_literal
}
