//! Large blocks stay possible, and `realloc` is linear.

use wavelibc_build::Builder;
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, EmulatorSettings, Gpu, Launch, Module, Options};

use super::{has_clang, run_c};
use crate::support::*;

fn loaded(processor: &str, heap: usize) -> (Module, Capture) {
    let builder = Builder::new(repository("examples/hello")).gpu(processor);
    let builder = builder.link(repository("host/cli/tests/c/heap_patterns.c"));
    let code = CodeObject::parse(builder.build().unwrap().bytes()).unwrap();
    let mut settings = EmulatorSettings::default();
    settings.weak_memory = true;
    let gpu = Gpu::builder()
        .backend(BackendKind::Emulator)
        .emulator(settings);
    let (gpu, capture) = (gpu.code(&code).open().unwrap(), Capture::new());
    let options = Options::new().heap(heap).sink(capture.clone());
    (gpu.load(&code, options).unwrap(), capture)
}

fn replay(processor: &str, blocks: u32, threads: u32, seeds: u32) {
    const HEAP: u32 = 16 << 20;
    let (mut module, output) = loaded(processor, HEAP as usize);
    let mut launch = |launch: Launch| {
        output.clear();
        let result = module.launch(&launch);
        assert!(result.is_ok(), "{result:?} {:?}", output.reports());
        output.stdout()
    };
    for seed in 0..seeds {
        let play = Launch::kernel("play").grid(blocks).block(threads);
        launch(play.arg(seed).arg(blocks * threads));
        let answer = launch(Launch::kernel("ask").arg(HEAP / 4));
        assert_eq!(answer, "ok\n", "seed {seed}, {blocks} x {threads}");
    }
    launch(Launch::kernel("free_all").block(64));
    assert_eq!(launch(Launch::kernel("ask").arg(HEAP)), "ok\n");
}

#[test]
fn a_quarter_can_be_had_while_under_half_is_in_use() {
    if has_clang("a_quarter_can_be_had_while_under_half_is_in_use") {
        replay("gfx1100", 4, 50, 4);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn it_can_after_every_pattern_in_one_thread_and_in_many() {
    if has_clang("it_can_after_every_pattern_in_one_thread_and_in_many") {
        replay("gfx1100", 1, 1, 12);
        replay("gfx1100", 4, 50, 12);
        replay("gfx942", 2, 128, 12);
    }
}

#[test]
fn appending_is_linear_and_shrinking_gives_the_rest_back() {
    if !has_clang("appending_is_linear_and_shrinking_gives_the_rest_back") {
        return;
    }
    let (mut module, output) = loaded("gfx1100", 64 << 20);
    for (count, largest) in [(1u32, 10_000_000u32), (2, 2_000_000)] {
        let [small, large] = [100_000, largest].map(|size| {
            let launch = Launch::kernel("append").arg(size).arg(count);
            let counts = module.launch(&launch).unwrap().emulator.unwrap();
            counts.wave_instructions as f64 / f64::from(size)
        });
        assert!(large < 1.5 * small, "{count}: {small} and {large} a byte");
    }
    let launch = Launch::kernel("shrink").arg(60u32 << 20).arg(50u32 << 20);
    module.launch(&launch).unwrap();
    assert_eq!(output.stdout(), "1 1\n");
}

#[test]
fn the_emulator_commits_only_what_is_touched() {
    if !has_clang("the_emulator_commits_only_what_is_touched") {
        return;
    }
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        static char zeros[500 << 20];
        int main(int argc, char **argv) {
            volatile unsigned char *block = malloc(1 << 30);
            block[900 << 20] = zeros[argc << 28]++ + 1;
            printf("%x %x\n", block[900 << 20], block[800 << 20]), getchar();
        }"#;
    let (_dir, mut run) = run_c(source, "--heap 12G");
    let (child, line) = first_line(&mut run);
    assert_eq!(line, "1 cd\n");
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes: u64 = peak.unwrap().trim_end_matches("kB").trim().parse().unwrap();
    assert!(kilobytes < 300_000, "{kilobytes} kB");
    assert!(child.wait_with_output().unwrap().status.success());
}
