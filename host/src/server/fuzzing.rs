//! Plays a broken kernel against the server, for the fuzz target and for a seeded test.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, iter};

use wavelibc_format::Sites;
use wavelibc_wire::call::Op;
use wavelibc_wire::client::Client;
use wavelibc_wire::function::HostFunction;
use wavelibc_wire::record::{Header, REQUEST_SITE, VARIABLE_STRIDE, key, stream};
use wavelibc_wire::ring::{Capacity, PIECE, Stamp, UNIT};
use wavelibc_wire::site::{Descriptor, Kind};
use wavelibc_wire::varargs::Layout;

use super::calls::functions::Functions;
use super::io::console::Console;
use super::io::files::Files;
use super::io::folders::Folders;
use super::io::stdin::{Input, Stdin};
use super::io::streams::Streams;
use super::ring::link::SharedMemory;
use super::ring::region::Region;
use super::service::{Service, Setup};
use crate::output::{Call, Sink};

const CAPACITY: Capacity = Capacity(PIECE);

const SITES: [Descriptor; 6] = [
    site(Kind::C, b"%d %f\n"),
    site(Kind::C, b"%.*s %v2hhx %ls"),
    site(Kind::Rust, b"{:#?}"),
    site(Kind::C, b""),
    site(Kind::Variadic, b"%d %f\n"),
    site(Kind::Variadic, b"%.*s %v2hhx %ls"),
];

const fn site(kind: Kind, text: &[u8]) -> Descriptor<'_> {
    Descriptor {
        kind,
        text,
        file: "k.rs",
        line: 1,
        column: 1,
    }
}

pub(crate) struct Heap(pub(crate) Box<[AtomicU64]>);

impl SharedMemory for Heap {
    fn host(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }

    fn device(&self) -> u64 {
        0x1000
    }
}

struct Discard(bool);

impl Sink for Discard {
    fn write(&mut self, _: &Call<'_>) -> io::Result<()> {
        Ok(())
    }

    fn report(&mut self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn wants_arguments(&self) -> bool {
        self.0
    }
}

/// Gives its arguments back many times, and fails on some.
struct Echo;

impl HostFunction for Echo {
    fn signature(&self) -> &'static str {
        "echo() -> ()"
    }

    fn run(&self, arguments: &[u8], reply: &mut dyn FnMut(&[u8])) -> Result<(), u32> {
        reply(&arguments.repeat(8));
        arguments.first().map(drop).ok_or(1)
    }
}

struct Kernel<'a> {
    script: &'a [u8],
    region: Region,
    client: Client,
}

impl Kernel<'_> {
    fn byte(&mut self) -> u8 {
        self.script.split_off_first().copied().unwrap_or(0)
    }

    fn bytes(&mut self) -> Vec<u8> {
        let len = usize::from(self.byte()).min(self.script.len());
        self.script.split_off(..len).unwrap_or_default().to_vec()
    }

    fn publish(&mut self, mut piece: Vec<u8>, flags: Stamp) {
        piece.resize(piece.len().max(1).next_multiple_of(UNIT as usize), 0);
        let start = self.client.ring.head & !u64::from(UNIT - 1);
        self.client.ring.head = start.wrapping_add(piece.len() as u64);
        self.region.write(CAPACITY.offset(start) as usize, &piece);
        let stamp = self.client.ring.head | (flags | Stamp::PUBLISHED).bits();
        self.region
            .store(CAPACITY.stamp_offset(start) as usize, stamp, Relaxed);
    }

    /// Publishes a well-formed record of one lane, whatever its words mean.
    fn record(&mut self, key: u64, mut words: Vec<u8>) {
        let header = Header {
            key,
            lanes: 1 << 63,
            block: [0; 3],
            block_size: 7 | 2 << 16,
            first_thread: 0,
            stride: VARIABLE_STRIDE,
        };
        words.resize(words.len().next_multiple_of(4), 0);
        let start = header
            .to_words()
            .into_iter()
            .chain([words.len() as u32 / 4]);
        self.publish(
            start.flat_map(u32::to_le_bytes).chain(words).collect(),
            Stamp::empty(),
        );
    }

    fn request(&mut self) {
        // One choice in the table's length and one is an operation that no host knows.
        let op = Op::ALL.get(usize::from(self.byte()) % (Op::ALL.len() + 1));
        let mut scalars = vec![op.map_or(0, |op| op.code())];
        let (room, stream) = (
            u32::from(self.byte()),
            stream::STDIN + u32::from(self.byte() % 4),
        );
        if let Some(op) = op {
            scalars.extend(op.has_output().then_some(8 * room));
            scalars.extend(op.has_stream().then_some(stream));
            scalars.extend((0..op.numbers()).map(|_| u32::from(self.byte() / 64)));
        }
        let mut words: Vec<u8> = scalars.into_iter().flat_map(u32::to_le_bytes).collect();
        for _ in 0..self.byte() % 5 {
            let string = match self.byte() % 8 {
                0 => Echo.signature().into(),
                _ => self.bytes(),
            };
            words.extend(
                (string.len() as u32)
                    .to_le_bytes()
                    .into_iter()
                    .chain(string),
            );
            words.resize(words.len().next_multiple_of(4), 0);
        }
        let mailbox = self.byte() % 70;
        self.record(key(REQUEST_SITE, mailbox.into()), words);
    }
}

/// The low bits of `flags` choose the kind and the sink.
fn with_server(flags: u8, script: &[u8], then: impl FnOnce(&mut Service, &mut Kernel)) {
    let setup = Setup {
        capacity: CAPACITY,
        live: flags & 1 == 0,
        sync: false,
        format_threads: 1,
        epoch: 1,
        layout: Layout::Packed,
    };
    let memory = Heap(
        iter::repeat_with(AtomicU64::default)
            .take(setup.footprint() / 8)
            .collect(),
    );
    // SAFETY: `memory` has that size, and outlives the service and the kernel.
    let region = unsafe { Region::new(&memory, setup.footprint()) };
    let sites =
        Arc::new(Sites::parse(SITES.map(|site| site.encode::<64>()).as_flattened()).unwrap());
    let streams = Streams::new(
        Console::new(Box::new(Discard(flags & 2 != 0))),
        Files::new(Folders::default()),
        Stdin::new(Input::Own(Box::new(&b"12 ab 0x1p3\n"[..]))),
    );
    let functions = Functions::new(vec![Arc::new(Echo)]).unwrap();
    let mut service = Service::new(setup, region, sites, streams, functions);
    let mut kernel = Kernel {
        script,
        region,
        client: service.reopen(),
    };
    then(&mut service, &mut kernel);
}

/// Runs `script` as a kernel's stores, and panics unless the next kernel's line is delivered.
pub fn play(script: &[u8]) {
    with_server(script.first().copied().unwrap_or(0), script, follow_script);
}

fn follow_script(service: &mut Service, kernel: &mut Kernel) {
    let region = kernel.region;
    while !kernel.script.is_empty() {
        let choice = kernel.byte();
        match choice % 8 {
            0 | 1 => kernel.request(),
            2 => {
                let target = if choice & 8 == 0 {
                    stream::STDERR
                } else {
                    stream::FAILURE
                };
                let words = kernel.bytes();
                kernel.record(
                    key(
                        SITES[usize::from(choice >> 5) % SITES.len()].id()
                            | u64::from(choice >> 4 & 1),
                        target,
                    ),
                    words,
                );
            }
            3 => {
                let piece = kernel.bytes();
                kernel.publish(piece, Stamp::from_bits_truncate((choice >> 3).into()));
            }
            4 => {
                let offset = usize::from(kernel.byte()) << 6 | usize::from(choice & 0x38);
                region.write(offset % CAPACITY.footprint(), &kernel.bytes());
            }
            5 => {
                let (offset, byte) = (usize::from(kernel.byte() % 160), kernel.byte());
                bytemuck::bytes_of_mut(&mut kernel.client)[offset] = byte;
            }
            6 => _ = service.poll(),
            _ => {
                service.drain(Some(&kernel.client).filter(|_| choice & 8 == 0), &|| false);
                kernel.client = service.reopen();
            }
        }
    }

    service.drain(Some(&kernel.client), &|| false);
    kernel.client = service.reopen();
    kernel.record(key(SITES[0].id(), stream::STDOUT), vec![0; 8]);
    assert_eq!(service.drain(Some(&kernel.client), &|| false).calls, 1);
}

#[test]
fn an_unknown_operation_is_answered_and_is_no_damage() {
    use wavelibc_wire::call::errno::ENOSYS;
    use wavelibc_wire::mailbox::{Answer, mark_offset};

    with_server(0, &[], |service, kernel| {
        kernel.record(key(REQUEST_SITE, 0), 999u32.to_le_bytes().into());
        service.poll();
        let mailboxes = (kernel.client.mailboxes - kernel.region.device_address()) as usize;
        let mut answer = Answer::default();
        let slot = mailboxes + wavelibc_wire::mailbox::slot_offset(0, 63) as usize;
        kernel
            .region
            .read(slot, bytemuck::bytes_of_mut(&mut answer));
        let mark = kernel
            .region
            .load(mailboxes + mark_offset(0) as usize, Relaxed);
        assert_eq!(
            (answer.value, answer.error, mark),
            (-1, ENOSYS, kernel.client.ring.head)
        );
        let report = service.drain(Some(&kernel.client), &|| false);
        assert_eq!((report.refused, report.damaged), (1, false));
    });
}

#[test]
fn the_server_survives_seeded_noise() {
    const FORMAT_BYTES: &[u8] = b"%%%%*.019$sdlfv2h\0\0\0\x01\x04\x08";
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let byte = |_| match random.bool() {
            true => random.u8(..),
            false => FORMAT_BYTES[random.usize(..FORMAT_BYTES.len())],
        };
        play(&(0..1500).map(byte).collect::<Vec<_>>());
    }
}
