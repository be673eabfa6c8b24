//! Ports: where a group of lanes and LLVM's server take turns with one 64-byte packet per lane.
//!
//! Each side has a mailbox in host memory that only it writes. The device owns the packets while
//! the two are equal, and a side hands them over by flipping its own. The lock that keeps two waves
//! out of one port is in device memory.

use core::ptr::null_mut;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use wavelibc_wire::ring::writer::Lanes;

use crate::arch::{self, Wave};

const MAX_PORTS: usize = if cfg!(feature = "llvm-rpc-23") {
    16384
} else {
    4096
};
const PACKET_BYTES: u32 = 64;

type Packet = [u64; 8];

/// The server's operations. On the wire each has `c` as its top byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opcode {
    Exit = 1,
    WriteOut = 2,
    WriteError = 3,
    WriteFile = 4,
    WriteLine = 5,
    Open = 8,
    Close = 9,
    Abort = 13,
    Error = 15,
    ClearError = 16,
    Flush = 19,
    // These three take packed arguments.
    PrintOut = 24,
    PrintError = 25,
    PrintFile = 26,
}

#[repr(C)]
struct Header {
    lanes: u64,
    opcode: u32,
}

/// The runtime overwrites this whole, and refuses a symbol of another size.
#[repr(C)]
struct Client {
    ports: u32,
    #[cfg(feature = "llvm-rpc-23")]
    doorbell: *mut super::doorbell::Doorbell,
    server_mailboxes: *mut u32,
    own_mailboxes: *mut u32,
    headers: *mut Header,
    packets: *mut Packet,
    locks: [u32; MAX_PORTS / 32],
}

/// While a kernel runs, `locks` is only accessed atomically, and nothing writes the other fields.
#[unsafe(export_name = "__llvm_rpc_client")]
static mut CLIENT: Client = Client {
    ports: 0,
    #[cfg(feature = "llvm-rpc-23")]
    doorbell: null_mut(),
    server_mailboxes: null_mut(),
    own_mailboxes: null_mut(),
    headers: null_mut(),
    packets: null_mut(),
    locks: [0; _],
};

#[inline(always)]
fn port_count() -> u32 {
    // SAFETY: nothing writes this field while a kernel runs.
    unsafe { CLIENT.ports }
}

/// Whether LLVM's runtime loaded this code object.
#[inline(always)]
pub fn is_served() -> bool {
    port_count() != 0
}

/// One packet's worth of a run of bytes, which is written whole and clipped.
#[repr(C, align(8))]
pub struct Window {
    packet: [u8; PACKET_BYTES as usize],
    /// The next byte's place in the packet; it wraps around before the packet.
    next: u32,
}

impl Window {
    /// Keeps nothing.
    #[inline(always)]
    pub fn closed() -> Self {
        Self {
            packet: [0; _],
            next: PACKET_BYTES,
        }
    }

    /// Appends at most `i32::MAX` bytes.
    #[cold]
    #[optimize(size)]
    pub fn put(&mut self, bytes: &[u8]) {
        let mut from = (self.next as i32).min(0).unsigned_abs();
        while let Some(&byte) = bytes.get(from as usize)
            && let Some(slot) = self.packet.get_mut(self.next.wrapping_add(from) as usize)
        {
            *slot = byte;
            from += 1;
        }
        self.next = self.next.wrapping_add(bytes.len() as u32);
    }
}

/// An open port. Between its methods the device owns the packets.
pub struct Port {
    wave: Wave,
    opcode: Opcode,
    index: u32,
    /// The value of both mailboxes.
    turn: u32,
}

impl Port {
    /// Runs `talk` on one port for each group of lanes that agree in `opcode` and `group`.
    /// `None` if there is no server.
    #[inline(always)]
    pub fn converse(opcode: Opcode, group: u32, talk: impl Fn(&mut Self) -> u64) -> Option<u64> {
        if !is_served() {
            return None;
        }
        let wave = Wave::arrived();
        let key = group << 8 | opcode as u32;
        let (mut waiting, mut answer) = (true, 0);
        // The loop ends for all lanes at once: if they left it early, its body would be moved after it.
        loop {
            let chosen = waiting & (wave.read_first(wave.ballot(waiting), key) == key);
            let lanes = Wave(wave.ballot(chosen));
            if chosen {
                let mut port = Self::open(lanes, opcode);
                answer = talk(&mut port);
                port.close();
            }
            waiting &= !chosen;
            if wave.ballot(waiting) == 0 {
                return Some(answer);
            }
        }
    }

    /// Every holder of a port is resident and waits only for the server, so one comes free.
    #[inline(always)]
    fn open(wave: Wave, opcode: Opcode) -> Self {
        // Start the waves at different places.
        let start = arch::block_id()[0]
            .wrapping_mul(7)
            .wrapping_add(arch::thread_id()[0] / 32);
        let mut port = Self {
            wave,
            opcode,
            index: wave.broadcast(start.checked_rem(port_count()).unwrap_or(0).into()) as u32,
            turn: 0,
        };
        loop {
            let (word, bit) = port.lock();
            let mut taken = 0;
            if wave.is_leader() {
                taken = word.fetch_or(bit, Relaxed) & bit;
            }
            if wave.broadcast(taken.into()) == 0 {
                break;
            }
            port.index = if port.index + 1 < port_count() {
                port.index + 1
            } else {
                0
            };
            if port.index.is_multiple_of(8) {
                wave.nap();
            }
        }
        // Pairs with the release in `close`. Every conversation ends with the device's turn.
        wave.fence(Acquire);
        port.turn = wave.broadcast(port.mailboxes().0.load(Relaxed).into()) as u32;
        if wave.is_leader() {
            let header = Header {
                lanes: wave.0,
                opcode: u32::from(b'c') << 24 | opcode as u32,
            };
            // SAFETY: the index is below the port count, and the device owns the port.
            unsafe { CLIENT.headers.add(port.index as usize).write(header) };
            // SAFETY: the runtime keeps the doorbell with the ports, and has filled it in.
            #[cfg(feature = "llvm-rpc-23")]
            unsafe { &*CLIENT.doorbell }.ring();
        }
        port
    }

    #[inline(always)]
    fn close(self) {
        self.wave.converge();
        // Pairs with the acquire in `open`.
        self.wave.fence(Release);
        if self.wave.is_leader() {
            let (word, bit) = self.lock();
            word.fetch_and(!bit, Relaxed);
        }
    }

    #[inline(always)]
    fn lock(&self) -> (&'static AtomicU32, u32) {
        let word = self.index as usize % MAX_PORTS / 32;
        // SAFETY: the locks are only accessed atomically.
        (
            unsafe { AtomicU32::from_ptr(&raw mut CLIENT.locks[word]) },
            1 << (self.index % 32),
        )
    }

    /// The device's and the server's.
    #[inline(always)]
    fn mailboxes(&self) -> (&'static AtomicU32, &'static AtomicU32) {
        let index = self.index as usize;
        // SAFETY: the index is below the port count, and the runtime keeps the ports while kernels run.
        unsafe {
            (
                AtomicU32::from_ptr(CLIENT.own_mailboxes.add(index)),
                AtomicU32::from_ptr(CLIENT.server_mailboxes.add(index)),
            )
        }
    }

    #[inline(always)]
    fn packet(&self) -> *mut Packet {
        // SAFETY: each port has a packet for every lane of a wave.
        unsafe {
            CLIENT
                .packets
                .add((self.index * arch::wave_size() + arch::lane_id()) as usize)
        }
    }

    /// Hands the packets to the server and waits for them to come back.
    #[inline(always)]
    fn exchange(&mut self) {
        let (own, server) = self.mailboxes();
        self.turn ^= 1;
        // Every lane releases its own packet. Pairs with the server's acquire after it sees the flip.
        self.wave.fence(Release);
        self.wave.converge();
        if self.wave.is_leader() {
            own.store(self.turn, Relaxed);
        }
        while self.wave.broadcast(server.load(Relaxed).into()) as u32 != self.turn {
            self.wave.nap();
        }
        // Pairs with the server's release before its own flip.
        self.wave.fence(Acquire);
    }

    #[inline(always)]
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// Whether `condition` holds in any lane of the port.
    #[inline(always)]
    pub fn any(&self, condition: bool) -> bool {
        self.wave.ballot(condition) != 0
    }

    /// A word of what the server left in this lane's packet.
    #[inline(always)]
    pub fn answer(&self, word: usize) -> u64 {
        // SAFETY: the device owns the packet, and the index is within it.
        unsafe { self.packet().cast::<u64>().add(word % 8).read() }
    }

    #[inline(always)]
    pub fn send_word(&mut self, word: u64) {
        // SAFETY: the device owns the packet.
        unsafe { self.packet().cast::<u64>().write(word) };
        self.exchange();
    }

    /// Sends a word with a length, then that many bytes: those that `write` gives each time that it
    /// is called. All lanes take as many turns as the longest run needs.
    #[inline(always)]
    pub fn send_run(&mut self, mut write: impl FnMut(&mut Window)) {
        const LENGTH_BYTES: u32 = 8;
        let (mut sent, mut total) = (0, LENGTH_BYTES);
        loop {
            if sent < total {
                let mut window = Window {
                    packet: [0; _],
                    next: LENGTH_BYTES.wrapping_sub(sent),
                };
                write(&mut window);
                // SAFETY: a window starts with a packet's bytes, as aligned.
                let mut packet = unsafe { (&raw const window).cast::<Packet>().read() };
                if sent == 0 {
                    total = window.next;
                    packet[0] = total.wrapping_sub(LENGTH_BYTES).into();
                }
                // SAFETY: the device owns the packet.
                unsafe { self.packet().write(packet) };
            }
            self.exchange();
            sent += PACKET_BYTES;
            if !self.any(sent < total) {
                return;
            }
        }
    }
}
