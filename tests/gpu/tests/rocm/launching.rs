//! Memory, arguments and sizes: the same on every back end.

use std::sync::atomic::Ordering;

use wavelibc_host::{Arg, BackendKind, Failure, Gpu, Launch, Options};

use crate::machine::{ALL, Child, Machine, ROCM, assert_lines, compiled, small_ring};

#[test]
fn kernels_get_their_memory_arguments_and_sizes() {
    for gpu in ["gfx1100", "gfx942"] {
        Machine::with(gpu).check(&ALL, |child| {
            buffers_and_globals(child);
            sizes(child);
            both_kinds_of_call(child);
        });
    }
}

fn buffers_and_globals(child: &Child) {
    let gpu = child.gpu();
    let mut module = gpu.load_detached(child.code()).unwrap();
    assert_eq!(gpu.buffer::<u8>(4099).unwrap().to_vec().unwrap(), [0; 4099]);
    assert_eq!(gpu.buffer::<u8>(0).unwrap().to_vec().unwrap(), [0u8; 0]);
    // More than one piece of any staging buffer.
    let large: Vec<u32> = (0..(1 << 20) + 3).collect();
    assert!(gpu.buffer_from(&large).unwrap().to_vec().unwrap() == large);

    let mut scale = [0; 4];
    module.read_global("SCALE", &mut scale).unwrap();
    assert_eq!(u32::from_le_bytes(scale), 3);
    module.write_global("SCALE", &5u32.to_le_bytes()).unwrap();
    assert_eq!(
        module
            .write_global("SCALE", &[0; 8])
            .unwrap_err()
            .to_string(),
        "the global \"SCALE\" has 4 bytes, not 8"
    );
    assert_eq!(
        module.write_global("ABSENT", &[0]).unwrap_err().to_string(),
        "the code object has no global named \"ABSENT\""
    );

    let input: Vec<f32> = (0..100u8).map(f32::from).collect();
    let values = gpu.buffer_from(&input).unwrap();
    let launch = Launch::kernel("scale")
        .grid(2)
        .block(64)
        .arg(&values)
        .arg(values.len())
        .arg(true)
        .arg(0.5f64);
    module.launch(&launch).unwrap();
    assert_eq!(
        values.to_vec().unwrap(),
        input.iter().map(|x| -(x * 5.0 + 0.5)).collect::<Vec<_>>()
    );
}

fn sizes(child: &Child) {
    let gpu = child.gpu();
    let mut module = gpu.load_detached(child.code()).unwrap();
    let out = gpu.buffer::<u32>(8).unwrap();
    module
        .launch(
            &Launch::kernel("geometry")
                .grid([2, 3, 4])
                .block([5, 6, 7])
                .dynamic_lds(768)
                .arg(&out),
        )
        .unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 2, 3, 4, 5, 6, 768, 24 * 210]);

    // 30 levels need more than HIP's own 1 KiB, and 100 more than our 16 KiB.
    assert!(child.code().kernel(Some("recurse")).unwrap().dynamic_stack);
    module
        .launch(&Launch::kernel("recurse").arg(30u32).arg(&out))
        .unwrap();
    assert_eq!(out.to_vec().unwrap()[0], (1..=30).sum::<u32>());
    let deep = module.launch(
        &Launch::kernel("recurse")
            .stack(40 << 10)
            .arg(100u32)
            .arg(&out),
    );
    if child.backend == BackendKind::Hip && wavelibc_gpu_tests::rocm_release() < [6, 4] {
        assert!(
            deep.unwrap_err()
                .to_string()
                .ends_with("a thread has at most 16384")
        );
    } else {
        deep.unwrap();
        assert_eq!(out.to_vec().unwrap()[0], (1..=100).sum::<u32>());
    }
}

fn both_kinds_of_call(child: &Child) {
    let (gpu, (options, capture)) = (child.gpu(), small_ring());
    let mut module = gpu.load(child.code(), options).unwrap();
    let outcome = module
        .launch(
            &Launch::kernel("lines")
                .grid(2)
                .block(70)
                .arg(1u32)
                .arg(10u32),
        )
        .unwrap();
    assert_eq!(capture.reports(), [""; 0]);
    assert_lines(&capture.stdout(), "first 1", 140, 10);
    assert_eq!(outcome.report.calls, 1400);
    assert_eq!(
        outcome.emulator.is_some(),
        child.backend == BackendKind::Emulator
    );

    capture.clear();
    let results = gpu.buffer::<i32>(12).unwrap();
    module
        .launch(&Launch::kernel("c_printf").block(12).arg(&results))
        .unwrap();
    let lines: Vec<_> = (0..12).map(|thread| format!("thread {thread}\n")).collect();
    assert_eq!(capture.stdout(), lines.concat());
    assert_eq!(
        results.to_vec().unwrap(),
        lines
            .iter()
            .map(|line| line.len() as i32)
            .collect::<Vec<_>>()
    );
}

#[test]
fn hidden_arguments_are_filled_in_as_hip_does() {
    let Some(code) = compiled("hidden_arguments.c") else {
        return;
    };
    Machine::bare("gfx1100").check(&ALL, |child| {
        let gpu = Gpu::builder().backend(child.backend).open().unwrap();
        let mut module = gpu.load(&code, Options::default()).unwrap();
        let out = gpu.buffer::<u32>(7).unwrap();
        module
            .launch(
                &Launch::new()
                    .grid([2, 3, 4])
                    .block([5, 6, 7])
                    .arg(0u8)
                    .arg(&out),
            )
            .unwrap();
        assert_eq!(out.to_vec().unwrap(), [2, 3, 4, 5, 6, 7, 3]);
    });
}

#[test]
fn printing_needs_no_pcie_atomics() {
    Machine::with("gfx1100")
        .variable("WAVELIBC_MOCK_PCIE_ATOMICS", 0)
        .check(&ROCM, |child| {
            let gpu = child.gpu();
            assert!(!gpu.info().pcie_atomics);
            both_kinds_of_call(child);
            if child.backend == BackendKind::Hsa {
                // The machine would have noticed one.
                let counter = gpu.host_buffer(1).unwrap();
                let error = gpu
                    .load_detached(child.code())
                    .unwrap()
                    .launch(&Launch::kernel("increment").arg(&counter))
                    .unwrap_err();
                assert!(
                    matches!(error.failure(), Some(Failure::Fault(_))),
                    "{error:?}"
                );
                assert_eq!(counter[0].load(Ordering::Relaxed), 0);
            }
        });
}

#[test]
fn a_wrong_launch_is_refused_with_its_cause() {
    Machine::with("gfx1100").check(&[BackendKind::Hsa], |child| {
        let gpu = child.gpu();
        let mut module = gpu.load_detached(child.code()).unwrap();
        let ours = gpu.buffer::<u32>(1).unwrap();
        let foreign = Gpu::builder()
            .backend(BackendKind::Emulator)
            .open()
            .unwrap()
            .buffer::<u32>(1)
            .unwrap();
        let lines = || Launch::kernel("lines").arg(0u32).arg(0u32);
        let increment = || Launch::kernel("increment");
        for (launch, cause) in [
            (Launch::new(), "several kernels"),
            (Launch::kernel("absent"), "print_then_trap"),
            (lines().block(0), "a block of 0 threads is impossible"),
            (
                lines().block([32, 33]),
                "a block of 32x33 threads is impossible",
            ),
            (lines().block([u32::MAX; 3]), "takes 1 to 1024"),
            (lines().grid([1, 0]), "y must be 1 to"),
            (lines().grid(1 << 22).block(1024), "x must be 1 to 4194303"),
            (lines().dynamic_lds(u32::MAX), "bytes of LDS"),
            (
                lines().stack(1 << 20),
                "a stack of 1048576 bytes is impossible",
            ),
            (
                lines().arg(0u32),
                "takes 2 arguments (value of 32 bits, value of 32 bits), but was given 3",
            ),
            (
                Launch::kernel("lines").arg(0u32).arg(0u64),
                "argument 2 of kernel lines must be a value of 32 bits",
            ),
            (Launch::kernel("lines").arg(&ours).arg(0u32), "not a buffer"),
            (increment().arg(0u64), "must be a buffer"),
            (increment().arg(Arg::bytes(&[0; 4])), "not 4 bytes"),
            (increment().arg(&foreign), "a buffer of another GPU"),
        ] {
            let error = module.launch(&launch).unwrap_err();
            assert!(
                error.to_string().contains(cause),
                "{error} does not say {cause:?}"
            );
            assert_eq!(error.exit_status(), 2);
        }
        assert!(ours.write(&[1, 2]).is_err());
        assert!(gpu.buffer::<u64>(usize::MAX).is_err());
        assert!(gpu.buffer::<u8>(1 << 50).is_err());
    });
}
