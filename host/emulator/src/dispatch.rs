//! One kernel launch, and what it reports.

use std::ops::AddAssign;

use crate::Fault;

/// A kernel launch: the fields of an AQL dispatch packet, and where that packet is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispatch {
    /// The address of the kernel descriptor (the symbol `NAME.kd`).
    pub kernel: u64,
    /// The address of the kernel arguments, hidden ones included.
    pub kernarg: u64,
    /// The size of the grid, in work-items.
    pub grid: [u32; 3],
    /// The size of a workgroup, in work-items.
    pub group: [u16; 3],
    /// Scratch bytes per lane. The descriptor's fixed size applies if it is larger.
    pub private_size: u32,
    /// LDS bytes per workgroup. The descriptor's fixed size applies if it is larger.
    pub group_size: u32,
    /// The address of the packet. With `None` the emulator makes a packet for the kernel to read.
    pub packet: Option<u64>,
    /// The address of the queue. With `None` the emulator makes one that holds the apertures.
    pub queue: Option<u64>,
    /// The packet's index in its queue.
    pub id: u64,
}

impl Dispatch {
    /// A launch with the descriptor's scratch and LDS sizes. `grid` counts work-items.
    pub fn new(kernel: u64, kernarg: u64, grid: [u32; 3], group: [u16; 3]) -> Self {
        Self {
            kernel,
            kernarg,
            grid,
            group,
            private_size: 0,
            group_size: 0,
            packet: None,
            queue: None,
            id: 0,
        }
    }

    /// Reads an AQL kernel dispatch packet. The caller then sets `packet`, `queue` and `id`.
    pub fn from_packet(packet: &[u8; 64]) -> Self {
        let field = |at: usize, len: usize| crate::memory::little_endian(&packet[at..at + len]);
        Self {
            private_size: field(24, 4) as u32,
            group_size: field(28, 4) as u32,
            ..Self::new(
                field(32, 8),
                field(40, 8),
                [12, 16, 20].map(|at| field(at, 4) as u32),
                [4, 6, 8].map(|at| field(at, 2) as u16),
            )
        }
    }

    pub(crate) fn to_packet(&self) -> [u8; 64] {
        const DISPATCH_WITH_SYSTEM_FENCES: u16 = 0x1402;
        let dimensions = self.grid.iter().rposition(|&n| n > 1).unwrap_or(0) as u16 + 1;
        let mut packet = [0; 64];
        let mut put = |at: usize, bytes: &[u8]| packet[at..at + bytes.len()].copy_from_slice(bytes);
        put(0, &DISPATCH_WITH_SYSTEM_FENCES.to_le_bytes());
        put(2, &dimensions.to_le_bytes());
        for axis in 0..3 {
            put(4 + 2 * axis, &self.group[axis].to_le_bytes());
            put(12 + 4 * axis, &self.grid[axis].to_le_bytes());
        }
        put(24, &self.private_size.to_le_bytes());
        put(28, &self.group_size.to_le_bytes());
        put(32, &self.kernel.to_le_bytes());
        put(40, &self.kernarg.to_le_bytes());
        packet
    }
}

/// How a dispatch ended.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Outcome {
    /// `Ok` if every wave reached its end.
    pub result: Result<(), Fault>,
    /// What was executed, up to the fault if there was one.
    pub statistics: Statistics,
    /// The wave that faulted or, after a cancellation, all that had started and not ended, oldest first.
    pub stopped: Vec<Position>,
}

/// Where a wave was when its dispatch stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The wave's workgroup.
    pub workgroup: [u32; 3],
    /// The id in that workgroup of the work-item whose access failed, or else of the first active one.
    pub item: [u32; 3],
    /// The address of the instruction that failed, that it waits at, or that comes next.
    pub pc: u64,
    /// The addresses of the calls that it is inside, innermost first, up to 64.
    pub callers: Vec<u64>,
    /// Whether it waits for other waves at a barrier.
    pub at_barrier: bool,
}

macro_rules! statistics {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Exact counts for one dispatch. An instruction counts once per wave, however many
        /// lanes are active.
        ///
        /// Only `wave_instructions` and `sleeps` include waiting: the trips round a loop in
        /// which the wave executed `s_sleep`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Statistics {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Statistics {
            /// Every count with its field's name.
            pub fn fields(&self) -> impl Iterator<Item = (&'static str, u64)> {
                [$((stringify!($name), self.$name),)*].into_iter()
            }
        }

        impl AddAssign for Statistics {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

statistics! {
    /// Waves started.
    waves,
    /// Instructions executed.
    wave_instructions,
    /// Instructions executed, waiting aside.
    working_instructions,
    /// Those of them that the vector unit runs on `f64`.
    double_instructions,
    /// `s_sleep` instructions executed.
    sleeps,
    /// Load instructions that read host memory, other than the kernel arguments and the packet.
    host_loads,
    /// Store instructions that wrote host memory.
    host_stores,
    /// Read-modify-write instructions on host memory.
    host_atomics,
    /// Bytes that stores wrote to host memory, over all lanes.
    host_bytes_stored,
    /// Cache write-back instructions.
    write_backs,
    /// Cache invalidate instructions.
    invalidates,
}
