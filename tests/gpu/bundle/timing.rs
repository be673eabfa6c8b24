//! The same line through `printf!` and through CUDA's printf, each in its own process with standard
//! output in a file.

use std::io::{Read, Seek};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, ptr};

use wavelibc_host::{Launch, Options};

use crate::{CUDAS, OURS, Result};

const BLOCK: u32 = 256;
/// The kernel is timed alone with this share of the lines, which by default fits the 4 MiB ring.
const SHORT_SHARE: u32 = 8;
const SHORT_RUNS: u32 = 5;

struct Figures {
    lines_per_second: f64,
    kernel_seconds: f64,
}

fn grids(lines: u32) -> (u32, u32) {
    let long = lines.div_ceil(BLOCK);
    (long, long.div_ceil(SHORT_SHARE))
}

pub fn compare(lines: u32) -> Result<()> {
    let (long, short) = grids(lines);
    let show = |name: &str, figures: &Figures| {
        println!(
            "{name:<12} {:>12.0} lines/s for {} lines; kernel {:.3} ms for {}",
            figures.lines_per_second,
            long * BLOCK,
            figures.kernel_seconds * 1e3,
            short * BLOCK
        );
    };
    let ours = measure(OURS, lines)?;
    show("printf!", &ours);
    if crate::on_cuda() {
        let cudas = measure(CUDAS, lines)?;
        show("CUDA printf", &cudas);
        let (speed, kernel) = (
            ours.lines_per_second / cudas.lines_per_second,
            ours.kernel_seconds / cudas.kernel_seconds,
        );
        let verdict = |met| if met { "met" } else { "MISSED" };
        println!(
            "{speed:.1} times the lines per second (target 10: {})",
            verdict(speed >= 10.0)
        );
        println!(
            "{kernel:.2} times the kernel time (target 1 at most: {})",
            verdict(kernel <= 1.0)
        );
    }
    Ok(())
}

/// Runs [`time`] in a child, and accepts its figures only if every line is there and right.
fn measure(code: &str, lines: u32) -> Result<Figures> {
    let mut file = tempfile::tempfile()?;
    let child = Command::new(env::current_exe()?)
        .args(["time", code, &lines.to_string()])
        .stdout(file.try_clone()?)
        .output()?;
    let said = String::from_utf8_lossy(&child.stderr);
    let figures = said
        .lines()
        .last()
        .and_then(|line| line.split_once(' '))
        .filter(|_| child.status.success());
    let (total, kernel) = figures.ok_or_else(|| format!("timing {code} failed: {said}"))?;

    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    let (long, short) = grids(lines);
    let threads = (0..=SHORT_RUNS)
        .flat_map(|_| 0..short * BLOCK)
        .chain(0..long * BLOCK);
    let mut expected: Vec<_> = threads
        .map(|i| format!("i={i} x={:.6}", i as f32 * 0.25))
        .collect();
    let mut printed: Vec<_> = text.lines().collect();
    expected.sort_unstable();
    printed.sort_unstable();
    if printed != expected {
        return Err(format!(
            "{code} printed {} lines, which are not the {} expected",
            printed.len(),
            expected.len()
        )
        .into());
    }
    Ok(Figures {
        lines_per_second: f64::from(long * BLOCK) / total.parse::<f64>()?,
        kernel_seconds: kernel.parse()?,
    })
}

/// Prints, then says on standard error how long the long launch took and the median short kernel.
pub fn time(name: &str, lines: u32) -> Result<()> {
    let code = crate::code(name)?;
    let gpu = crate::gpu(&code)?;
    let (mut module, kernel) = if name == CUDAS {
        // Room for 512 bytes a line, twice what CUDA's default size and count suggest.
        enlarge_cudas_fifo((lines as usize * 512).max(1 << 20))?;
        (gpu.load_detached(&code)?, "reference_function")
    } else {
        (gpu.load(&code, Options::new())?, "reference_macro")
    };
    let mut launch = |grid: u32| -> Result<Duration> {
        let outcome = module.launch(
            &Launch::kernel(kernel)
                .grid(grid)
                .block(BLOCK)
                .timeout(Duration::from_secs(20)),
        )?;
        // SAFETY: null means every stream. CUDA prints through C's standard output.
        unsafe { libc::fflush(ptr::null_mut()) };
        Ok(outcome.elapsed)
    };
    let (long, short) = grids(lines);
    launch(short)?;
    let mut kernels = (0..SHORT_RUNS)
        .map(|_| launch(short))
        .collect::<Result<Vec<_>>>()?;
    kernels.sort();
    let start = Instant::now();
    launch(long)?;
    eprintln!(
        "{} {}",
        start.elapsed().as_secs_f64(),
        kernels[kernels.len() / 2].as_secs_f64()
    );
    Ok(())
}

/// Must come before the first module that prints is loaded.
fn enlarge_cudas_fifo(bytes: usize) -> Result<()> {
    const LIMIT_PRINTF_FIFO_SIZE: u32 = 1;
    let mut context = 0usize;
    // SAFETY: the types are those of cuda.h, and the back end has initialised the driver.
    let statuses = unsafe {
        let cuda = libloading::Library::new("libcuda.so.1")?;
        [
            cuda.get::<unsafe extern "C" fn(&mut usize, i32) -> i32>(b"cuDevicePrimaryCtxRetain")?(
                &mut context,
                0,
            ),
            cuda.get::<unsafe extern "C" fn(usize) -> i32>(b"cuCtxSetCurrent")?(context),
            cuda.get::<unsafe extern "C" fn(u32, usize) -> i32>(b"cuCtxSetLimit")?(
                LIMIT_PRINTF_FIFO_SIZE,
                bytes,
            ),
        ]
    };
    match statuses {
        [0, 0, 0] => Ok(()),
        _ => Err(format!("cannot enlarge CUDA's printf FIFO: errors {statuses:?}").into()),
    }
}
