//! What can go wrong before a kernel runs, and while it does.

use std::fmt;

/// A request that the emulator refuses.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The emulator does not run this processor.
    #[error("the emulator cannot run {0}; it runs {list}", list = crate::processor::SUMMARY)]
    Processor(String),
    /// No LLVM library that decodes amdgcn was found.
    #[error("the emulator needs LLVM's amdgcn disassembler: {0}")]
    Llvm(String),
    /// The bytes are not a loadable code object.
    #[error("cannot load the code object: {0}")]
    CodeObject(String),
    /// The allocation is too large.
    #[error("cannot allocate {0} bytes of emulated GPU memory")]
    OutOfMemory(u64),
    /// The range is not inside one mapping.
    #[error("{len} bytes at GPU address {address:#x} are not mapped")]
    Unmapped {
        /// The start of the range.
        address: u64,
        /// Its length in bytes.
        len: usize,
    },
    /// The range is empty, is outside the address space or overlaps a mapping.
    #[error("cannot map {len} bytes at GPU address {address:#x}: the range is not free")]
    NotFree {
        /// The start of the range.
        address: u64,
        /// Its length in bytes.
        len: usize,
    },
}

/// Why a dispatch stopped early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaultKind {
    /// A wave executed `s_trap` with this id. `llvm.trap` is 2.
    #[error("trap {0}")]
    Trap(u32),
    /// A wave executed `s_sethalt`, and nothing would ever resume it.
    #[error("the wave halted itself")]
    Halted,
    /// An access to unmapped memory, or a store to a code object's read-only part.
    #[error("memory fault: {} address {address:#x}", if *.write { "store to" } else { "load from" })]
    Memory {
        /// The address of the first lane that failed.
        address: u64,
        /// Whether the access would have changed memory.
        write: bool,
    },
    /// An atomic operation on an address that is not a multiple of its size.
    #[error("misaligned atomic operation at address {0:#x}")]
    MisalignedAtomic(u64),
    /// A scratch access beyond the lane's stack.
    #[error("stack overflow: scratch offset {offset} is beyond the {size} bytes of each lane")]
    StackOverflow {
        /// The offset in the lane's scratch.
        offset: u64,
        /// Scratch bytes per lane.
        size: u32,
    },
    /// A scratch access by a kernel that has to set up its scratch address, and has not.
    #[error("scratch was accessed through an address that is not this wave's")]
    ScratchNotSetUp,
    /// An access beyond the workgroup's LDS.
    #[error("LDS offset {offset} is beyond the {size} bytes of the workgroup")]
    Lds {
        /// The offset in LDS.
        offset: u64,
        /// LDS bytes per workgroup.
        size: u32,
    },
    /// A read-modify-write on host memory that the link does not carry.
    #[error(
        "atomic operation on host memory at {0:#x}: it needs PCIe atomics, \
         which carry only add, swap and compare-and-swap"
    )]
    HostAtomic(u64),
    /// Under weak memory, an instruction named this register while a load to it was in flight.
    #[error("{0} is used before its load was waited for")]
    NotWaitedFor(String),
    /// Every wave spins for ever, and this one has a lane that may hold what it waits for.
    #[error(
        "deadlock: it spins on a lock, and a thread of its own wave that may hold the lock cannot run meanwhile; \
         take and release a lock in one function, with no barrier between"
    )]
    Deadlock,
    /// An instruction that is not valid or not emulated, with the reason.
    #[error("unknown instruction: {0}")]
    UnknownInstruction(String),
    /// The packet or the kernel descriptor is impossible.
    #[error("bad dispatch: {0}")]
    BadDispatch(String),
    /// The caller set the cancel flag.
    #[error("cancelled")]
    Cancelled,
}

/// Why an instruction failed. Boxed, so that the result of every step fits in registers.
pub(crate) type Stop = Box<FaultKind>;

/// The report of a dispatch that stopped early. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What happened.
    pub kind: FaultKind,
    /// The address of the instruction, or 0 if no wave is to blame.
    pub pc: u64,
    /// The instruction's text, if it has one.
    pub instruction: Option<String>,
    /// The function around `pc` with the offset in it, if [`Gpu::load`](crate::Gpu::load) loaded it.
    pub function: Option<String>,
    /// The wave's workgroup.
    pub workgroup: [u32; 3],
    /// The wave's number in its workgroup.
    pub wave: u32,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self {
            kind,
            pc: 0,
            instruction: None,
            function: None,
            workgroup: [0; 3],
            wave: 0,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if self.pc == 0 {
            return Ok(());
        }
        let [x, y, z] = self.workgroup;
        write!(f, " in wave {} of workgroup ({x}, {y}, {z})", self.wave)?;
        match &self.function {
            Some(function) => write!(f, " at {function}")?,
            None => write!(f, " at {:#x}", self.pc)?,
        }
        match &self.instruction {
            Some(text) => write!(f, " (`{text}`)"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}
