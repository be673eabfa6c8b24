//! The AMD processors, as LLVM's AMDGPU back end numbers and groups them.

#[derive(PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    /// The low byte of `e_flags`.
    pub elf_number: u8,
    pub xnack: bool,
    pub sramecc: bool,
    /// The generic target that covers it.
    pub family: Option<&'static str>,
}

pub fn find(name: &str) -> Option<&'static Processor> {
    PROCESSORS
        .iter()
        .find(|processor| processor.name.eq_ignore_ascii_case(name))
}

const XNACK: u8 = 1;
const SRAMECC: u8 = 2;

const fn row(
    name: &'static str,
    elf_number: u8,
    features: u8,
    family: Option<&'static str>,
) -> Processor {
    Processor {
        name,
        elf_number,
        xnack: features & XNACK != 0,
        sramecc: features & SRAMECC != 0,
        family,
    }
}

pub static PROCESSORS: &[Processor] = &[
    row("gfx900", 0x2c, XNACK, Some("gfx9-generic")),
    row("gfx902", 0x2d, XNACK, Some("gfx9-generic")),
    row("gfx904", 0x2e, XNACK, Some("gfx9-generic")),
    row("gfx906", 0x2f, XNACK | SRAMECC, Some("gfx9-generic")),
    row("gfx908", 0x30, XNACK | SRAMECC, None),
    row("gfx909", 0x31, XNACK, Some("gfx9-generic")),
    row("gfx90a", 0x3f, XNACK | SRAMECC, None),
    row("gfx90c", 0x32, XNACK, Some("gfx9-generic")),
    row("gfx942", 0x4c, XNACK | SRAMECC, Some("gfx9-4-generic")),
    row("gfx950", 0x4f, XNACK | SRAMECC, Some("gfx9-4-generic")),
    row("gfx1010", 0x33, XNACK, Some("gfx10-1-generic")),
    row("gfx1011", 0x34, XNACK, Some("gfx10-1-generic")),
    row("gfx1012", 0x35, XNACK, Some("gfx10-1-generic")),
    row("gfx1013", 0x42, XNACK, Some("gfx10-1-generic")),
    row("gfx1030", 0x36, 0, Some("gfx10-3-generic")),
    row("gfx1031", 0x37, 0, Some("gfx10-3-generic")),
    row("gfx1032", 0x38, 0, Some("gfx10-3-generic")),
    row("gfx1033", 0x39, 0, Some("gfx10-3-generic")),
    row("gfx1034", 0x3e, 0, Some("gfx10-3-generic")),
    row("gfx1035", 0x3d, 0, Some("gfx10-3-generic")),
    row("gfx1036", 0x45, 0, Some("gfx10-3-generic")),
    row("gfx1100", 0x41, 0, Some("gfx11-generic")),
    row("gfx1101", 0x46, 0, Some("gfx11-generic")),
    row("gfx1102", 0x47, 0, Some("gfx11-generic")),
    row("gfx1103", 0x44, 0, Some("gfx11-generic")),
    row("gfx1150", 0x43, 0, Some("gfx11-generic")),
    row("gfx1151", 0x4a, 0, Some("gfx11-generic")),
    row("gfx1152", 0x55, 0, Some("gfx11-generic")),
    row("gfx1153", 0x58, 0, Some("gfx11-generic")),
    row("gfx1200", 0x48, 0, Some("gfx12-generic")),
    row("gfx1201", 0x4e, 0, Some("gfx12-generic")),
    row("gfx1250", 0x49, XNACK | SRAMECC, None),
    row("gfx1251", 0x5a, XNACK | SRAMECC, None),
    row("gfx9-generic", 0x51, XNACK, None),
    row("gfx9-4-generic", 0x5f, XNACK | SRAMECC, None),
    row("gfx10-1-generic", 0x52, XNACK, None),
    row("gfx10-3-generic", 0x53, 0, None),
    row("gfx11-generic", 0x54, 0, None),
    row("gfx12-generic", 0x59, 0, None),
];
