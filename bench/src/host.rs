//! The host, from a full ring to bytes written, beside glibc's `fprintf`.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use libc::{FILE, fprintf};
use wavelibc_host::output::{Call, Sink, Writer};
use wavelibc_host::{CodeObject, Gpu, Launch, Options, PrintfKind};

use crate::{Table, allocations, emulator_and_kernels, peers};

const THREADS: usize = 1 << 18;
const ROUNDS: usize = 9;

type Values = fn(&mut Rng) -> f64;

/// Both signs, from 0.001 to a million.
fn ordinary(random: &mut Rng) -> f64 {
    (random.f64() - 0.5) * 10f64.powi(random.i32(-2..7))
}

/// From 1e-300 to 1e300.
fn huge(random: &mut Rng) -> f64 {
    (random.f64() - 0.5) * 10f64.powi(random.i32(-300..300))
}

const WORKLOADS: [(&str, &str, Values); 12] = [
    ("reference", "reference", ordinary),
    ("literal", "literal", ordinary),
    ("two_strings", "two_strings", ordinary),
    ("sixteen_arguments", "sixteen_arguments", ordinary),
    ("one_lane", "one_lane", ordinary),
    ("`%d %8x %-12u`", "integers", ordinary),
    ("`%e`", "exponent", ordinary),
    ("`%g`", "general", ordinary),
    ("`%.17g`", "round_trip", ordinary),
    ("`%f`, huge exponents", "fixed", huge),
    ("`%e`, huge exponents", "exponent", huge),
    ("`%g`, huge exponents", "general", huge),
];

/// Prints what the kernel of this name prints, choosing the format outside the loop.
///
/// # Safety
/// `file` is open.
unsafe fn glibc_lines(file: *mut FILE, kernel: &str, integers: &[i32], floats: &[f64]) {
    macro_rules! each {
        ($step:literal, |$i:pat_param, $x:pat_param| $format:literal $(, $argument:expr)*) => {
            for (&$i, &$x) in integers.iter().zip(floats).step_by($step) {
                // SAFETY: the caller's promise, and the arguments match the format.
                unsafe { fprintf(file, $format.as_ptr() $(, $argument)*) };
            }
        };
    }
    let narrow = |x: f64| f64::from(x as f32);
    match kernel {
        "reference" => each!(1, |i, x| c"i=%d x=%f\n", i, narrow(x)),
        "one_lane" => each!(32, |i, x| c"i=%d x=%f\n", i, narrow(x)),
        "literal" => each!(1, |_, _| c"hello from the kernel\n"),
        "two_strings" => each!(
            1,
            |_, _| c"%s and %s\n",
            c"first".as_ptr(),
            c"the second string".as_ptr()
        ),
        "sixteen_arguments" => each!(
            1,
            |i, x| c"%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n",
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x),
            i,
            narrow(x)
        ),
        "integers" => each!(1, |i, _| c"%d %8x %-12u|\n", i, i, i),
        "fixed" => each!(1, |_, x| c"%f\n", x),
        "exponent" => each!(1, |_, x| c"%e\n", x),
        "general" => each!(1, |_, x| c"%g\n", x),
        _ => each!(1, |_, x| c"%.17g\n", x),
    }
}

struct Case<'a> {
    gpu: &'a Gpu,
    code: &'a CodeObject,
    kernel: &'a str,
    integers: Vec<i32>,
    floats: Vec<f64>,
}

impl Case<'_> {
    /// With a buffer of 64 KiB, as ours has.
    fn glibc(&self, path: &Path) -> Result<Duration> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let mut buffer = vec![0; 64 << 10];
        // SAFETY: the file is checked, and closed before its buffer goes.
        unsafe {
            let file = libc::fopen(path.as_ptr(), c"w".as_ptr());
            ensure!(!file.is_null(), "cannot open {path:?}");
            libc::setvbuf(file, buffer.as_mut_ptr(), libc::_IOFBF, buffer.len());
            let started = Instant::now();
            glibc_lines(file, self.kernel, &self.integers, &self.floats);
            libc::fclose(file);
            Ok(started.elapsed())
        }
    }

    /// A buffered server reads nothing until the kernel has ended. Returns the time, the lines and
    /// the allocations of that drain.
    fn wavelibc(&self, path: &Path, threads: usize) -> Result<(Duration, u64, u64)> {
        let sink = Timed {
            writer: Writer::new(File::create(path)?),
            start: None,
            result: Default::default(),
        };
        let result = sink.result.clone();
        let options = Options::new()
            .kind(PrintfKind::Buffered)
            .buffer(32 << 20)
            .format_threads(threads)
            .sink(sink);
        let (integers, floats) = (
            self.gpu.buffer_from(&self.integers)?,
            self.gpu.buffer_from(&self.floats)?,
        );
        let launch = Launch::kernel(self.kernel)
            .grid(THREADS as u32 / 256)
            .block(256)
            .arg(&integers)
            .arg(&floats);
        let report = self.gpu.load(self.code, options)?.launch(&launch)?.report;
        ensure!(report.dropped == 0, "the ring was too small");
        let &(time, allocations) = result.get().context("nothing was printed")?;
        Ok((time, report.calls, allocations))
    }
}

/// Times a drain from its first call to its end.
struct Timed {
    writer: Writer<File>,
    start: Option<(Instant, u64)>,
    result: Arc<OnceLock<(Duration, u64)>>,
}

impl Sink for Timed {
    fn wants_only_text(&self) -> bool {
        self.writer.wants_only_text()
    }

    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.start
            .get_or_insert_with(|| (Instant::now(), allocations::count()));
        self.writer.write(call)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((started, allocated)) = self.start {
            self.result
                .get_or_init(|| (started.elapsed(), allocations::count() - allocated));
        }
        Ok(())
    }
}

fn sorted_lines(path: &Path) -> Result<Vec<String>> {
    let mut lines: Vec<_> = fs::read_to_string(path)?
        .lines()
        .map(String::from)
        .collect();
    lines.sort_unstable();
    Ok(lines)
}

pub fn report() -> Result<()> {
    let (gpu, code) = emulator_and_kernels()?;
    let [ours, theirs] = ["wavelibc.txt", "glibc.txt"]
        .map(|name| peers::work_folder().map(|folder| folder.join(name)));
    let (ours, theirs, null) = (ours?, theirs?, Path::new("/dev/null"));
    let table = Table::new(
        "host",
        &[
            "Workload",
            "glibc, ns a line",
            "One thread, ns",
            "Ratio",
            "Two threads, ns",
            "Ratio",
            "Allocations, one thread",
        ],
    )?;
    for (name, kernel, values) in WORKLOADS {
        let mut random = Rng::with_seed(1);
        let integers = (0..THREADS)
            .map(|_| random.i32(..) >> random.u32(..31))
            .collect();
        let floats = (0..THREADS).map(|_| values(&mut random)).collect();
        let case = Case {
            gpu: &gpu,
            code: &code,
            kernel,
            integers,
            floats,
        };
        case.glibc(&theirs)?;
        let (mut lines, mut allocations) = (0, 0);
        for threads in [2, 1] {
            (_, lines, allocations) = case.wavelibc(&ours, threads)?;
            ensure!(
                sorted_lines(&ours)? == sorted_lines(&theirs)?,
                "{name}: the texts differ"
            );
        }

        let mut best = [Duration::MAX; 3];
        for _ in 0..ROUNDS {
            best = [
                best[0].min(case.glibc(null)?),
                best[1].min(case.wavelibc(null, 1)?.0),
                best[2].min(case.wavelibc(null, 2)?.0),
            ];
        }
        let [theirs, one, two] = best.map(|time| time.as_nanos() as f64 / lines as f64);
        let [by_one, by_two] = [theirs / one, theirs / two];
        table.row(format!(
            "{name}\t{theirs:.0}\t{one:.0}\t{by_one:.1}\t{two:.0}\t{by_two:.1}\t{allocations}"
        ))?;
    }
    Ok(())
}
