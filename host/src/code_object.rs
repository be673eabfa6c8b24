//! Reads code objects: AMD ELF files, offload bundles of them, and PTX.
//!
//! The bytes are not trusted. Anything wrong with them is an error, found in time and memory
//! proportional to their size, before a runtime that does trust them sees them.

mod bundle;
mod elf;
mod kernel;
mod metadata;
mod ptx;
mod reach;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use wavelibc_format::Sites;
use wavelibc_wire::process::{FINISH_KERNEL, START_KERNEL};
use wavelibc_wire::target::{Mode, TargetId};

use crate::Error;
use bundle::Bundle;
pub use kernel::{Kernel, Parameter, ParameterKind};

const MAX_SIZE: usize = 256 << 20;

/// The kernels that LLVM makes for AMD of constructors and destructors, where there is no `main`.
pub(crate) const CONSTRUCTORS: &str = "amdgcn.device.init";
pub(crate) const DESTRUCTORS: &str = "amdgcn.device.fini";

/// Marks a whole HIP program of release 3e07bef, which lays out its arguments in another way.
pub(crate) const OLD_HIP_MARK: &str = "__wavelibc_argument_slots";

/// The variables of wavelibc's that a code object may export.
const VARIABLES: [&str; 7] = [
    wavelibc_wire::call::UNSERVED_SYMBOL,
    wavelibc_wire::client::SYMBOL,
    wavelibc_wire::heap::SYMBOL,
    wavelibc_wire::log::LEVEL_SYMBOL,
    wavelibc_wire::process::SYMBOL,
    wavelibc_wire::stack::NEEDS_SYMBOL,
    OLD_HIP_MARK,
];

/// Compiled kernels for one target. Clones share the bytes.
#[derive(Clone)]
pub struct CodeObject {
    image: Arc<Image>,
    bundle: Option<Arc<Bundle>>,
}

struct Image {
    bytes: Vec<u8>,
    target: TargetId,
    version: Option<u32>,
    kernels: Vec<Kernel>,
    /// A program's start and finish, which are not among the kernels.
    around_main: Option<[Kernel; 2]>,
    sites: Arc<Sites>,
    wire_version: Option<u32>,
    uses_llvm_rpc: bool,
    variables: Vec<&'static str>,
}

/// What the reader of one file format finds.
struct Contents {
    target: TargetId,
    version: Option<u32>,
    kernels: Vec<Kernel>,
    sites: Vec<u8>,
    wire_version: Option<u32>,
    uses_llvm_rpc: bool,
    variables: Vec<&'static str>,
}

impl CodeObject {
    /// Reads a file of at most 256 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<CodeObject, Error> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes))
            .map_err(|source| Error::Read {
                path: path.to_owned(),
                source,
            })?;
        CodeObject::new(bytes).map_err(|why| refuse(format!("{}: {why}", path.display())))
    }

    /// Reads bytes, such as those of `include_bytes!`. Of a bundle it shows the first GPU's entry,
    /// and keeps the others for [`for_device`](Self::for_device).
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<CodeObject, Error> {
        let bytes = bytes.as_ref();
        CodeObject::new(bytes[..bytes.len().min(MAX_SIZE + 1)].to_vec()).map_err(refuse)
    }

    fn new(bytes: Vec<u8>) -> Result<CodeObject, String> {
        if bytes.len() > MAX_SIZE {
            return Err(format!(
                "a code object may have at most {} MiB",
                MAX_SIZE >> 20
            ));
        }
        if !bytes.starts_with(bundle::MAGIC) {
            return Ok(CodeObject {
                image: Image::new(bytes)?,
                bundle: None,
            });
        }
        let bundle = Bundle::parse(bytes)?;
        Ok(CodeObject {
            image: Image::new(bundle.first().to_vec())?,
            bundle: Some(Arc::new(bundle)),
        })
    }

    /// The code that runs on `device`: this object, or the best entry of its bundle. The error
    /// names both target IDs and what to build for.
    pub fn for_device(&self, device: &TargetId) -> Result<CodeObject, Error> {
        let mut chosen = self.clone();
        if let Some(entry) = self
            .bundle
            .as_ref()
            .and_then(|bundle| bundle.best_for(device))
        {
            chosen.image = Image::new(entry.to_vec()).map_err(refuse)?;
        }
        if chosen.target().runs_on(device) {
            return Ok(chosen);
        }
        let built_for = list(self.targets().iter().map(TargetId::to_string));
        let mut message = format!(
            "the code object is for {built_for} but the GPU is {device}: build it for {}",
            device.processor()
        );
        let other_xnack = match (self.target().xnack(), device.xnack()) {
            (Mode::On, Mode::Off) => Some(1),
            (Mode::Off, Mode::On) => Some(0),
            _ => None,
        };
        if let Some(value) = other_xnack.filter(|_| self.target().processor().runs_on(device)) {
            message += &format!(" (HSA_XNACK={value} asks the GPU for the other xnack mode)");
        }
        Err(Error::TargetMismatch(message))
    }

    /// The ELF file or PTX text to hand to a runtime.
    pub fn bytes(&self) -> &[u8] {
        &self.image.bytes
    }

    /// The GPU that it was built for.
    pub fn target(&self) -> TargetId {
        self.image.target
    }

    /// The targets of all entries of its bundle, or else its own.
    pub fn targets(&self) -> Vec<TargetId> {
        match &self.bundle {
            Some(bundle) => bundle.targets().collect(),
            None => vec![self.target()],
        }
    }

    /// AMD's code object version, 4 to 6; `None` for PTX.
    pub fn version(&self) -> Option<u32> {
        self.image.version
    }

    /// Its kernels, sorted by name.
    pub fn kernels(&self) -> &[Kernel] {
        &self.image.kernels
    }

    /// The kernel with this name, or the only one. The error lists those present.
    pub fn kernel(&self, name: Option<&str>) -> Result<&Kernel, Error> {
        let kernels = self.kernels();
        let found = match name {
            Some(name) => kernels.iter().find(|kernel| kernel.name == name),
            None => {
                let mut own = kernels
                    .iter()
                    .filter(|kernel| ![CONSTRUCTORS, DESTRUCTORS].contains(&&*kernel.name));
                own.next().filter(|_| own.next().is_none())
            }
        };
        found.ok_or_else(|| {
            let present = list(
                kernels
                    .iter()
                    .map(|kernel| kernel.name.escape_debug().to_string()),
            );
            Error::Invalid(match name {
                _ if kernels.is_empty() => {
                    "the code object has no kernel: mark a function `#[wavelibc::kernel]`, \
                    or write a program with `main`"
                        .to_owned()
                }
                Some(name) => format!("no kernel is named {name:?}; there are: {present}"),
                None => format!("there are several kernels, so name one: {present}"),
            })
        })
    }

    pub(crate) fn has_kernel(&self, name: &str) -> bool {
        self.kernel(Some(name)).is_ok()
    }

    /// Whether the sizes of its dynamic stacks have room for recursion and calls through pointers.
    pub(crate) fn has_stack_reserves(&self) -> bool {
        self.exports(wavelibc_wire::stack::NEEDS_SYMBOL)
            || self.target().vendor() == crate::Vendor::Nvidia
    }

    /// The same code, without the marks that make HIP run its constructors while it loads it, and its
    /// destructors while it unloads it. At those times there is no heap and no server.
    pub(crate) fn with_plain_kernels(&self) -> Result<Self, Error> {
        if !self.has_kernel(CONSTRUCTORS) && !self.has_kernel(DESTRUCTORS) {
            return Ok(self.clone());
        }
        let mut bytes = self.bytes().to_vec();
        // A key and its value, in MessagePack. HIP takes any other kind for a plain kernel.
        for mark in [b"\xa5.kind\xa4init", b"\xa5.kind\xa4fini"] {
            if let Some(start) = memchr::memmem::find(&bytes, mark) {
                bytes[start + mark.len() - 4..][..4].copy_from_slice(b"none");
            }
        }
        Self::parse(bytes)
    }

    /// Whether it was built from a program with C's `main`, which is then its one kernel.
    pub fn is_program(&self) -> bool {
        self.image.around_main.is_some()
    }

    pub(crate) fn around_main(&self) -> Option<&[Kernel; 2]> {
        self.image.around_main.as_ref()
    }

    /// The formats that the macros interned.
    pub fn sites(&self) -> &Arc<Sites> {
        &self.image.sites
    }

    /// The version of the wire format; `None` if wavelibc is not linked in.
    pub fn wire_version(&self) -> Option<u32> {
        self.image.wire_version
    }

    /// Whether its calls go to the server in LLVM's offload runtime, as with the `llvm-rpc` feature.
    pub fn uses_llvm_rpc(&self) -> bool {
        self.image.uses_llvm_rpc
    }

    /// Whether it has this one of the [`VARIABLES`].
    pub(crate) fn exports(&self, variable: &str) -> bool {
        debug_assert!(VARIABLES.contains(&variable));
        self.image.variables.contains(&variable)
    }
}

impl fmt::Debug for CodeObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CodeObject")
            .field("target", &self.target())
            .field("kernels", &self.kernels())
            .finish_non_exhaustive()
    }
}

impl Image {
    fn new(bytes: Vec<u8>) -> Result<Arc<Image>, String> {
        let Contents {
            target,
            version,
            mut kernels,
            sites,
            wire_version,
            uses_llvm_rpc,
            variables,
        } = match &bytes[..] {
            [] => return Err("not a code object: it is empty".into()),
            [0x7f, b'E', b'L', b'F', ..] => elf::parse(&bytes)?,
            _ if ptx::looks_like(&bytes) => ptx::parse(&bytes)?,
            _ => return Err(describe_foreign(&bytes).into()),
        };
        // Another version may lay out its formats differently, so this comes first.
        if let Some(found) = wire_version.filter(|&found| found != wavelibc_wire::VERSION) {
            let remedy = match found < wavelibc_wire::VERSION {
                true => "rebuild it with this release of wavelibc",
                false => "use a host of the same release of wavelibc as the kernel",
            };
            return Err(format!(
                "the code object has wire version {found} but this host reads version {}: {remedy}",
                wavelibc_wire::VERSION
            ));
        }
        let sites = Sites::parse(&sites).map_err(|why| format!("damaged format table: {why}"))?;
        kernels.sort_by(|a, b| a.name.cmp(&b.name));
        let [finish, start] = [FINISH_KERNEL, START_KERNEL]
            .map(|name| kernels.extract_if(.., |kernel| kernel.name == name).next());
        Ok(Arc::new(Image {
            around_main: start.zip(finish).map(Into::into),
            bytes,
            target,
            version,
            kernels,
            sites: Arc::new(sites),
            wire_version,
            uses_llvm_rpc,
            variables,
        }))
    }
}

/// Names the files that people mistake for code objects.
fn describe_foreign(bytes: &[u8]) -> &'static str {
    match bytes {
        [b'C', b'C', b'O', b'B', ..] => {
            "a compressed offload bundle: build it with --no-offload-compress, or unpack it with \
             clang-offload-bundler"
        }
        [0x10, 0xff, 0x10, 0xad, ..] => {
            "an LLVM offload package: take the code object out with llvm-offload-binary"
        }
        [b'B', b'C', 0xc0, 0xde, ..] => {
            "LLVM bitcode, not a code object: compile and link it first"
        }
        [0x50, 0xed, 0x55, 0xba, ..] => "a CUDA fat binary: for NVIDIA only PTX can be read",
        _ if bytes.starts_with(b"!<arch>") => "a static library, not a linked code object",
        _ => "not a code object: it is not an ELF file, an offload bundle or PTX",
    }
}

/// Messages quote the file, which must not be able to break their one line or flood it.
fn refuse(message: String) -> Error {
    let printable = message
        .chars()
        .map(|c| if c.is_control() { '?' } else { c });
    Error::CodeObject(printable.take(1000).collect())
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 200;
    let hidden = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    match hidden {
        0 => shown,
        _ => format!("{shown} and {hidden} more"),
    }
}
