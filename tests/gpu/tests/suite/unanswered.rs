//! C calls whose results are not used: they do not wait, and nothing else about them changes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use wavelibc_gpu_tests::{Variant, assert_same_lines, build, doomed, gpu, run, run_on};
use wavelibc_host::output::{Call, Callback, Stream, Value};
use wavelibc_host::{Launch, Options, PrintfKind};

/// What `every_unanswered_call` prints in one thread, call by call.
fn calls_of(id: u32) -> Vec<(Stream, String)> {
    let stream = [Stream::Stderr, Stream::Stdout][usize::from(!id.is_multiple_of(3))];
    let (letter, word) = (
        char::from(b'a' + id as u8 % 26),
        &"abcdefg"[id as usize % 8..],
    );
    let start = &word[..word.len().min(id as usize % 3)];
    let items = &"0123456789"[..2 * (id as usize % 6)];
    let calls = [
        Some((
            Stream::Stdout,
            format!("{id} {letter} {:.2}\n", f64::from(id) / 4.0),
        )),
        Some((stream, format!("{word}|{start}|(null)\n"))),
        Some((Stream::Stdout, format!("{word}\n"))),
        Some((stream, word.into())),
        (!items.is_empty()).then(|| (stream, items.into())),
        Some((stream, letter.into())),
        Some((stream, letter.into())),
        Some((Stream::Stdout, letter.into())),
    ];
    calls.into_iter().flatten().collect()
}

#[test]
fn no_call_waits_and_none_needs_a_feature_under_buffered() {
    for kind in [PrintfKind::Hostcall, PrintfKind::Buffered] {
        let threads = Arc::new(Mutex::new(BTreeMap::<u32, Vec<_>>::new()));
        let seen = Arc::clone(&threads);
        let sink = Callback::new(move |call: &Call| {
            let text = String::from_utf8(call.text.into()).unwrap();
            let mut seen = seen.lock().unwrap();
            (seen.entry(call.origin.thread[0]).or_default()).push((call.stream, text));
        });
        let options = Options::new().kind(kind).sink(sink);
        let mut module = gpu().load(&build(Variant::DEFAULT), options).unwrap();
        let launch = Launch::kernel("every_unanswered_call").block(100);
        let report = module.launch(&launch).unwrap().report;
        assert_eq!((report.round_trips, report.refused), (0, 0));
        let expected = (0..100).map(|id| (id, calls_of(id))).collect();
        assert_eq!(*threads.lock().unwrap(), expected, "{kind}");
    }
}

#[test]
fn a_sink_sees_a_format_and_doubles_but_no_site() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&calls);
    let sink = Callback::new(move |call: &Call| {
        let (format, arguments) = (call.format.map(Vec::from), call.arguments.map(Vec::from));
        (seen.lock().unwrap()).push((call.site.is_some(), format, arguments));
    });
    let (code, options) = (
        build(Variant::DEFAULT),
        Options::new().sink(sink.with_arguments()),
    );
    let mut module = gpu().load(&code, options).unwrap();
    (module.launch(&Launch::kernel("every_unanswered_call"))).unwrap();
    let arguments = vec![
        Value::Unsigned(0),
        Value::Text(b"a".into()),
        Value::F64(0.0),
    ];
    let calls = calls.lock().unwrap();
    assert_eq!(
        calls[0],
        (false, Some(b"%u %c %.2f\n".into()), Some(arguments))
    );
    assert_eq!(calls[2], (false, None, None));
    assert!(code.sites().iter().all(|site| site.line() > 0));
}

#[test]
fn long_strings_pass_through_the_smallest_ring() {
    let gpu = gpu();
    let text: String = (0..3000).map(|number| number.to_string()).collect();
    let buffer = gpu.buffer_from(format!("{text}\0").as_bytes()).unwrap();
    let launch = Launch::kernel("long_unanswered_calls")
        .block(9)
        .arg(&buffer);
    let options = Options::new().buffer(4096);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), options, launch);
    let lines = |id: usize| [format!("{0} {id} {0}", &text[id..]), text[id..].to_owned()];
    assert_same_lines(&finished.output.stdout(), (0..9).flat_map(lines));
}

#[test]
fn calls_keep_their_order_across_streams_and_before_a_read() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new()
        .working_dir(folder.path())
        .allow_dir(folder.path())
        .allow_read(folder.path());
    let finished = run(options, Launch::kernel("one_file_twice"));
    assert_eq!(finished.output.stdout(), "0-1-2-\n");
}

/// Nothing here calls `drain_on_abort`.
fn dies_after_printing(end: u32, cause: &str) {
    doomed(
        1,
        |gpu, options| {
            let mut module = gpu.load(&build(Variant::DEFAULT), options)?;
            module.launch(&Launch::kernel("unanswered_then_end").block(256).arg(end))
        },
        |remains| {
            assert_same_lines(&remains.stdout, (0..256).map(|id| id.to_string()));
            remains.assert_failed(cause, 1);
        },
    );
}

#[test]
fn a_call_before_a_trap_is_delivered() {
    dies_after_printing(0, "the kernel trapped");
}

#[test]
fn a_call_before_a_fault_is_delivered() {
    dies_after_printing(1, "faulted");
}
