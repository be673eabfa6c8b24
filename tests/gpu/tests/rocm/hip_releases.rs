//! Where HIP's releases differ.

use std::env;

use wavelibc_host::{BackendKind, Failure, Gpu, Launch, Options};

use crate::machine::{Machine, assert_lines, compiled, small_ring};

const HIP: &[BackendKind] = &[BackendKind::Hip];

fn hip(release: &str, gpus: &'static str) -> Machine {
    Machine::with(gpus).variable("WAVELIBC_MOCK_ROCM", release)
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_sticky_error_hides_neither_the_output_nor_the_ending() {
    for kernel in ["print_then_trap", "print_then_panic", "print_then_exit"] {
        hip("7.2.4", "gfx1100")
            .variable("KERNEL", kernel)
            .check(HIP, |child| {
                let (kernel, (options, capture)) = (env::var("KERNEL").unwrap(), small_ring());
                let gpu = child.gpu();
                let buffer = gpu.buffer_from(&[1, 2, 3]).unwrap();
                let mut module = gpu.load(child.code(), options).unwrap();
                let launch = Launch::kernel(&kernel).block(256).arg(9u32);
                let error = module.launch(&launch).unwrap_err();
                match (&*kernel, error.failure()) {
                    ("print_then_trap", Some(Failure::Trap(_)))
                    | ("print_then_panic", Some(Failure::Panic))
                    | ("print_then_exit", Some(Failure::Exit(9))) => {}
                    _ => panic!("{kernel}: {error:?}"),
                }
                assert_eq!(error.outcome().unwrap().report.calls, 256);
                assert_lines(&capture.stdout(), "first 9", 256, 1);
                assert_eq!(buffer.to_vec().unwrap(), [1, 2, 3]);

                let again = module.launch(&launch).unwrap_err();
                assert!(again.outcome().is_none() && again.to_string().contains("error 719"));
                capture.clear();
                drop(module);
                assert_eq!(capture.reports(), [""; 0]);
            });
    }
}

#[test]
fn a_large_stack_is_refused_only_where_hip_would_silently_give_less() {
    Machine::with("gfx942").check(HIP, |child| {
        let gpu = child.gpu();
        let mut module = gpu.load_detached(child.code()).unwrap();
        let sum = gpu.buffer::<u32>(1).unwrap();
        let launch =
            |depth: u32, stack| Launch::kernel("recurse").arg(depth).arg(&sum).stack(stack);
        // The kernel checks its stack against the size that HIP has really given it.
        let (limit, depth) = match wavelibc_gpu_tests::rocm_release() < [6, 4] {
            true => (16_384, 40),
            false => (130_992, 400),
        };
        let error = module
            .launch(&launch(depth, limit + 1))
            .unwrap_err()
            .to_string();
        assert!(error.ends_with(&format!("at most {limit}")), "{error}");
        module.launch(&launch(depth, limit)).unwrap();
        assert_eq!(sum.to_vec().unwrap(), [depth * (depth + 1) / 2]);
    });
}

#[test]
fn a_hostcall_buffer_without_pcie_atomics_is_named_as_the_cause() {
    let Some(code) = compiled("indirect_call.c") else {
        return;
    };
    let machine = Machine::bare("gfx1100").variable("WAVELIBC_MOCK_PCIE_ATOMICS", 0);
    machine.check(HIP, |child| {
        let gpu = Gpu::builder().backend(child.backend).open().unwrap();
        let mut module = gpu.load(&code, Options::new()).unwrap();
        let error = module
            .launch(&Launch::kernel("call").arg(0u64))
            .unwrap_err();
        let error = error.to_string();
        assert!(
            error.contains("401") && error.contains("needs PCIe atomics"),
            "{error}"
        );
    });
}
