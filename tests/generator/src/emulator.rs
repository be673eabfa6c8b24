//! Runs a kernel on the emulator.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use wavelibc_host::output::{Call, Callback};
use wavelibc_host::{Arg, BackendKind, CodeObject, Error, Gpu, Launch, Options};
use wavelibc_wire::target::TargetId;

use crate::{BLOCKS, Kernel, THREADS, Transcript};

pub fn open(gpu: TargetId) -> Result<Gpu, Error> {
    Gpu::builder()
        .backend(BackendKind::Emulator)
        .target(gpu)
        .open()
}

/// Launches `kernel`, and keeps little more than `longest` bytes of each thread's text: a
/// miscompiled loop may print until the time is up.
pub fn run(
    gpu: &Gpu,
    code: &CodeObject,
    kernel: &Kernel,
    timeout: Duration,
    longest: usize,
) -> Result<Transcript, Error> {
    let threads = (BLOCKS * THREADS) as usize;
    let transcript = Arc::new(Mutex::new(vec![String::new(); threads]));
    let filled = Arc::clone(&transcript);
    let sink = Callback::new(move |call: &Call<'_>| {
        let thread = call.origin.block[0] * THREADS + call.origin.thread[0];
        let text = &mut filled.lock().unwrap()[thread as usize];
        if text.len() <= longest {
            text.push_str(&String::from_utf8_lossy(call.text));
        }
    });
    let mut module = gpu.load(code, Options::new().sink(sink))?;

    let shared = gpu.buffer::<u32>(threads)?;
    let mut launch = Launch::kernel(kernel.name())
        .grid(BLOCKS)
        .block(THREADS)
        .timeout(timeout)
        .arg(&shared);
    for value in &kernel.arguments {
        launch = launch.arg(Arg::bytes(&value.to_bytes()));
    }
    module.launch(&launch)?;
    Ok(mem::take(&mut transcript.lock().unwrap()))
}
