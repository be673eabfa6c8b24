//! Nothing that the application does meanwhile may stall a kernel that prints.

use std::sync::atomic::Ordering;
use std::{mem, thread};

use wavelibc_host::{Gpu, Launch};

use crate::machine::{ALL, Machine, PATIENCE, ROCM, assert_lines, small_ring, wait_until};

#[test]
fn code_objects_and_gpus_print_at_once() {
    let machine = Machine::with("gfx1100,gfx942")
        .and_object("gfx1100", Some("other"))
        .and_object("gfx942", None);
    machine.check(&ROCM, |child| {
        let gpus = [0, 0, 1].map(|index| {
            Gpu::builder()
                .backend(child.backend)
                .device(index)
                .open()
                .unwrap()
        });
        let flags = gpus.each_ref().map(|gpu| gpu.host_buffer(1).unwrap());
        let mut captures = Vec::new();
        thread::scope(|scope| {
            for ((gpu, code), flag) in gpus.iter().zip(&child.objects).zip(&flags) {
                let (options, capture) = small_ring();
                let mut module = gpu.load(code, options).unwrap();
                let launch = Launch::kernel("lines_around_flag")
                    .block(64)
                    .arg(7u32)
                    .arg(20u32)
                    .arg(flag);
                scope.spawn(move || module.launch(&launch.timeout(PATIENCE)).unwrap());
                captures.push(capture);
            }
            wait_until(|| {
                captures
                    .iter()
                    .all(|capture| capture.stdout().lines().count() == 64)
            });
            flags
                .iter()
                .for_each(|flag| flag[0].store(1, Ordering::Relaxed));
        });
        for (capture, prefix) in captures.iter().zip(["first 7", "other 7", "first 7"]) {
            assert_lines(&capture.stdout(), prefix, 64, 20);
            assert_eq!(capture.stdout().lines().count(), 64 * 20);
        }
    });
}

#[test]
fn a_printer_and_a_buffer_are_dropped_while_another_kernel_waits_for_this_thread() {
    Machine::with("gfx1100").check(&ALL, |child| {
        let (gpu, (options, capture)) = (child.gpu(), small_ring());
        let mut busy = gpu.load(child.code(), options).unwrap();
        let idle = gpu.load(child.code(), small_ring().0).unwrap();
        let (flag, buffer) = (
            gpu.host_buffer(1).unwrap(),
            gpu.buffer_from(&[1, 2, 3]).unwrap(),
        );
        thread::scope(|scope| {
            let launch = Launch::kernel("lines_around_flag")
                .block(64)
                .arg(1u32)
                .arg(20u32)
                .arg(&flag);
            scope.spawn(move || busy.launch(&launch.timeout(PATIENCE)).unwrap());
            wait_until(|| !capture.stdout().is_empty());
            assert_eq!(buffer.to_vec().unwrap(), [1, 2, 3]);
            drop((idle, buffer));
            flag[0].store(1, Ordering::Relaxed);
        });
        assert_lines(&capture.stdout(), "first 1", 64, 20);
    });
}

#[test]
fn a_server_that_is_swapped_away_and_dropped_takes_no_ring_with_it() {
    Machine::with("gfx1100").check(&ALL, |child| {
        let (gpu, (options, capture)) = (child.gpu(), small_ring());
        let mut busy = gpu.load(child.code(), options).unwrap();
        let mut other = gpu.load(child.code(), small_ring().0).unwrap();
        mem::swap(busy.server().unwrap(), other.server().unwrap());
        let flag = gpu.host_buffer(1).unwrap();
        thread::scope(|scope| {
            let launch = Launch::kernel("lines_around_flag")
                .block(64)
                .arg(1u32)
                .arg(20u32)
                .arg(&flag);
            scope.spawn(move || busy.launch(&launch.timeout(PATIENCE)).unwrap());
            wait_until(|| !capture.stdout().is_empty());
            drop(other);
            flag[0].store(1, Ordering::Relaxed);
        });
        assert_lines(&capture.stdout(), "first 1", 64, 20);
    });
}
