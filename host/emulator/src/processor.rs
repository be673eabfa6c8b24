//! The processors that the emulator runs, and their names in code objects.

use crate::family::{CDNA2, CDNA3, Family, RDNA2, RDNA3, RDNA4};

pub(crate) const SUMMARY: &str = "gfx90a, gfx942, gfx950, gfx1030 to gfx1036, gfx1100 to gfx1103, gfx1150 to gfx1153, gfx1200, gfx1201 and their generic targets";

pub(crate) struct Processor {
    pub name: &'static str,
    /// Its number in `e_flags`.
    machine: u8,
    /// The most bytes of LDS that a workgroup can have.
    pub max_lds: u32,
    /// `None` if it is not emulated.
    pub family: Option<&'static Family>,
}

const fn row(
    name: &'static str,
    machine: u8,
    lds_kib: u32,
    family: Option<&'static Family>,
) -> Processor {
    Processor {
        name,
        machine,
        max_lds: lds_kib << 10,
        family,
    }
}

const PROCESSORS: &[Processor] = &[
    row("gfx900", 0x2c, 64, None),
    row("gfx902", 0x2d, 64, None),
    row("gfx904", 0x2e, 64, None),
    row("gfx906", 0x2f, 64, None),
    row("gfx908", 0x30, 64, None),
    row("gfx909", 0x31, 64, None),
    row("gfx90a", 0x3f, 64, Some(&CDNA2)),
    row("gfx90c", 0x32, 64, None),
    row("gfx9-generic", 0x51, 64, None),
    row("gfx942", 0x4c, 64, Some(&CDNA3)),
    row("gfx950", 0x4f, 160, Some(&CDNA3)),
    row("gfx9-4-generic", 0x5f, 64, Some(&CDNA3)),
    row("gfx1010", 0x33, 64, None),
    row("gfx1011", 0x34, 64, None),
    row("gfx1012", 0x35, 64, None),
    row("gfx1013", 0x42, 64, None),
    row("gfx10-1-generic", 0x52, 64, None),
    row("gfx1030", 0x36, 64, Some(&RDNA2)),
    row("gfx1031", 0x37, 64, Some(&RDNA2)),
    row("gfx1032", 0x38, 64, Some(&RDNA2)),
    row("gfx1033", 0x39, 64, Some(&RDNA2)),
    row("gfx1034", 0x3e, 64, Some(&RDNA2)),
    row("gfx1035", 0x3d, 64, Some(&RDNA2)),
    row("gfx1036", 0x45, 64, Some(&RDNA2)),
    row("gfx10-3-generic", 0x53, 64, Some(&RDNA2)),
    row("gfx1100", 0x41, 64, Some(&RDNA3)),
    row("gfx1101", 0x46, 64, Some(&RDNA3)),
    row("gfx1102", 0x47, 64, Some(&RDNA3)),
    row("gfx1103", 0x44, 64, Some(&RDNA3)),
    row("gfx1150", 0x43, 64, Some(&RDNA3)),
    row("gfx1151", 0x4a, 64, Some(&RDNA3)),
    row("gfx1152", 0x55, 64, Some(&RDNA3)),
    row("gfx1153", 0x58, 64, Some(&RDNA3)),
    row("gfx11-generic", 0x54, 64, Some(&RDNA3)),
    row("gfx1200", 0x48, 64, Some(&RDNA4)),
    row("gfx1201", 0x4e, 64, Some(&RDNA4)),
    row("gfx12-generic", 0x59, 64, Some(&RDNA4)),
    row("gfx1250", 0x49, 320, None),
    row("gfx1251", 0x5a, 320, None),
];

/// Whether the emulator runs `processor`, a name such as `gfx1100` with no target features.
pub fn supports(processor: &str) -> bool {
    named(processor).is_some_and(|row| row.family.is_some())
}

pub(crate) fn named(name: &str) -> Option<&'static Processor> {
    PROCESSORS.iter().find(|row| row.name == name)
}

pub(crate) fn from_elf_flags(flags: u32) -> Option<&'static Processor> {
    PROCESSORS.iter().find(|row| row.machine == flags as u8)
}
