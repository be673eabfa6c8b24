//! An application that owns its HIP module and launches.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use wavelibc_gpu_tests::kernel_crate;
use wavelibc_host::hip::{Attachment, attach};
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, Options, PrintfKind};

use crate::machine::{Child, FOLDER, Machine, assert_lines, small_ring, wait_until};
use hip_attach::{
    call,
    hip::{Handle, Hip},
};

const HIP: &[BackendKind] = &[BackendKind::Hip];

fn application(child: &Child, options: Options) -> (Hip, Handle, Attachment) {
    let hip = Hip::open().unwrap();
    let module = hip.load_module(child.code().bytes()).unwrap();
    // SAFETY: the module comes from that code, and runs nothing yet.
    (
        hip,
        module,
        unsafe { attach(module, child.code(), options) }.unwrap(),
    )
}

#[test]
fn the_example_prints_between_the_hosts_lines() {
    const OBJECT: &str = "WAVELIBC_TEST_EXAMPLE_OBJECT";
    let object = std::env::var(OBJECT).unwrap_or_else(|_| {
        let kernel = Path::new(FOLDER).join("../../examples/hip-attach/kernel");
        wavelibc_build::Builder::new(kernel)
            .gpu("gfx1100")
            .build()
            .unwrap()
            .path()
            .display()
            .to_string()
    });
    for exit in Machine::bare("gfx1100")
        .variable(OBJECT, &object)
        .run(HIP, |_| hip_attach::run(object.as_ref()).unwrap())
    {
        let squares: String = (10..14)
            .map(|n| format!("{n} squared is {}\n", n * n))
            .collect();
        assert_eq!(
            exit.stdout,
            format!("launching\n{squares}done\n"),
            "{}",
            exit.stderr
        );
        assert!(exit.status.success());
    }
}

#[test]
fn the_heap_lasts_from_the_first_attach_to_a_detach() {
    const OBJECT: &str = "WAVELIBC_TEST_LIBC_OBJECT";
    let object = std::env::var(OBJECT).unwrap_or_else(|_| {
        let artifact = wavelibc_build::Builder::new(kernel_crate("libc"))
            .gpu("gfx1100")
            .build();
        artifact.unwrap().path().display().to_string()
    });
    Machine::bare("gfx1100")
        .variable(OBJECT, &object)
        .check(HIP, |_| {
            let code = CodeObject::read(&object).unwrap();
            let (hip, capture) = (Hip::open().unwrap(), Capture::new());
            let module = hip.load_module(code.bytes()).unwrap();
            let count_pages = |options: Options| {
                // SAFETY: the module comes from that code, and its earlier kernels have been drained.
                let mut printer =
                    unsafe { attach(module, &code, options.sink(capture.clone())) }.unwrap();
                hip.launch(module, c"exhaust", 1, std::ptr::null_mut(), &[1024])
                    .unwrap();
                printer.drain().unwrap();
                printer
            };
            drop(count_pages(Options::new().heap(8 << 10)));
            count_pages(Options::new()).detach().unwrap();
            count_pages(Options::new().heap(3 << 10)).detach().unwrap();
            assert_eq!(capture.stdout(), "8 12\n8 12\n3 12\n");
        });
}

#[test]
fn streams_print_at_once_through_one_ring() {
    Machine::with("gfx942").check(HIP, |child| {
        let (options, capture) = small_ring();
        let (hip, module, printer) = application(child, options);
        let flag = child.gpu().host_buffer(1).unwrap();
        let streams = [0, 1].map(|_| hip.create_stream().unwrap());
        for (tag, stream) in (0..).zip(streams) {
            hip.launch(
                module,
                c"lines_around_flag",
                100,
                stream,
                &[tag, 20, flag.address()],
            )
            .unwrap();
        }
        wait_until(|| capture.stdout().lines().count() == 200);
        flag[0].store(1, Ordering::Relaxed);
        assert_eq!(printer.detach().unwrap().calls, 4000);
        assert_lines(&capture.stdout(), "first 0", 100, 20);
        assert_lines(&capture.stdout(), "first 1", 100, 20);
    });
}

#[test]
fn a_blocking_copy_or_free_does_not_stall_the_server() {
    Machine::with("gfx1100").check(HIP, |child| {
        let (options, capture) = small_ring();
        let (hip, module, mut printer) = application(child, options);
        let (default_stream, mut memory, mut word) = (std::ptr::null_mut(), 0, 0);
        // SAFETY: the allocation has the four bytes that are copied, and is freed once.
        unsafe {
            call!(hip, hipMalloc(&mut memory => &mut u64, 4 => usize)).unwrap();
            // Each kernel prints several times what the ring holds, and each call waits for it.
            hip.launch(module, c"lines", 64, default_stream, &[1, 50])
                .unwrap();
            call!(hip, hipMemsetD32(memory => u64, 77 => u32, 1 => usize)).unwrap();
            call!(hip, hipMemcpyDtoH(&mut word => &mut u32, memory => u64, 4 => usize)).unwrap();
            hip.launch(module, c"lines", 64, default_stream, &[2, 50])
                .unwrap();
            call!(hip, hipFree(memory => u64)).unwrap();
        }
        printer.drain().unwrap();
        assert_eq!(word, 77);
        assert_lines(&capture.stdout(), "first 1", 64, 50);
        assert_lines(&capture.stdout(), "first 2", 64, 50);
    });
}

#[test]
fn the_buffered_kind_prints_at_one_call() {
    Machine::with("gfx1100").check(HIP, |child| {
        let capture = Capture::new();
        let options = Options::default()
            .kind(PrintfKind::Buffered)
            .buffer(16 << 10)
            .sink(capture.clone());
        let (hip, module, mut printer) = application(child, options);
        let stream = hip.create_stream().unwrap();
        hip.launch(module, c"lines", 32, stream, &[1, 3]).unwrap();
        hip.launch(module, c"lines", 32, stream, &[2, 3]).unwrap();
        // SAFETY: the call has no preconditions.
        unsafe { call!(hip, hipDeviceSynchronize()) }.unwrap();
        assert_eq!(capture.stdout(), "");
        assert_eq!(printer.drain().unwrap().dropped, 0);
        assert_lines(&capture.stdout(), "first 1", 32, 3);
        assert_lines(&capture.stdout(), "first 2", 32, 3);

        capture.clear();
        hip.launch(module, c"lines", 32, stream, &[3, 100]).unwrap();
        let report = printer.drain().unwrap();
        assert!(report.dropped > 0);
        assert_eq!(
            capture.stdout().lines().count() as u64 + report.dropped,
            3200
        );
    });
}

#[test]
fn dropping_the_printer_under_a_kernel_lets_it_finish() {
    Machine::with("gfx1100").check(HIP, |child| {
        let (options, capture) = small_ring();
        let (hip, module, printer) = application(child, options);
        let flag = child.gpu().host_buffer(1).unwrap();
        hip.launch(
            module,
            c"lines_around_flag",
            64,
            hip.create_stream().unwrap(),
            &[1, 100, flag.address()],
        )
        .unwrap();
        wait_until(|| capture.stdout().lines().count() == 64);
        drop(printer);
        flag[0].store(1, Ordering::Relaxed);
        // SAFETY: the call has no preconditions.
        unsafe { call!(hip, hipDeviceSynchronize()) }.unwrap();
        assert_lines(&capture.stdout(), "first 1", 64, 1);

        // The other order: a new printer, dropped after its module.
        let (options, capture) = small_ring();
        // SAFETY: the module's kernel has ended, and the printer is only dropped after the unload.
        unsafe {
            let mut printer = attach(module, child.code(), options).unwrap();
            let told = format!(
                "{} earlier calls were dropped because no server was attached",
                64 * 99
            );
            assert_eq!(capture.reports(), [told]);
            hip.launch(module, c"lines", 64, hip.create_stream().unwrap(), &[2, 20])
                .unwrap();
            printer.drain().unwrap();
            call!(hip, hipModuleUnload(module => Handle)).unwrap();
        }
        assert_lines(&capture.stdout(), "first 2", 64, 20);
        assert_eq!(capture.stdout().lines().count(), 64 * 20);
    });
}

#[test]
fn calls_after_the_printer_is_dropped_are_reported_at_exit() {
    for exit in Machine::with("gfx1100").run(HIP, |child| {
        let (hip, module, printer) = application(child, Options::new());
        drop(printer);
        let stream = hip.create_stream().unwrap();
        hip.launch(module, c"lines", 64, stream, &[1, 5]).unwrap();
        // SAFETY: the call has no preconditions.
        unsafe { call!(hip, hipDeviceSynchronize()) }.unwrap();
    }) {
        assert_eq!(
            (exit.status.code(), &*exit.stdout, &*exit.stderr),
            (
                Some(0),
                "",
                "wavelibc: at least 320 calls were dropped because the server had gone\n"
            )
        );
    }
}

/// The server sleeps for longer than the process has left, and nobody calls `drain_on_abort`.
#[test]
fn c_calls_that_do_not_wait_outlive_a_trap_a_fault_and_an_exit_without_a_drain() {
    const OBJECT: &str = "WAVELIBC_TEST_SUITE_OBJECT";
    let object = std::env::var(OBJECT).unwrap_or_else(|_| {
        let builder = wavelibc_build::Builder::new(kernel_crate("suite")).gpu("gfx1100");
        builder.build().unwrap().path().display().to_string()
    });
    for end in 0..3 {
        let machine = Machine::bare("gfx1100").variable(OBJECT, &object);
        for exit in machine.variable("END", end).run(HIP, |_| {
            let (code, hip) = (CodeObject::read(&object).unwrap(), Hip::open().unwrap());
            let module = hip.load_module(code.bytes()).unwrap();
            let options = Options::new().poll_interval(Duration::from_secs(1));
            // SAFETY: the module comes from that code, and runs nothing yet.
            let _printer = unsafe { attach(module, &code, options) }.unwrap();
            // It takes a while to fall so fast asleep.
            thread::sleep(Duration::from_millis(1500));
            let end = std::env::var("END").unwrap().parse().unwrap();
            (hip.launch(
                module,
                c"unanswered_then_end",
                64,
                std::ptr::null_mut(),
                &[end],
            ))
            .unwrap();
            // SAFETY: that is the signature in HIP's header.
            unsafe { call!(hip, hipDeviceSynchronize()) }.unwrap();
            std::process::exit(0);
        }) {
            assert_eq!(exit.status.success(), end == 2, "{}", exit.stderr);
            let lines = exit
                .stdout
                .lines()
                .filter(|line| line.parse::<u32>().is_ok());
            assert_eq!(lines.count(), 64, "{end}: {exit:?}", exit = exit.stdout);
        }
    }
}

#[test]
fn constructors_that_ran_without_a_heap_are_refused() {
    const OBJECT: &str = "WAVELIBC_TEST_CONSTRUCTED_OBJECT";
    let object = std::env::var(OBJECT).unwrap_or_else(|_| {
        let source = Path::new(FOLDER).join("../../host/cli/tests/c/lifetime.c");
        let builder =
            wavelibc_build::Builder::new(kernel_crate("../examples/hello")).gpu("gfx1100");
        builder
            .link(source)
            .build()
            .unwrap()
            .path()
            .display()
            .to_string()
    });
    Machine::bare("gfx1100")
        .variable(OBJECT, &object)
        .check(HIP, |_| {
            let code = CodeObject::read(&object).unwrap();
            let module = Hip::open().unwrap().load_module(code.bytes()).unwrap();
            // SAFETY: the module comes from that code, and runs nothing now.
            let error = unsafe { attach(module, &code, Options::new()) }.unwrap_err();
            assert!(error.to_string().contains("constructors"), "{error}");
        });
}
