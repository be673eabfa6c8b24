//! HIP waits for every kernel before it frees, and yet memory must come back.

use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use wavelibc_host::{BackendKind, Gpu, HostBuffer, Launch};

use crate::machine::{Machine, PATIENCE, is_readable, small_ring, wait_until};

const HIP: &[BackendKind] = &[BackendKind::Hip];

/// Allocates and drops a buffer that is too large for ROCr to keep. Returns where it was.
fn dropped_buffer(gpu: &Gpu) -> u64 {
    let buffer = gpu.host_buffer(16 << 20).unwrap();
    assert!(is_readable(buffer.address()));
    buffer.address()
}

fn waiting_for(flag: &HostBuffer) -> Launch<'_> {
    Launch::kernel("lines_around_flag")
        .arg(1u32)
        .arg(1u32)
        .arg(flag)
}

#[test]
fn a_time_out_stops_frees_only_on_its_own_gpu_and_only_until_the_kernel_ends() {
    Machine::with("gfx1100,gfx1100").check(HIP, |child| {
        let open = |index| Gpu::builder().backend(child.backend).device(index).open();
        let (gpu, other) = (open(0).unwrap(), open(1).unwrap());
        let mut module = gpu.load(child.code(), small_ring().0).unwrap();
        let flag = gpu.host_buffer(1).unwrap();
        let launch = waiting_for(&flag).timeout(Duration::from_millis(50));
        module.launch(&launch).unwrap_err();

        assert!(!is_readable(dropped_buffer(&other)));
        let kept = dropped_buffer(&gpu);
        assert!(is_readable(kept));
        flag[0].store(1, Ordering::Relaxed);
        wait_until(|| {
            drop(gpu.buffer::<u8>(1));
            !is_readable(kept)
        });
    });
}

#[test]
fn launches_that_always_overlap_still_free() {
    Machine::with("gfx1100").check(HIP, |child| {
        let (gpu, (options, capture)) = (child.gpu(), small_ring());
        let mut modules =
            [options, small_ring().0].map(|options| gpu.load(child.code(), options).unwrap());
        let flags = [(); 2].map(|()| gpu.host_buffer(1).unwrap());
        let [first, second] = &mut modules;
        let is_freed = thread::scope(|scope| {
            let asks = [(first, &flags[0]), (second, &flags[1])].map(|(module, flag)| {
                let (ask, asked) = std::sync::mpsc::channel();
                scope.spawn(move || {
                    for () in asked {
                        module.launch(&waiting_for(flag).timeout(PATIENCE)).unwrap();
                        flag[0].store(0, Ordering::Relaxed);
                    }
                });
                ask
            });
            asks[0].send(()).unwrap();
            wait_until(|| !capture.stdout().is_empty());
            let buffer = dropped_buffer(&gpu);
            // Each kernel is let go 50 ms after the next launch was asked for.
            let is_freed = (0..20).any(|round| {
                let (running, next) = (round % 2, 1 - round % 2);
                asks[next].send(()).unwrap();
                thread::sleep(Duration::from_millis(50));
                flags[running][0].store(1, Ordering::Relaxed);
                wait_until(|| flags[running][0].load(Ordering::Relaxed) == 0);
                !is_readable(buffer)
            });
            flags
                .iter()
                .for_each(|flag| flag[0].store(1, Ordering::Relaxed));
            is_freed
        });
        assert!(is_freed);
    });
}
