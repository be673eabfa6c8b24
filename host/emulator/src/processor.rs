//! The processors that the emulator runs, and their names in code objects.

/// Processors of one family differ in nothing that the emulator models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// gfx942 and gfx950: wave64 only, with accumulation registers.
    Cdna3,
    /// gfx11.
    Rdna3,
    /// gfx12.
    Rdna4,
}

pub(crate) const SUMMARY: &str = "gfx942, gfx950, gfx1100 to gfx1103, gfx1150 to gfx1153, gfx1200, gfx1201 and their generic targets";

/// Name, the machine number in `e_flags`, and the family if it is emulated.
const PROCESSORS: &[(&str, u8, Option<Family>)] = &[
    ("gfx900", 0x2c, None),
    ("gfx902", 0x2d, None),
    ("gfx904", 0x2e, None),
    ("gfx906", 0x2f, None),
    ("gfx908", 0x30, None),
    ("gfx909", 0x31, None),
    ("gfx90a", 0x3f, None),
    ("gfx90c", 0x32, None),
    ("gfx9-generic", 0x51, None),
    ("gfx942", 0x4c, Some(Family::Cdna3)),
    ("gfx950", 0x4f, Some(Family::Cdna3)),
    ("gfx9-4-generic", 0x5f, Some(Family::Cdna3)),
    ("gfx1010", 0x33, None),
    ("gfx1011", 0x34, None),
    ("gfx1012", 0x35, None),
    ("gfx1013", 0x42, None),
    ("gfx10-1-generic", 0x52, None),
    ("gfx1030", 0x36, None),
    ("gfx1031", 0x37, None),
    ("gfx1032", 0x38, None),
    ("gfx1033", 0x39, None),
    ("gfx1034", 0x3e, None),
    ("gfx1035", 0x3d, None),
    ("gfx1036", 0x45, None),
    ("gfx10-3-generic", 0x53, None),
    ("gfx1100", 0x41, Some(Family::Rdna3)),
    ("gfx1101", 0x46, Some(Family::Rdna3)),
    ("gfx1102", 0x47, Some(Family::Rdna3)),
    ("gfx1103", 0x44, Some(Family::Rdna3)),
    ("gfx1150", 0x43, Some(Family::Rdna3)),
    ("gfx1151", 0x4a, Some(Family::Rdna3)),
    ("gfx1152", 0x55, Some(Family::Rdna3)),
    ("gfx1153", 0x58, Some(Family::Rdna3)),
    ("gfx11-generic", 0x54, Some(Family::Rdna3)),
    ("gfx1200", 0x48, Some(Family::Rdna4)),
    ("gfx1201", 0x4e, Some(Family::Rdna4)),
    ("gfx12-generic", 0x59, Some(Family::Rdna4)),
];

/// Whether the emulator runs `processor`, a name such as `gfx1100` with no target features.
pub fn supports(processor: &str) -> bool {
    family(processor).is_some()
}

pub(crate) fn family(processor: &str) -> Option<Family> {
    PROCESSORS.iter().find(|row| row.0 == processor)?.2
}

pub(crate) fn from_elf_flags(flags: u32) -> Option<&'static str> {
    Some(PROCESSORS.iter().find(|row| row.1 == flags as u8)?.0)
}
