//! Builds the test kernels, and runs them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use fastrand::Rng;
use wavelibc_emulator::{
    Config, Dispatch, Gpu, Image, MemoryKind, Outcome, Statistics, disassemble,
};

/// One of each family.
pub const PROCESSORS: [&str; 5] = ["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];
/// The lanes of a wave on each of them.
pub const LANES: [usize; 5] = [32, 64, 32, 64, 32];
/// The workgroup size that the kernels assume.
pub const GROUP: u32 = 96;

pub const S_NOP: u32 = 0xbf80_0000;

/// Multiplies the number of random inputs, for long runs.
pub fn scale() -> usize {
    std::env::var("WAVELIBC_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a number"))
}

pub fn code(processor: &str) -> &'static [u8] {
    static BUILT: [OnceLock<Vec<u8>>; PROCESSORS.len()] = [const { OnceLock::new() }; _];
    let index = PROCESSORS
        .iter()
        .position(|&known| known == processor)
        .unwrap();
    BUILT[index].get_or_init(|| {
        let builder = wavelibc_build::Builder::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../kernels/emulator"
        ));
        builder.gpu(processor).build().unwrap().bytes().to_vec()
    })
}

/// The test kernels, with `word` in place of each instruction of `function` that `pick` chooses
/// by its text.
pub fn patched(processor: &str, function: &str, word: u32, pick: impl Fn(&str) -> bool) -> Vec<u8> {
    edited(processor, function, pick, |bytes| {
        bytes.as_chunks_mut().0.fill(word.to_le_bytes())
    })
}

/// Like `patched`, with any change to the bytes of the chosen instructions.
pub fn edited(
    processor: &str,
    function: &str,
    pick: impl Fn(&str) -> bool,
    edit: impl Fn(&mut [u8]),
) -> Vec<u8> {
    let mut bytes = code(processor).to_vec();
    let mut listing = disassemble(&bytes).unwrap();
    listing.retain(|listed| listed.function == function);
    for listed in listing.iter().filter(|listed| pick(&listed.text)) {
        edit(&mut bytes[listed.offset..][..listed.len]);
    }
    assert!(
        bytes != code(processor),
        "nothing to patch in {function} on {processor}"
    );
    bytes
}

/// Words that are often at an edge, as integers and as floats of every width.
pub fn awkward_word(rng: &mut Rng) -> u64 {
    let mut float = |exponent_bits: u32, fraction_bits: u32| {
        let top = (1u64 << exponent_bits) - 1;
        let exponents = [
            0,
            1,
            top - 1,
            top,
            top / 2,
            top / 2 + rng.u64(0..15),
            rng.u64(0..=top),
            rng.u64(0..=top),
        ];
        let fractions = [
            0,
            1 << rng.u32(0..64),
            u64::MAX,
            rng.u64(..),
            rng.u64(..),
            rng.u64(..) << rng.u32(0..64),
        ];
        let magnitude = exponents[rng.usize(..8)] << fraction_bits
            | fractions[rng.usize(..6)] & ((1 << fraction_bits) - 1);
        rng.u64(0..2) << (exponent_bits + fraction_bits) | magnitude
    };
    let floats = [
        float(11, 52),
        float(8, 23) << 32 | float(8, 23),
        (0..4).fold(0, |word, _| word << 16 | float(5, 10)),
    ];
    match rng.usize(..8) {
        0 => rng.u64(..),
        1 => rng.u64(..) >> rng.u32(0..64),
        2 => (1u64 << rng.u32(0..64))
            .wrapping_add_signed(rng.i64(-1..=1))
            .wrapping_mul(rng.choice([1, u64::MAX]).unwrap()),
        other => floats[(other - 3) / 2],
    }
}

/// A GPU with one code object loaded.
pub struct Bench {
    pub gpu: Gpu,
    pub image: Image,
}

impl Bench {
    pub fn new(processor: &str) -> Self {
        Self::with(Config::new(processor), code(processor))
    }

    pub fn with(config: Config, code: &[u8]) -> Self {
        let gpu = Gpu::new(config).unwrap();
        let image = gpu.load(code).unwrap();
        Self { gpu, image }
    }

    pub fn upload<const N: usize>(&self, values: impl IntoIterator<Item = [u8; N]>) -> u64 {
        let bytes: Vec<u8> = values.into_iter().flatten().collect();
        let address = self.gpu.allocate(bytes.len()).unwrap();
        self.gpu.write(address, &bytes).unwrap();
        address
    }

    pub fn zeroed(&self, len: usize) -> u64 {
        self.upload(vec![[0]; len])
    }

    fn download<const N: usize>(&self, address: u64, count: usize) -> Vec<[u8; N]> {
        let mut values = vec![[0; N]; count];
        self.gpu.read(address, values.as_flattened_mut()).unwrap();
        values
    }

    pub fn u32s(&self, address: u64, count: usize) -> Vec<u32> {
        self.download(address, count)
            .into_iter()
            .map(u32::from_le_bytes)
            .collect()
    }

    pub fn u64s(&self, address: u64, count: usize) -> Vec<u64> {
        self.download(address, count)
            .into_iter()
            .map(u64::from_le_bytes)
            .collect()
    }

    /// A zeroed page of host memory, and its GPU address.
    pub fn host_page(&self) -> (&'static [AtomicU32; 1024], u64) {
        #[repr(align(4096))]
        struct Page([AtomicU32; 1024]);
        let words = &Box::leak(Box::new(Page([const { AtomicU32::new(0) }; 1024]))).0;
        // SAFETY: the page is leaked, and holds only atomics.
        let address = unsafe {
            self.gpu.map(
                None,
                words.as_ptr().cast_mut().cast(),
                4096,
                MemoryKind::Host,
            )
        };
        (words, address.unwrap())
    }

    /// Every argument takes 8 bytes. The hidden ones are zero.
    pub fn dispatch(&self, kernel: &str, groups: u32, group: u32, arguments: &[u64]) -> Dispatch {
        let descriptor = self.image.symbol(&format!("{kernel}.kd")).expect(kernel);
        let kernarg = self.upload(
            arguments
                .iter()
                .chain(&[0; 32])
                .map(|argument| argument.to_le_bytes()),
        );
        let mut dispatch = Dispatch::new(
            descriptor.address,
            kernarg,
            [groups * group, 1, 1],
            [group as u16, 1, 1],
        );
        dispatch.private_size = 16 << 10;
        dispatch
    }

    pub fn start(&self, dispatch: &Dispatch) -> Outcome {
        self.gpu.run(dispatch, &AtomicBool::new(false))
    }

    pub fn try_run(&self, kernel: &str, groups: u32, group: u32, arguments: &[u64]) -> Outcome {
        self.start(&self.dispatch(kernel, groups, group, arguments))
    }

    pub fn run(&self, kernel: &str, groups: u32, group: u32, arguments: &[u64]) -> Statistics {
        let outcome = self.try_run(kernel, groups, group, arguments);
        if let Err(fault) = outcome.result {
            panic!("{kernel} on {}: {fault}", self.gpu.config().processor);
        }
        outcome.statistics
    }

    /// Runs `host` on a thread of its own once the kernel has set `flag`.
    pub fn run_with_host<T: Send>(
        &self,
        dispatch: &Dispatch,
        flag: &AtomicU32,
        host: impl FnOnce() -> T + Send,
    ) -> (Outcome, T) {
        let ended = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let host = scope.spawn(|| {
                while flag.load(Ordering::Acquire) == 0 && !ended.load(Ordering::Acquire) {
                    std::thread::yield_now();
                }
                host()
            });
            let outcome = self.start(dispatch);
            ended.store(true, Ordering::Release);
            (outcome, host.join().unwrap())
        })
    }

    /// Runs both kernels of a function of three words, and describes their first wrong results.
    pub fn compare(&self, name: &str, on_cpu: impl Fn(u64, u64, u64) -> u64) -> Vec<String> {
        let mut rng = Rng::with_seed(name.bytes().map(u64::from).sum());
        let mut wrong = Vec::new();
        for (suffix, groups, group) in [("", 16 * scale(), GROUP), ("_uniform", 128 * scale(), 1)] {
            let count = groups * group as usize;
            let inputs: Vec<_> = (0..count)
                .map(|_| [(); 3].map(|()| awkward_word(&mut rng)))
                .collect();
            let buffers = [
                self.upload(inputs.as_flattened().iter().map(|word| word.to_le_bytes())),
                self.zeroed(8 * count),
            ];
            let kernel = format!("{name}{suffix}");
            let outcome = self.try_run(&kernel, groups as u32, group, &buffers);
            let mut results = inputs.iter().zip(self.u64s(buffers[1], count));
            if let Err(fault) = outcome.result {
                wrong.push(format!("{kernel}: {fault}"));
            } else if let Some(([a, b, c], got)) =
                results.find(|&(&[a, b, c], got)| on_cpu(a, b, c) != got)
            {
                wrong.push(format!(
                    "{kernel}({a:#x}, {b:#x}, {c:#x}) is {got:#x}, not {:#x}",
                    on_cpu(*a, *b, *c)
                ));
            }
        }
        wrong
    }
}
