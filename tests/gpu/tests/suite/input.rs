//! Reading: from many threads, in few round trips, and only what was granted.

use std::fs;
use std::io::{self, Cursor, Write};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::Duration;

use ::libc::{EACCES, EINVAL, EISDIR, ENOENT};
use wavelibc_gpu_tests::{
    Variant, assert_same_lines, backend, build, gpu, gpu_with, load, run_on, runs,
};
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, Failure, Gpu, Launch, Module, Options};

/// A module whose stream has `bytes`: as a file, or as standard input.
fn reading(gpu: &Gpu, bytes: &[u8], is_file: bool) -> (Module, Capture) {
    let (folder, code) = (tempfile::tempdir().unwrap(), build(Variant::LIBC));
    if !is_file {
        return load(
            gpu,
            &code,
            Options::new().stdin(Cursor::new(bytes.to_vec())),
        );
    }
    fs::write(folder.path().join("input"), bytes).unwrap();
    let options = Options::new().allow_read(folder.path());
    let (mut module, output) = load(gpu, &code, options.working_dir(folder.path()));
    module.launch(&Launch::kernel("open_input")).unwrap();
    (module, output)
}

fn noise(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

fn lines(count: u32) -> impl Iterator<Item = String> {
    (0..count).map(|at| format!("{at:05} {:05}", at * 7))
}

fn text_of(lines: impl Iterator<Item = String>) -> Vec<u8> {
    lines.flat_map(|line| (line + "\n").into_bytes()).collect()
}

#[test]
fn threads_that_share_a_stream_get_each_line_whole_and_once() {
    for is_file in [true, false] {
        let (mut module, output) = reading(&gpu(), &text_of(lines(600)), is_file);
        module
            .launch(&Launch::kernel("share_lines").grid(2).block(70))
            .unwrap();
        assert_same_lines(&output.stdout(), lines(600));
    }
}

/// The round trips that it took to see each of `bytes` once.
fn share_bytes(gpu: &Gpu, bytes: &[u8], is_file: bool, launch: Launch, mixes: bool) -> u64 {
    let (counts, mut expected) = (gpu.buffer_from(&[0u32; 256]).unwrap(), [0; 256]);
    bytes
        .iter()
        .for_each(|&byte| expected[usize::from(byte)] += 1);
    let launch = launch.arg(&counts).arg(u32::from(mixes));
    let outcome = reading(gpu, bytes, is_file).0.launch(&launch).unwrap();
    assert_eq!(counts.to_vec().unwrap(), expected);
    outcome.report.round_trips
}

#[test]
fn threads_that_share_a_stream_get_each_byte_once() {
    for seed in 0..runs(2) {
        let gpu = gpu_with(|settings| settings.seed = seed);
        for (blocks, threads) in [(1, 1), (2, 1), (3, 2), (2, 70)] {
            let launch = Launch::kernel("share_bytes").grid(blocks).block(threads);
            share_bytes(&gpu, &noise(1500), seed % 2 == 0, launch, true);
        }
    }
}

#[test]
fn reading_takes_few_round_trips() {
    let gpu = gpu();
    // One processor is enough for the long runs.
    let scale = if wavelibc_gpu_tests::target().to_string() == "gfx1100"
        && backend() == BackendKind::Emulator
    {
        1
    } else {
        16
    };
    let trips = share_bytes(
        &gpu,
        &noise((1 << 20) / scale),
        true,
        Launch::kernel("share_bytes"),
        false,
    );
    assert!(trips <= 1000 / scale as u64, "getc: {trips}");

    let bytes = noise((16 << 20) / scale);
    let (mut module, output) = reading(&gpu, &bytes, true);
    let buffer = gpu.buffer::<u8>(bytes.len()).unwrap();
    let outcome = module
        .launch(&Launch::kernel("read_block").arg(&buffer).arg(bytes.len()))
        .unwrap();
    assert!(buffer.to_vec().unwrap() == bytes && output.stdout() == format!("{}\n", bytes.len()));
    assert!(
        outcome.report.round_trips <= 80 / scale as u64,
        "fread: {outcome:?}"
    );

    let scans = reading(&gpu, &text_of(lines(50)), true)
        .0
        .launch(&Launch::kernel("share_lines"))
        .unwrap();
    assert_eq!(scans.report.round_trips, 51);
    println!("getc: {trips}, fread: {}", outcome.report.round_trips);
}

#[test]
fn a_read_that_is_given_up_leaves_its_bytes_to_the_next_launch() {
    if backend() != BackendKind::Emulator {
        // Only the emulator can end a kernel and go on.
        return;
    }
    let (reader, mut writer) = io::pipe().unwrap();
    let (mut module, output) = load(&gpu(), &build(Variant::LIBC), Options::new().stdin(reader));
    writer.write_all(b"00001 ").unwrap();
    let launch = || Launch::kernel("share_lines");
    let error = module
        .launch(&launch().timeout(Duration::from_millis(500)))
        .unwrap_err();
    assert!(matches!(error.failure(), Some(Failure::Timeout(_))));
    writer.write_all(b"00002\n").unwrap();
    drop(writer);
    module.launch(&launch()).unwrap();
    assert_eq!(output.stdout(), "00001 00002\n");
}

#[test]
fn no_path_link_or_mode_reaches_what_was_not_granted() {
    let root = tempfile::tempdir().unwrap();
    let at = |path: &str| root.path().join(path);
    let files = ["secret", "read/file", "write/file", "write/both/file"];
    for file in files {
        fs::create_dir_all(at(file).parent().unwrap()).unwrap();
        fs::write(at(file), file).unwrap();
    }
    for (link, target) in [
        ("read/absolute", at("secret")),
        ("read/relative", "../secret".into()),
        ("read/up", "..".into()),
        ("read/inner", "file".into()),
        ("write/both/out", "../file".into()),
        ("write/both/up", "..".into()),
        ("write/both/dangling", "../new".into()),
        ("write/away", "../secret".into()),
    ] {
        symlink(target, at(link)).unwrap();
    }
    assert!(
        std::process::Command::new("mkfifo")
            .arg(at("read/pipe"))
            .status()
            .unwrap()
            .success()
    );

    let gpu = gpu();
    let reach = |path: &Path, mode: &str| {
        let [path, mode] = [path.to_str().unwrap(), mode]
            .map(|text| gpu.buffer_from(format!("{text}\0").as_bytes()).unwrap());
        let options = Options::new()
            .allow_read(at("read"))
            .allow_read(at("write/both"))
            .allow_dir(at("write"))
            .working_dir(at("read"))
            .buffer(4096)
            .heap(4096);
        let finished = run_on(
            &gpu,
            &build(Variant::LIBC),
            options,
            Launch::kernel("reach").arg(&path).arg(&mode),
        );
        finished.output.stdout().trim_end().to_owned()
    };
    let (null, failed) = (
        |error| format!("null {error}"),
        |error| format!("-1 {error}"),
    );
    let cases = [
        ("read/file", "r", "read/file".into()),
        ("read/inner", "r", "read/file".into()),
        ("write/both/file", "r+", "write/both/file".into()),
        ("write/both/file", "=r", "write/both/file".into()),
        ("write/file", "a", "nothing".into()),
        ("read/absent", "r", null(ENOENT)),
        ("read/pipe", "r", null(EINVAL)),
        ("write/both/.", "r+", null(EISDIR)),
        ("write/both/dangling", "a+", null(EACCES)),
    ];
    let unreadable = [
        "secret",
        "absent",
        "read/../secret",
        "read/absolute",
        "read/relative",
        "read/up/secret",
        "write/file",
        "write/both/out",
        "write/both/up/file",
    ];
    let denied = (unreadable
        .iter()
        .flat_map(|&path| ["r", "r+", "w+", "a+"].map(|mode| (path, mode))))
    .chain([
        ("read/file", "r+"),
        ("read/file", "w"),
        ("write/away", "a"),
        ("write/file", "=r"),
        ("write/file", "=a+"),
    ]);
    let unchanged = [
        ("secret", "-"),
        ("read/file", "-"),
        ("write/../secret", "-"),
        ("read/file", ">../write/moved"),
        ("write/file", ">moved"),
        ("write/file", ">../write/both/moved"),
        ("write/file", ">../write/both/up/both/moved"),
        ("write/both/up/file", ">../write/both/moved"),
        ("write/away", ">../write/both/moved"),
        ("write/both", ">../write/moved"),
    ];
    let cases = (cases.into_iter())
        .chain(denied.map(|(path, mode)| (path, mode, null(EACCES))))
        .chain(unchanged.map(|(path, mode)| (path, mode, failed(EACCES))));
    for (path, mode, expected) in cases {
        assert_eq!(reach(&at(path), mode), expected, "{path} {mode}");
    }
    assert_eq!(reach("file".as_ref(), "r"), "read/file");
    assert_eq!(reach("../secret".as_ref(), "r"), null(EACCES));
    assert_eq!(reach("../file".as_ref(), "r"), null(EACCES));
    for file in files {
        assert_eq!(fs::read_to_string(at(file)).unwrap(), file);
    }
    assert!(!at("write/new").exists());
}
