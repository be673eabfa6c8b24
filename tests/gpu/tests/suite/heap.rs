//! The heap, from many waves at once.

use std::collections::BTreeMap;
use std::env;

use wavelibc_gpu_tests::{
    Variant, assert_same_lines, build, doomed, gpu, gpu_with, load, run_on, runs,
};
use wavelibc_host::{Launch, Module, Options};

fn exhaust(module: &mut Module, size: usize, threads: u32) {
    module
        .launch(&Launch::kernel("exhaust").block(threads).arg(size))
        .unwrap();
}

#[test]
fn churning_waves_never_overlap_and_give_all_memory_back() {
    const HEAP: usize = 64 << 20;
    let code = build(Variant::LIBC);
    let waves: u32 = env::var("WAVELIBC_HEAP_WAVES").map_or(128, |count| count.parse().unwrap());
    let threads = waves * code.kernel(Some("churn")).unwrap().wave_size;
    for seed in 0..runs(2) {
        let gpu = gpu_with(|settings| settings.seed = seed);
        let (mut module, output) = load(&gpu, &code, Options::new().heap(HEAP));
        let kept = gpu.buffer_from(&vec![0u8; threads as usize]).unwrap();
        for is_last in [0u32, 1] {
            let launch = Launch::kernel("churn").grid(threads / 256).block(256);
            let launch = launch
                .arg(2 * seed as u32 + is_last)
                .arg(&kept)
                .arg(is_last);
            let result = module.launch(&launch);
            assert!(result.is_ok(), "seed {seed}: {:?}", output.reports());
        }
        exhaust(&mut module, HEAP / 10 * 9, 1);
        exhaust(&mut module, HEAP, 1);
        assert_eq!(
            output.stdout(),
            format!("1 {}\n", ::libc::ENOMEM).repeat(2),
            "seed {seed}"
        );
    }
}

#[test]
fn a_full_heap_says_so_once_and_then_serves_another_size() {
    const HEAP: usize = 64 << 10;
    let (mut module, output) = load(&gpu(), &build(Variant::LIBC), Options::new().heap(HEAP));
    for (launches, size) in (1..).zip([32, 2048, 64, 512, 1024]) {
        let before = output.stdout().len();
        exhaust(&mut module, size, 96);
        let count = |line: &str| line.strip_suffix(" 12").unwrap().parse::<usize>().unwrap();
        let blocks: usize = output.stdout()[before..].lines().map(count).sum();
        // Two runs of pages may each be in the other's way for a moment.
        let least = if size > 1024 {
            HEAP / size / 2
        } else {
            HEAP / size
        };
        assert!(
            (least..=HEAP / size).contains(&blocks),
            "{blocks} of {size}"
        );
        let reports = output.reports();
        assert!(
            reports.len() == launches && reports[launches - 1].contains("--heap"),
            "{reports:?}"
        );
    }
}

#[test]
fn the_size_of_a_heap_is_checked() {
    let (gpu, code) = (gpu(), build(Variant::LIBC));
    let error = gpu.load(&code, Options::new().heap(0)).unwrap_err();
    assert!(error.to_string().contains("a heap of 0 bytes"), "{error}");
    let mut module = gpu.load(&code, Options::new().heap(4096)).unwrap();
    let error = module.attach(Options::new().heap(8192)).unwrap_err();
    assert!(error.to_string().contains("4096 bytes already"), "{error}");
    module.attach(Options::new()).unwrap();
}

fn frees_wrongly(size: usize, offset: isize) {
    let launch = Launch::kernel("free_wrongly")
        .block(8)
        .arg(size)
        .arg(offset);
    doomed(
        1,
        |gpu, options| gpu.load(&build(Variant::LIBC), options)?.launch(&launch),
        |remains| {
            assert!(
                remains.reports.contains("thread 3,0,0 freed 0x"),
                "{remains:?}"
            );
            assert_eq!((remains.reports.lines().count(), remains.error.1), (1, 1));
        },
    );
}

#[test]
fn freeing_a_small_block_twice_is_reported() {
    frees_wrongly(40, 0);
}

#[test]
fn freeing_a_large_block_twice_is_reported() {
    frees_wrongly(5000, 0);
}

#[test]
fn freeing_the_middle_of_a_block_is_reported() {
    frees_wrongly(5000, 1024);
}

#[test]
fn freeing_what_is_outside_the_heap_is_reported() {
    frees_wrongly(40, 1 << 40);
}

#[test]
fn rusts_collections_work_in_every_lane() {
    let launch = Launch::kernel("collections").block(70);
    let finished = run_on(&gpu(), &build(Variant::LIBC), Options::new(), launch);
    let line = |id: u32| {
        let mut counts = BTreeMap::<u32, u32>::new();
        let squares = (0..10 * id).map(|n| n * n % 7).filter(|&n| n > 0);
        squares.for_each(|square| *counts.entry(square).or_default() += 1);
        let text: String = ('a'..='z').cycle().take(id as usize).collect();
        format!("{id} 0 {:?} {text}", Vec::from_iter(counts))
    };
    assert_same_lines(&finished.output.stdout(), (0..70).map(line));
}
