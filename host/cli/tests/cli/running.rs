//! `wavelibc run` when all goes well, and the small subcommands.

use std::fs;
use std::io::{self, Read};

use serde_json::Value;

use crate::support::*;

fn words(values: &[u32]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

#[test]
fn scalars_of_every_width_arrive() {
    let mut command = run(
        "scalars --arg i8:-128 --arg u16:0xffff --arg i32:-1_000 --arg u64:18446744073709551615 \
         --arg f32:0.1 --arg f64:-inf --arg bool:true",
    );
    assert_eq!(
        command.prints(),
        "-128 65535 -1000 18446744073709551615 0.1 -inf true\n"
    );
}

#[test]
fn buffers_come_from_files_and_go_back() {
    let dir = folder(&[("a.bin", &words(&[10, 20])), ("b.bin", &words(&[1, 2]))]);
    for (arguments, file, expected) in [
        ("--arg buf:1K --arg out:8:c.bin", "c.bin", [1, 1]),
        ("--arg in:a.bin --arg inout:b.bin:d.bin", "d.bin", [12, 23]),
        ("--arg in:a.bin --arg inout:b.bin", "b.bin", [12, 23]),
    ] {
        run(&format!("add --block 2 {arguments}"))
            .current_dir(&dir)
            .prints();
        assert_eq!(
            fs::read(dir.path().join(file)).unwrap(),
            words(&expected),
            "{arguments}"
        );
    }
}

#[test]
fn the_two_streams_stay_apart_and_in_order() {
    let apart = run("streams").ends_with(0);
    assert_eq!(
        (&apart.stdout[..], &apart.stderr[..]),
        ("one\nthree\n", "two\n")
    );
    for flag in ["", "--sync", "--printf-kind buffered"] {
        let (mut reader, writer) = io::pipe().unwrap();
        run(&format!("streams {flag}"))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .ends_with(0);
        let mut together = String::new();
        reader.read_to_string(&mut together).unwrap();
        assert_eq!(together, "one\ntwo\nthree\n");
    }
}

#[test]
fn stats_count_what_was_delivered_and_dropped() {
    let dir = folder(&[]);
    let stats = |flags: &str| -> (usize, Value) {
        let flags =
            format!("flood --block 64 --arg u32:50 --arg buf:4 --buffer 4K --stats s.json {flags}");
        let lines = run(&flags)
            .current_dir(&dir)
            .output()
            .unwrap()
            .stdout
            .split(|&b| b == b'\n')
            .count()
            - 1;
        (
            lines,
            serde_json::from_slice(&fs::read(dir.path().join("s.json")).unwrap()).unwrap(),
        )
    };
    let (lines, live) = stats("");
    assert_eq!(lines, 3200);
    assert_eq!(
        [&live["calls"], &live["dropped"], &live["round_trips"]],
        [3200, 0, 0]
    );
    assert!(live["ring_bytes"].as_u64().unwrap() >= 3200 * 8, "{live}");
    assert!(live["wave_instructions"].as_u64().unwrap() > 100, "{live}");
    assert_eq!(stats("--sync").1["round_trips"], 100);
    let (lines, buffered) = stats("--printf-kind buffered");
    assert!(lines < 3200);
    assert_eq!(
        [&buffered["calls"], &buffered["dropped"]],
        [lines, 3200 - lines]
    );
}

#[test]
fn files_are_written_only_where_allowed() {
    let dir = folder(&[]);
    run("write_file --arg str:out.csv")
        .current_dir(&dir)
        .ends_with(9);
    assert!(!dir.path().join("out.csv").exists());
    run("write_file --arg str:out.csv --allow-dir .")
        .current_dir(&dir)
        .ends_with(0);
    assert_eq!(fs::read(dir.path().join("out.csv")).unwrap(), b"a,b\n");
}

#[test]
fn a_seed_fixes_the_order_of_waves() {
    let order = |seed| run(&format!("groups --grid 8 --block 64 --seed {seed}")).prints();
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn without_a_gpu_the_emulator_is_announced_but_not_tested_unasked() {
    let devices = wavelibc("devices").prints();
    assert_holds(
        &devices,
        &[
            "hsa",
            "hip",
            "cuda",
            "emulator 0: gfx1100",
            "PCIe atomics: no",
        ],
    );
    if devices
        .lines()
        .filter(|line| line.contains(": none: "))
        .count()
        < 3
    {
        return;
    }
    let finished = wavelibc("run --kernel ids")
        .arg(KERNELS.path())
        .ends_with(0);
    assert_eq!(
        (&finished.stdout[..], finished.stderr.lines().count()),
        ("0\n", 1)
    );
    assert_holds(&finished.stderr, &["emulat", "gfx1100"]);
    wavelibc("run --kernel ids --block 2000")
        .arg(KERNELS.path())
        .is_refused(&["2000"]);
    wavelibc("selftest").is_refused(&["no GPU", "--backend emulator"]);
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    for subcommand in [
        "",
        "new",
        "build",
        "run",
        "inspect",
        "selftest",
        "completions",
    ] {
        assert_holds(
            &wavelibc(&format!("{subcommand} --help")).prints(),
            &["Example"],
        );
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_holds(
            &wavelibc(&format!("completions {shell}")).prints(),
            &["printf-kind", "emulator"],
        );
    }
}

#[test]
fn the_manual_names_every_flag() {
    let manual = fs::read_to_string(repository("docs/reference/command.md")).unwrap();
    for subcommand in ["build", "run", "selftest"] {
        let help = wavelibc(&format!("{subcommand} --help")).prints();
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        assert_holds(
            &manual,
            &words
                .filter(|word| word.starts_with("--"))
                .collect::<Vec<_>>(),
        );
    }
}
