//! Barriers, fences and atomic operations, under the emulator's weak memory.

use std::path::Path;

use wavelibc_build::Builder;
use wavelibc_host::{BackendKind, CodeObject, EmulatorSettings, Gpu, Launch, Options};

use crate::support::*;

/// Each kernel of `tests/races`, with the cure that it needs and a processor that shows it.
const BARRIERS: &[(&str, &str, &str)] = &[
    ("shared_relay", "waits", "gfx1100"),
    ("global_relay", "waits", "gfx1100"),
    ("sync_threads", "barriers", "gfx942"),
    ("bare_barrier", "barriers", "gfx1100"),
];
const MESSAGES: &[(&str, &str, &str)] = &[
    ("release_store", "waits", "gfx942"),
    ("release_add", "waits", "gfx942"),
    ("sequential_swap", "waits", "gfx942"),
    ("compare_and_swap", "waits", "gfx942"),
    ("device_fence", "waits", "gfx942"),
    ("acquire_add", "fresh-loads", "gfx1100"),
    ("acquire_swap", "fresh-loads", "gfx942"),
    ("acquire_restrict", "fresh-loads", "gfx1100"),
];
const SEEDS: u64 = 8;

fn builder(gpu: &str) -> Builder {
    let sources =
        ["barriers", "messages"].map(|name| repository(&format!("host/cli/tests/races/{name}.c")));
    let builder = Builder::new(repository("examples/hello")).gpu(gpu);
    sources.into_iter().fold(builder, Builder::link)
}

/// Whether every value arrived under every seed.
fn always_arrives(file: &Path, kernel: &str) -> bool {
    let code = CodeObject::parse(std::fs::read(file).unwrap()).unwrap();
    let is_barrier = BARRIERS.iter().any(|case| case.0 == kernel);
    let (grid, block) = if is_barrier { (1, 128) } else { (2, 1) };
    (0..SEEDS).all(|seed| {
        let mut settings = EmulatorSettings::default();
        (settings.weak_memory, settings.seed) = (true, seed);
        let emulator = Gpu::builder().backend(BackendKind::Emulator);
        let gpu = emulator.emulator(settings).code(&code).open().unwrap();
        let wrong = gpu.buffer_from(&[0, 0]).unwrap();
        let launch = Launch::kernel(kernel)
            .grid(grid)
            .block(block)
            .arg(&wrong)
            .arg(1);
        gpu.load(&code, Options::new())
            .unwrap()
            .launch(&launch)
            .unwrap();
        wrong.to_vec().unwrap()[0] == 0
    })
}

#[test]
fn every_value_arrives() {
    if !has_tools("every_value_arrives", &["clang-22"]) {
        return;
    }
    for gpu in processors() {
        let built = builder(gpu).build().unwrap();
        for (kernel, ..) in BARRIERS.iter().chain(MESSAGES) {
            assert!(always_arrives(built.path(), kernel), "{kernel} on {gpu}");
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn each_race_shows_without_its_cure() {
    if !has_tools("each_race_shows_without_its_cure", &["clang-22"]) {
        return;
    }
    let hidden = BARRIERS
        .iter()
        .chain(MESSAGES)
        .filter(|&&(kernel, cure, gpu)| {
            always_arrives(
                builder(gpu).without_cure(cure).build().unwrap().path(),
                kernel,
            )
        });
    assert_eq!(hidden.collect::<Vec<_>>(), [&("", "", ""); 0]);
}

#[test]
fn the_command_shows_a_missing_fence_under_weak_memory() {
    if !has_tools(
        "the_command_shows_a_missing_fence_under_weak_memory",
        &["clang-22"],
    ) {
        return;
    }
    let source = r#"
        #include <gpuintrin.h>
        #include <stdio.h>
        int flag, value;
        __gpu_kernel void unfenced(void) {
            if (__gpu_block_id_x() == 0) {
                value = 42;
                __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
            } else {
                while (!__atomic_load_n(&flag, __ATOMIC_RELAXED)) {}
                printf("%d\n", value);
            }
        }"#;
    let dir = folder(&[("unfenced.c", source.as_bytes())]);
    let mut run = wavelibc("run unfenced.c --backend emulator --grid 2 --weak-memory");
    assert_eq!(run.current_dir(&dir).prints(), "0\n");
}
