//! What was printed before a trap, a fault or a time-out arrives, by each runtime's real route.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use wavelibc_host::{Arg, BackendKind, Failure, Launch, Options, PrintfKind};

use crate::machine::{ALL, Machine, ROCM, assert_lines, is_readable, small_ring, wait_until};

/// A different processor and schedule from run to run. `WAVELIBC_TEST_RUNS` says how many.
fn machines() -> impl Iterator<Item = Machine> {
    let runs = std::env::var("WAVELIBC_TEST_RUNS")
        .map_or(2, |text| text.parse().expect("a number of runs"));
    (0..runs).map(|run: usize| {
        Machine::with(["gfx1100", "gfx942"][run % 2]).variable("WAVELIBC_MOCK_SEED", run)
    })
}

fn crash(kernel: &str) -> Launch<'static> {
    Launch::kernel(kernel).block(256).arg(9u32)
}

#[test]
fn print_then_trap_on_hsa_loses_nothing_and_leaves_the_gpu_usable() {
    for machine in machines() {
        machine.check(&[BackendKind::Hsa], |child| {
            let (options, capture) = small_ring();
            let mut module = child.gpu().load(child.code(), options).unwrap();
            let error = module.launch(&crash("print_then_trap")).unwrap_err();
            assert!(
                matches!(error.failure(), Some(Failure::Trap(_))),
                "{error:?}"
            );
            assert_eq!(
                (error.outcome().unwrap().report.calls, error.exit_status()),
                (256, 1)
            );
            assert_lines(&capture.stdout(), "first 9", 256, 1);

            capture.clear();
            assert_eq!(
                module
                    .launch(&crash("print_then_panic"))
                    .unwrap_err()
                    .failure(),
                Some(&Failure::Panic)
            );
            assert_lines(&capture.stdout(), "first 9", 256, 1);

            module
                .launch(&Launch::kernel("lines").block(64).arg(1u32).arg(10u32))
                .unwrap();
            assert_lines(&capture.stdout(), "first 1", 64, 10);
        });
    }
}

#[test]
fn print_then_trap_on_hip_loses_nothing_though_hip_aborts() {
    for machine in machines() {
        for exit in machine.run(&[BackendKind::Hip], |child| {
            wavelibc_host::drain_on_abort(|_| {}).unwrap();
            let mut module = child.gpu().load(child.code(), Options::default()).unwrap();
            module.launch(&crash("print_then_trap")).unwrap();
        }) {
            assert!(
                exit.stderr.contains("HSA_STATUS_ERROR_EXCEPTION"),
                "{}",
                exit.stderr
            );
            assert!(!exit.status.success());
            assert_lines(&exit.stdout, "first 9", 256, 1);
        }
    }
}

#[test]
fn a_panic_on_hip_is_written_before_hip_aborts() {
    for exit in Machine::with("gfx1100").run(&[BackendKind::Hip], |child| {
        child
            .gpu()
            .load(child.code(), Options::default())
            .unwrap()
            .launch(&crash("print_then_panic"))
            .unwrap();
    }) {
        assert!(
            exit.stderr.contains("src/lib.rs:")
                && exit.stderr.contains("HSA_STATUS_ERROR_EXCEPTION"),
            "{}",
            exit.stderr
        );
        assert_lines(&exit.stdout, "first 9", 256, 1);
    }
}

#[test]
fn a_page_fault_is_an_error_after_the_output() {
    Machine::with("gfx942").check(&ROCM, |child| {
        let (gpu, (options, capture)) = (child.gpu(), small_ring());
        let mut module = gpu.load(child.code(), options).unwrap();
        let buffer = gpu.buffer::<u32>(1).unwrap();
        // Host memory that was never opened to the GPU.
        let closed = Box::new(0u32);
        let address = &raw const *closed as u64;
        let error = module
            .launch(&crash("print_then_store").arg(Arg::pointer(address)))
            .unwrap_err();
        let page = format!("{:#x}", address & !0xfff);
        assert!(
            matches!(error.failure(), Some(Failure::Fault(text)) if text.contains(&page)),
            "{error:?}"
        );
        assert_lines(&capture.stdout(), "first 9", 256, 1);
        // The driver has evicted every queue, so this would hang if it were tried.
        assert!(
            buffer
                .to_vec()
                .unwrap_err()
                .to_string()
                .contains("after an earlier memory fault")
        );
    });
}

/// ROCr writes no dump for gfx11, and only one in a process.
#[test]
fn only_a_trap_that_the_kernel_has_not_explained_dumps_the_gpus_memory() {
    let cases = [
        ("print_then_trap", PrintfKind::Hostcall, true),
        ("print_then_panic", PrintfKind::Hostcall, false),
        ("print_then_panic", PrintfKind::Buffered, false),
        ("print_then_exit", PrintfKind::Hostcall, false),
    ];
    for (kernel, kind, is_dumped) in cases {
        let folder = tempfile::tempdir().unwrap();
        let machine = Machine::with("gfx942").variable(
            "CASE",
            format!("{kernel} {kind} {}", folder.path().display()),
        );
        let exits = machine.run(&[BackendKind::Hsa], |child| {
            let case = env::var("CASE").unwrap();
            let [kernel, kind, folder] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("{case}");
            };
            env::set_current_dir(folder).unwrap();
            let limit = || fs::read_to_string("/proc/self/limits").unwrap();
            let megabyte = libc::rlimit {
                rlim_cur: 1 << 20,
                rlim_max: 1 << 20,
            };
            // SAFETY: the call only reads the limits.
            assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_CORE, &megabyte) }, 0);
            let before = limit();
            let options = Options::new().kind(kind.parse().unwrap());
            let mut module = child.gpu().load(child.code(), options).unwrap();
            module.launch(&crash(kernel)).unwrap_err();
            assert_eq!(limit(), before);
        });
        for exit in exits {
            assert!(exit.status.success(), "{}", exit.stderr);
            let files = fs::read_dir(&folder).unwrap().count();
            assert_eq!(files, usize::from(is_dumped), "{kernel} {kind}");
            assert!(is_dumped || !exit.stdout.contains("core dump"));
        }
    }
}

#[test]
fn the_cpu_cannot_read_device_memory() {
    Machine::with("gfx1100").check(&[BackendKind::Hsa], |child| {
        let gpu = child.gpu();
        let (device, host) = (gpu.buffer::<u32>(1).unwrap(), gpu.host_buffer(1).unwrap());
        assert_eq!(
            (is_readable(device.address()), is_readable(host.address())),
            (false, true)
        );
    });
}

#[test]
fn a_time_out_ends_the_launch() {
    Machine::with("gfx1100").check(&ALL, |child| {
        let gpu = child.gpu();
        let mut module = gpu.load(child.code(), small_ring().0).unwrap();
        let (flag, limit) = (gpu.host_buffer(1).unwrap(), Duration::from_millis(100));
        let endless = Launch::kernel("lines_around_flag")
            .arg(1u32)
            .arg(2u32)
            .arg(&flag)
            .timeout(limit);
        assert_eq!(
            module.launch(&endless).unwrap_err().failure(),
            Some(&Failure::Timeout(limit))
        );
        // HIP cannot kill a kernel.
        let again = module.launch(&Launch::kernel("lines").arg(1u32).arg(1u32));
        assert_eq!(
            again.is_err(),
            child.backend == BackendKind::Hip,
            "{again:?}"
        );
    });
}

#[test]
fn a_cancelled_launch_has_delivered_its_output() {
    Machine::with("gfx1100").check(&ALL, |child| {
        let (gpu, (options, capture)) = (child.gpu(), small_ring());
        let mut module = gpu.load(child.code(), options).unwrap();
        let (flag, cancel) = (gpu.host_buffer(1).unwrap(), AtomicBool::new(false));
        let endless = Launch::kernel("lines_around_flag")
            .block(64)
            .arg(1u32)
            .arg(2u32)
            .arg(&flag)
            .cancel(&cancel);
        let error = thread::scope(|scope| {
            scope.spawn(|| {
                wait_until(|| capture.stdout().lines().count() == 64);
                cancel.store(true, Ordering::Relaxed);
            });
            module.launch(&endless).unwrap_err()
        });
        assert_eq!(
            (error.failure(), error.outcome().unwrap().report.calls),
            (Some(&Failure::Cancelled), 64)
        );
        assert_lines(&capture.stdout(), "first 1", 64, 1);
    });
}
