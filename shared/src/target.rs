//! Target IDs: which GPU a code object is for, and which GPUs can run it.
//!
//! An ID is a processor with its `sramecc` and `xnack` modes, as in `gfx942:sramecc+:xnack-`, or
//! an NVIDIA architecture such as `sm_90`.

use core::fmt;
use core::str::FromStr;

use crate::processors::{self, PROCESSORS, Processor};

/// Who makes a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vendor {
    /// `gfx…` processors; code objects are ELF files.
    Amd,
    /// `sm_…` architectures; code objects are PTX.
    Nvidia,
}

/// The setting of `xnack` or `sramecc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The processor has no such feature.
    Unsupported = 0,
    /// Code that runs in either mode. This is what leaving the feature out means.
    Any = 1,
    /// Written `-`.
    Off = 2,
    /// Written `+`.
    On = 3,
}

impl Mode {
    /// `+` or `-`, if the mode is fixed.
    pub fn sign(self) -> Option<char> {
        match self {
            Mode::On => Some('+'),
            Mode::Off => Some('-'),
            Mode::Any | Mode::Unsupported => None,
        }
    }

    fn unset(supported: bool) -> Mode {
        if supported {
            Mode::Any
        } else {
            Mode::Unsupported
        }
    }

    fn from_bits(bits: u32, supported: bool) -> Mode {
        match bits & 3 {
            2 if supported => Mode::Off,
            3 if supported => Mode::On,
            _ => Mode::unset(supported),
        }
    }

    fn runs_in(self, device: Mode) -> bool {
        self.sign().is_none() || self == device
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Chip {
    Amd(&'static Processor),
    /// The number of `sm_90a`, and its suffix if it has one.
    Nvidia(u16, Option<char>),
}

/// A GPU, or what a code object asks of one.
///
/// ```
/// use wavelibc_wire::target::TargetId;
///
/// let device: TargetId = "GFX942:xnack-:sramecc+".parse()?;
/// assert_eq!(device.to_string(), "gfx942:sramecc+:xnack-");
/// assert!("gfx9-4-generic".parse::<TargetId>()?.runs_on(&device));
/// assert!(!"gfx942:xnack+".parse::<TargetId>()?.runs_on(&device));
/// # Ok::<(), wavelibc_wire::target::TargetError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetId {
    chip: Chip,
    sramecc: Mode,
    xnack: Mode,
}

const AMD_TRIPLE: &str = "amdgcn-amd-amdhsa";
/// What later releases of LLVM call it.
const NEW_AMD_TRIPLE: &str = "amdgpu-amd-amdhsa";
const NVIDIA_TRIPLE: &str = "nvptx64-nvidia-cuda";
const XNACK_SHIFT: u32 = 8;
const SRAMECC_SHIFT: u32 = 10;
const GENERIC_VERSION_SHIFT: u32 = 24;

impl TargetId {
    /// Every AMD processor known here, generic ones included, with both modes left as any.
    pub fn amd_processors() -> impl Iterator<Item = TargetId> {
        PROCESSORS.iter().map(TargetId::amd)
    }

    fn amd(processor: &'static Processor) -> TargetId {
        TargetId {
            chip: Chip::Amd(processor),
            sramecc: Mode::unset(processor.sramecc),
            xnack: Mode::unset(processor.xnack),
        }
    }

    /// Reads the `e_flags` of an AMD code object of version 4 or later.
    pub fn from_elf_flags(flags: u32) -> Result<TargetId, TargetError> {
        let number = flags as u8;
        let processor = PROCESSORS
            .iter()
            .find(|processor| processor.elf_number == number)
            .ok_or(TargetError::UnknownElfNumber(number))?;
        Ok(TargetId {
            chip: Chip::Amd(processor),
            sramecc: Mode::from_bits(flags >> SRAMECC_SHIFT, processor.sramecc),
            xnack: Mode::from_bits(flags >> XNACK_SHIFT, processor.xnack),
        })
    }

    /// The `e_flags` of a code object for this target; `None` for NVIDIA.
    pub fn elf_flags(&self) -> Option<u32> {
        let Chip::Amd(processor) = self.chip else {
            return None;
        };
        Some(
            u32::from(processor.elf_number)
                | (self.xnack as u32) << XNACK_SHIFT
                | (self.sramecc as u32) << SRAMECC_SHIFT
                | u32::from(self.is_generic()) << GENERIC_VERSION_SHIFT,
        )
    }

    /// Who makes this GPU.
    pub fn vendor(&self) -> Vendor {
        match self.chip {
            Chip::Amd(_) => Vendor::Amd,
            Chip::Nvidia(..) => Vendor::Nvidia,
        }
    }

    /// The Rust and LLVM target.
    pub fn triple(&self) -> &'static str {
        match self.chip {
            Chip::Amd(_) => AMD_TRIPLE,
            Chip::Nvidia(..) => NVIDIA_TRIPLE,
        }
    }

    /// The same processor with both modes left as any. It displays as the bare processor name.
    pub fn processor(&self) -> TargetId {
        match self.chip {
            Chip::Amd(processor) => TargetId::amd(processor),
            Chip::Nvidia(..) => *self,
        }
    }

    /// The `xnack` mode.
    pub fn xnack(&self) -> Mode {
        self.xnack
    }

    /// The `sramecc` mode.
    pub fn sramecc(&self) -> Mode {
        self.sramecc
    }

    /// Both features with their names, in the order in which IDs are written.
    pub fn features(&self) -> [(&'static str, Mode); 2] {
        [("sramecc", self.sramecc), ("xnack", self.xnack)]
    }

    /// Whether this stands for a family of processors, as `gfx11-generic` does.
    pub fn is_generic(&self) -> bool {
        matches!(self.chip, Chip::Amd(processor) if processor.name.ends_with("-generic"))
    }

    /// The generic target whose code this processor runs, if there is one.
    pub fn generic(&self) -> Option<TargetId> {
        match self.chip {
            Chip::Amd(processor) => processors::find(processor.family?).map(TargetId::amd),
            Chip::Nvidia(..) => None,
        }
    }

    /// Lanes in a wave, unless a kernel asks for another size.
    pub fn wave_size(&self) -> u32 {
        match self.chip {
            Chip::Amd(processor) if processor.name.starts_with("gfx9") => 64,
            _ => 32,
        }
    }

    /// Whether code built for `self` can be loaded on `device`.
    pub fn runs_on(&self, device: &TargetId) -> bool {
        let processor_fits = match (self.chip, device.chip) {
            (Chip::Amd(code), Chip::Amd(gpu)) => code == gpu || gpu.family == Some(code.name),
            // The driver compiles PTX for later GPUs, unless it is tied to one or to one family.
            (Chip::Nvidia(code, suffix), Chip::Nvidia(gpu, _)) => match suffix {
                None => code <= gpu,
                Some('f') => code <= gpu && code / 10 == gpu / 10,
                Some(_) => code == gpu,
            },
            _ => false,
        };
        processor_fits && self.xnack.runs_in(device.xnack) && self.sramecc.runs_in(device.sramecc)
    }

    fn parse_processor(name: &str) -> Option<TargetId> {
        let Some(number) = strip_prefix(name, "sm_") else {
            return processors::find(name).map(TargetId::amd);
        };
        let digits = number.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let suffix = match &number[digits.len()..] {
            "" => None,
            "a" | "A" => Some('a'),
            "f" | "F" => Some('f'),
            _ => return None,
        };
        let number = digits.parse().ok()?;
        let plain = (20..1000).contains(&number) && !digits.starts_with(['+', '0']);
        plain.then_some(TargetId {
            chip: Chip::Nvidia(number, suffix),
            sramecc: Mode::Unsupported,
            xnack: Mode::Unsupported,
        })
    }

    fn set_feature(&mut self, text: &str) -> Result<(), TargetError> {
        let processor = self.processor();
        let (name, wanted) = match (text.strip_suffix('+'), text.strip_suffix('-')) {
            (Some(name), _) => (name, Some(Mode::On)),
            (_, Some(name)) => (name, Some(Mode::Off)),
            _ => (text, None),
        };
        let (feature, mode) = if name.eq_ignore_ascii_case("xnack") {
            ("xnack", &mut self.xnack)
        } else if name.eq_ignore_ascii_case("sramecc") {
            ("sramecc", &mut self.sramecc)
        } else {
            return Err(TargetError::UnknownFeature(excerpt(text)));
        };
        *mode = match *mode {
            Mode::Unsupported => return Err(TargetError::Unsupported(processor, feature)),
            Mode::On | Mode::Off => return Err(TargetError::Repeated(feature)),
            Mode::Any => wanted.ok_or(TargetError::NoSign(feature))?,
        };
        Ok(())
    }
}

/// gfx1100: the target when nothing else names one.
impl Default for TargetId {
    fn default() -> TargetId {
        TargetId::amd(processors::find("gfx1100").expect("gfx1100 is in the table"))
    }
}

/// Takes any feature order and letter case, with or without the triple.
impl FromStr for TargetId {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<TargetId, TargetError> {
        let mut id = text.trim();
        let mut triple = None;
        for (name, known) in [
            (AMD_TRIPLE, AMD_TRIPLE),
            (NEW_AMD_TRIPLE, AMD_TRIPLE),
            (NVIDIA_TRIPLE, NVIDIA_TRIPLE),
        ] {
            if let Some(rest) = strip_prefix(id, name).and_then(|rest| rest.strip_prefix('-')) {
                let rest = strip_prefix(rest, "unknown").unwrap_or(rest);
                id = rest.strip_prefix('-').unwrap_or(rest);
                triple = Some(known);
            }
        }
        let mut parts = id.split(':');
        let name = parts.next().unwrap_or_default();
        let mut target = TargetId::parse_processor(name)
            .filter(|target| triple.is_none_or(|triple| triple == target.triple()))
            .ok_or_else(|| TargetError::UnknownProcessor(excerpt(name)))?;
        parts.try_for_each(|feature| target.set_feature(feature))?;
        Ok(target)
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.chip {
            Chip::Amd(processor) => f.write_str(processor.name)?,
            Chip::Nvidia(number, None) => write!(f, "sm_{number}")?,
            Chip::Nvidia(number, Some(suffix)) => write!(f, "sm_{number}{suffix}")?,
        }
        for (name, mode) in self.features() {
            if let Some(sign) = mode.sign() {
                write!(f, ":{name}{sign}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a text or a set of ELF flags is not a target ID.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetError {
    /// No processor has this name.
    UnknownProcessor(heapless::String<40>),
    /// No processor has this number in the ELF flags.
    UnknownElfNumber(u8),
    /// A feature other than `xnack` and `sramecc`.
    UnknownFeature(heapless::String<40>),
    /// The feature has neither `+` nor `-`.
    NoSign(&'static str),
    /// The feature is given twice.
    Repeated(&'static str),
    /// The processor lacks the feature.
    Unsupported(TargetId, &'static str),
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TargetError::UnknownProcessor(name) => write!(
                f,
                "unknown processor {name:?}: expected gfx900 to gfx1251, a family such as \
                 gfx11-generic, or an NVIDIA architecture such as sm_90"
            ),
            TargetError::UnknownElfNumber(number) => write!(
                f,
                "unknown processor {number:#04x} in the ELF flags: gfx900 to gfx1251 are supported"
            ),
            TargetError::UnknownFeature(name) => write!(
                f,
                "unknown target feature {name:?}: expected xnack+, xnack-, sramecc+ or sramecc-"
            ),
            TargetError::NoSign(feature) => {
                write!(f, "write {feature}+ or {feature}-, or leave it out for any")
            }
            TargetError::Repeated(feature) => write!(f, "{feature} is given twice"),
            TargetError::Unsupported(processor, feature) => {
                write!(
                    f,
                    "{processor} has no {feature}: leave it out of the target ID"
                )
            }
        }
    }
}

impl core::error::Error for TargetError {}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn excerpt(text: &str) -> heapless::String<40> {
    heapless::String::try_from(&text[..text.floor_char_boundary(40)]).unwrap_or_default()
}
