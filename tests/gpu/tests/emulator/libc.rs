//! What the libc costs, and what is left of it without printing.

use wavelibc_gpu_tests::{Variant, load, run_on};
use wavelibc_host::{Failure, Launch, Options};

use crate::{WORKLOADS, build, emulated};

#[test]
fn malloc_is_small_and_calls_no_host() {
    for processor in ["gfx1100", "gfx942"] {
        let (gpu, variant) = (
            emulated(processor, |_| {}),
            Variant {
                folder: "libc-workloads",
                features: &["malloc"],
            },
        );
        let code = build(variant, processor);
        let kernel = code.kernel(None).unwrap();
        assert!(
            kernel.vgprs <= 32
                && kernel.code_size <= 4000
                && kernel.scratch == 0
                && kernel.lds == 0,
            "{processor}: {kernel:?}"
        );
        let addresses = gpu
            .buffer_from(&vec![0u32; kernel.wave_size as usize])
            .unwrap();
        let finished = run_on(
            &gpu,
            &code,
            Options::new(),
            Launch::new().block(kernel.wave_size).arg(&addresses),
        );
        let instructions = finished.outcome.emulator.unwrap().wave_instructions;
        assert!(
            instructions <= 400 && finished.report.ring_bytes == 0,
            "{processor}: {instructions}"
        );
    }
}

#[test]
fn a_kernel_that_only_prints_has_nothing_of_the_rest() {
    let code = build(WORKLOADS, "gfx1100");
    let module = emulated("gfx1100", |_| {})
        .load(&code, Options::new())
        .unwrap();
    let has = |name| module.read_global(name, &mut []).is_ok();
    assert_eq!(
        ["__wavelibc_client", "__wavelibc_heap", "__wavelibc_process"].map(has),
        [true, false, false]
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn without_printing_the_heap_works_and_the_rest_says_why_not() {
    let gpu = emulated("gfx1100", |_| {});
    let code = build(
        Variant {
            features: &["wavelibc/no-print"],
            ..Variant::LIBC
        },
        "gfx1100",
    );
    let (mut module, output) = load(&gpu, &code, Options::new().heap(8192));
    let results = gpu.buffer::<[i64; 4]>(70).unwrap();
    module
        .launch(
            &Launch::kernel("with_and_without_a_host")
                .block(70)
                .arg(&results),
        )
        .unwrap();
    assert_eq!(
        results.to_vec().unwrap(),
        [[12345, 3, -1, ::libc::ENOSYS.into()]; 70]
    );
    module
        .launch(&Launch::kernel("exhaust").arg(64usize))
        .unwrap();
    let error = module
        .launch(
            &Launch::kernel("free_wrongly")
                .block(4)
                .arg(8usize)
                .arg(0isize),
        )
        .unwrap_err();
    assert_eq!(error.failure(), Some(&Failure::Abort));
    let reports = output.reports();
    assert_eq!(reports.len(), 3);
    for (report, cause) in reports
        .iter()
        .zip(["a clock needs a host", "--heap", "no block in use"])
    {
        assert!(report.contains(cause), "{report}");
    }
}
