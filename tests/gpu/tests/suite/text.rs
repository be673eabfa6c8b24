//! What the calls print and return.

use wavelibc_gpu_tests::{
    Variant, assert_same_lines, build, expected_outputs, gpu, load, run, run_on,
};
use wavelibc_host::output::Stream;
use wavelibc_host::{Arg, Failure, Launch, Options};

#[test]
fn kernels_print_the_output_beside_them() {
    let cases = expected_outputs();
    assert!(!cases.is_empty());
    for (kernel, expected) in cases {
        let finished = run(Options::new(), Launch::kernel(&kernel));
        let printed = finished.output.bytes(Stream::Stdout);
        assert_eq!(
            printed.escape_ascii().to_string(),
            expected.escape_ascii().to_string(),
            "{kernel}"
        );
        assert_eq!(finished.output.reports(), [""; 0], "{kernel}");
    }
}

#[test]
fn each_lane_fetches_its_own_formatted_text() {
    let finished = run(
        Options::new(),
        Launch::kernel("format_in_parallel").block(128),
    );
    let texts = (0..128).map(|id| format!("{id}:{:0width$}", 7, width = 5 * id + 1));
    assert_same_lines(
        &finished.output.stdout(),
        texts.map(|text| format!("{} {text}", text.len())),
    );
}

#[test]
fn a_wrong_call_fails_with_one_diagnostic_and_the_next_works() {
    let finished = run(Options::new(), Launch::kernel("wrong_calls").block(2));
    assert_same_lines(
        &finished.output.stdout(),
        ["-1 -1 -1 -1 0", "a=1"]
            .repeat(2)
            .into_iter()
            .map(String::from),
    );
    let reports = finished.output.reports();
    let causes = [
        "\"load %d %\"",
        "\"%n\"",
        "null pointer",
        "at most 2147483647 bytes",
    ];
    assert_eq!(reports.len(), causes.len(), "{reports:?}");
    assert!(
        reports
            .iter()
            .zip(causes)
            .all(|(report, cause)| report.contains(cause)),
        "{reports:?}"
    );
    assert_eq!(finished.report.refused, 8);
}

#[test]
fn a_precision_bounds_what_is_read() {
    let gpu = gpu();
    let text = gpu.buffer_from(&b"wxyz".repeat(1024)).unwrap();
    let launch =
        Launch::kernel("precision_bounds_the_read").arg(Arg::pointer(text.address() + 4096));
    let finished = run_on(&gpu, &build(Variant::DEFAULT), Options::new(), launch);
    assert_eq!(finished.output.stdout(), "xyz|yz|\nxyz\n");
}

#[test]
fn a_call_beyond_the_size_limit_is_refused() {
    let gpu = gpu();
    let text = gpu.buffer::<u8>(16).unwrap();
    let (mut module, output) = load(&gpu, &build(Variant::DEFAULT), Options::new());
    let error = module.launch(&Launch::kernel("too_long").arg(&text));
    let why = "one call's arguments may take at most 128 MiB";
    assert_eq!(
        error.unwrap_err().failure(),
        Some(&Failure::Output(why.into()))
    );
    assert_eq!(output.stdout(), "1\n");
    assert!(matches!(&output.reports()[..], [only] if only.ends_with(why)));
}
