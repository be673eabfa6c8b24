//! Keeps from LLVM the encodings on which its disassembler crashes.
//!
//! The rules come from feeding LLVM 22 random words. All that they reject is either invalid or
//! not emulated, so no kernel that could run is lost.

const LITERAL: u32 = 0xff;

/// A vector instruction that selects a part of a register which does not exist.
fn has_bad_selector(first: u32, second: u32) -> bool {
    const SDWA: u32 = 0xf9;
    let is_sdwa = first >> 31 == 0 && first & 511 == SDWA;
    let is_comparison = first >> 25 == 0x3e;
    let is_bad = |shift: u32| second >> shift & 7 == 7;
    let bad_target = is_bad(8) || second >> 11 & 3 == 3;
    is_sdwa && (is_bad(16) || is_bad(24) || !is_comparison && bad_target)
}

pub(crate) fn is_safe_on_cdna2(first: u32, second: u32) -> bool {
    match first >> 26 {
        // VOP3 takes no literal here. The ranges are scaled conversions and matrix instructions.
        0x34 => {
            let has_literal = [0, 9, 18]
                .iter()
                .any(|shift| second >> shift & 511 == LITERAL);
            let opcode = first >> 16 & 1023;
            // Comparisons and the two that read a lane have a scalar target.
            let target_is_literal =
                matches!(opcode, ..0x100 | 0x142 | 0x289) && first & 255 == LITERAL;
            !has_literal
                && !target_is_literal
                && !matches!(opcode, 0x235..=0x266 | 0x3ac..=0x3af | 0x3b4..=0x3d7 | 0x3da..)
        }
        // Nor does a buffer instruction's scalar offset.
        0x38 => second >> 24 != LITERAL,
        0x3a => false,
        _ => !has_bad_selector(first, second),
    }
}

pub(crate) fn is_safe_on_cdna3(first: u32, second: u32) -> bool {
    // Of the buffer instructions, only write-back and invalidate are emulated.
    let controls_caches = matches!(first >> 18 & 127, 40 | 41) && second == 0;
    is_safe_on_cdna2(first, second) && (first >> 26 != 0x38 || controls_caches)
}

pub(crate) fn is_safe_on_rdna2(first: u32, second: u32) -> bool {
    !has_bad_selector(first, second)
}

pub(crate) fn is_safe_on_rdna4(first: u32, _: u32) -> bool {
    let loads_three_special_registers =
        first >> 26 == 0x3d && first >> 13 & 15 == 5 && first >> 6 & 127 >= 104;
    let barrier_with_literal = first >> 23 == 0x17d
        && (0x4e..0x58).contains(&(first >> 8 & 255))
        && first & 255 == LITERAL;
    !loads_three_special_registers && !barrier_with_literal
}
