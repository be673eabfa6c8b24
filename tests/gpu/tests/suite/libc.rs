//! `errno`, and the libc where no host answers.

use ::libc::{EBADF, EDOM, ENOSYS, ENOTCONN, ERANGE};
use wavelibc_gpu_tests::{Variant, build, gpu, load, run_on};
use wavelibc_host::{Gpu, Launch, Module, Options, PrintfKind};

#[test]
fn each_thread_has_its_own_errno_and_strtok() {
    let gpu = gpu();
    let errors = gpu.buffer::<i32>(400).unwrap();
    let launch = Launch::kernel("own_errno").grid(2).block(200).arg(&errors);
    run_on(&gpu, &build(Variant::LIBC), Options::new(), launch);
    assert_eq!(
        errors.to_vec().unwrap(),
        [ERANGE, EDOM, EBADF, 0].repeat(100)
    );
}

#[track_caller]
fn assert_time_gives(gpu: &Gpu, module: &mut Module, result: i64, error: i32) {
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
        [[12345, 3, result, error.into()]; 70]
    );
}

#[test]
fn what_needs_no_host_works_without_one() {
    let (gpu, code) = (gpu(), build(Variant::LIBC));
    assert_time_gives(&gpu, &mut load(&gpu, &code, Options::new()).0, 0, 0);
    assert_time_gives(&gpu, &mut gpu.load_detached(&code).unwrap(), -1, ENOTCONN);

    let (mut module, output) = load(&gpu, &code, Options::new().kind(PrintfKind::Buffered));
    assert_time_gives(&gpu, &mut module, -1, ENOSYS);
    assert!(matches!(&output.reports()[..], [only] if only.contains("a clock needs an answer")));
}
