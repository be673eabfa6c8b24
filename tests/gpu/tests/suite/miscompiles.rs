//! Programs that go wrong without one of the builder's cures. `docs/internals/faults.md` lists those.

use wavelibc_gpu_tests::{Variant, build, doomed, drain_on_abort, gpu, run_on};
use wavelibc_host::{Launch, Options};

/// Several waves of either size.
const THREADS: u32 = 150;

fn printed(launch: Launch) -> String {
    let code = build(Variant::COMPILER);
    run_on(&gpu(), &code, Options::new(), launch)
        .output
        .stdout()
}

fn hands_over(kernel: &str, more: Option<u32>) {
    let gpu = gpu();
    let words = gpu.buffer::<u32>(THREADS as usize).unwrap();
    let launch = Launch::kernel(kernel).block(THREADS).arg(&words);
    let launch = more.into_iter().fold(launch, Launch::arg);
    run_on(&gpu, &build(Variant::COMPILER), Options::new(), launch);
    let expected: Vec<u32> = (0..THREADS).map(|thread| 1000 + thread / 3 * 3).collect();
    assert_eq!(words.to_vec().unwrap(), expected);
}

#[test]
fn a_barrier_between_two_branches_is_not_copied() {
    hands_over("barrier_in_line", None);
}

#[test]
fn nor_is_the_call_of_a_function_with_a_barrier() {
    hands_over("barrier_in_a_function", Some(2));
}

#[test]
fn nor_is_a_call_through_a_pointer() {
    hands_over("barrier_behind_a_pointer", None);
}

#[test]
fn uniform_halves_survive_a_byte_array() {
    let launch = Launch::kernel("uniform_halves");
    assert_eq!(
        printed(launch.arg(0x1234u16).arg(0xabcdu16)),
        "0x1234 0xabcd\n"
    );
}

#[test]
fn a_product_of_24_bit_factors_keeps_its_masks() {
    let gpu = gpu();
    let rows: Vec<[u64; 3]> = (0..64)
        .map(|n| [u64::MAX - n, 0xfedc_ba98 + n, n])
        .collect();
    let buffer = gpu.buffer_from(&rows).unwrap();
    let launch = Launch::kernel("masked_products").block(64).arg(&buffer);
    run_on(&gpu, &build(Variant::COMPILER), Options::new(), launch);
    let expected = rows
        .iter()
        .map(|&[x, y, sum]| [x, y, sum + (x % (1 << 24)) * (y % (1 << 24))]);
    assert_eq!(buffer.to_vec().unwrap(), expected.collect::<Vec<_>>());
}

#[test]
fn a_byte_is_extended_before_its_bits_are_a_float() {
    let expected = [127i8, -128].map(|byte| format!("{}\n", f32::from_bits(byte as u32).is_nan()));
    let launch = Launch::kernel("byte_as_float").block(2).arg(127u8);
    assert_eq!(printed(launch), expected.concat());
}

#[test]
fn a_narrowed_zero_keeps_its_sign() {
    let launch = Launch::kernel("narrowed_product");
    assert_eq!(printed(launch.arg(-2f32).arg(0f32)), "0x8000\n");
}

#[test]
fn a_kernel_may_end_in_a_trap() {
    doomed(
        1,
        |gpu, options| {
            drain_on_abort()?;
            let mut module = gpu.load(&build(Variant::COMPILER), options)?;
            module.launch(&Launch::kernel("count_then_trap").arg(3u32))
        },
        |remains| {
            assert_eq!(remains.stdout, "0\n1\n2\n");
            remains.assert_failed("the kernel trapped", 1);
        },
    );
}

#[test]
fn code_may_follow_a_trap() {
    let gpu = gpu();
    let sums = gpu.buffer_from(&[1u64, u32::MAX.into()]).unwrap();
    let launch = Launch::kernel("sums_after_a_trap")
        .arg(&sums)
        .arg(2u32)
        .arg(1u64 << 40);
    run_on(&gpu, &build(Variant::COMPILER), Options::new(), launch);
    let added = 2 * 77 + (1 << 40);
    assert_eq!(
        sums.to_vec().unwrap(),
        [1 + added, u64::from(u32::MAX) + added]
    );
}
