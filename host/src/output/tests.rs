//! The views on cases that kernels cannot produce at will: calls in pieces, and full memory.

use super::*;

fn thread(x: u32) -> Origin {
    Origin {
        block: [0; 3],
        thread: [x, 0, 0],
    }
}

fn call(x: u32, text: &[u8]) -> Call<'_> {
    Call::new(Stream::Stdout, thread(x), text)
}

fn piece(x: u32, text: &[u8]) -> Call<'_> {
    Call {
        more: true,
        ..call(x, text)
    }
}

fn show(view: View, calls: &[Call<'_>]) -> Capture {
    let capture = Capture::new();
    let mut sink = view.to(capture.clone());
    calls.iter().try_for_each(|call| sink.write(call)).unwrap();
    sink.finish().unwrap();
    capture
}

#[test]
fn a_line_made_of_several_calls_gets_one_prefix() {
    let calls = [
        call(1, b"a"),
        call(0, b"x\ny"),
        call(1, b"b\n\n"),
        call(0, b""),
    ];
    assert_eq!(
        show(View::new().prefix(), &calls).stdout(),
        "[block 0,0,0 thread 0,0,0] x\n\
         [block 0,0,0 thread 1,0,0] ab\n\
         [block 0,0,0 thread 1,0,0] \n\
         [block 0,0,0 thread 0,0,0] y\n"
    );
}

#[test]
fn a_sorted_thread_keeps_its_unfinished_line() {
    let calls = [call(1, b"c\n"), call(0, b"a\nb")];
    assert_eq!(
        show(View::new().sort().limit(9), &calls).stdout(),
        "a\nbc\n"
    );
}

#[test]
fn lines_collapse_whole_and_by_stream() {
    let error = Call {
        stream: Stream::Stderr,
        ..call(0, b"x=1\n")
    };
    let calls = [
        call(0, b"x="),
        call(1, b"x="),
        call(2, b"x="),
        call(0, b"1\n"),
        call(1, b"2\n"),
        call(2, b"1\n"),
        error,
    ];
    let shown = show(View::new().collapse(), &calls);
    assert_eq!(
        (shown.stdout(), shown.stderr()),
        ("x=1\nx=2\n".into(), "x=1\n".into())
    );
    assert_eq!(shown.reports(), ["2 times: \"x=1\""]);
}

#[test]
fn a_limit_counts_lines_by_format_and_starts_again_with_each_launch() {
    let from = |format, text| Call {
        format: Some(format),
        ..call(0, text)
    };
    let capture = Capture::new();
    let mut sink = View::new().limit(2).to(capture.clone());
    for _ in 0..2 {
        for call in [
            from(b"%s", b"1\n2\n3\n"),
            from(b"%d\n", b"4\n"),
            from(b"%s", b"5\n"),
        ] {
            sink.write(&call).unwrap();
        }
        sink.finish().unwrap();
    }
    assert_eq!(capture.stdout(), "1\n2\n4\n".repeat(2));
    assert_eq!(capture.reports(), ["2 more from the format \"%s\""; 2]);
}

#[test]
fn full_memory_is_reported_and_loses_nothing() {
    let lines: Vec<String> = (0..500).map(|n| format!("line {n}\n")).collect();
    let mut calls = Vec::new();
    for (x, line) in (0..500).rev().zip(&lines) {
        let (start, end) = line.as_bytes().split_at(3);
        let format = Some(line.as_bytes());
        calls.extend([
            Call {
                format,
                ..piece(x, start)
            },
            Call {
                format,
                ..call(x, end)
            },
        ]);
    }
    for (view, word) in [
        (View::new().sort(), "sorting"),
        (View::new().collapse(), "distinct"),
        (View::new().limit(1), "formats"),
    ] {
        for memory in (1000..1400).step_by(37) {
            let shown = show(view.clone().memory_limit(memory), &calls);
            if word == "sorting" {
                let text = shown.stdout();
                let mut found: Vec<&str> = text.split_inclusive('\n').collect();
                found.sort_by_key(|line| (line.len(), *line));
                assert_eq!(found, lines);
            } else {
                assert_eq!(shown.stdout(), lines.concat());
            }
            assert!(
                shown.reports().iter().any(|report| report.contains(word)),
                "{:?}",
                shown.reports()
            );
        }
    }
}

#[test]
fn json_joins_pieces_that_split_a_character() {
    let calls = [
        piece(3, b"caf\xc3"),
        piece(3, b"\xa9 \"\xff"),
        call(3, b"\0\n"),
        piece(4, b"cut"),
    ];
    let text = show(View::new().json(), &calls).stdout();
    let objects: Vec<serde_json::Value> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let texts: Vec<_> = objects
        .iter()
        .map(|object| object["text"].as_str().unwrap())
        .collect();
    assert_eq!(texts, ["café \"\u{fffd}\0\n", "cut"]);
    assert!(text.contains("café"));
}

#[test]
fn json_arguments_keep_their_types() {
    let named = |name: &str, fields| Value::Named {
        name: name.into(),
        fields,
    };
    let arguments = [
        Value::Unsigned(u128::MAX),
        Value::F32(0.1),
        Value::F64(2.0),
        Value::F64(f64::NEG_INFINITY),
        Value::Text(b"007".into()),
        Value::Pointer(255),
        Value::List(vec![Value::Null, Value::Bool(true)]),
        named("None", vec![]),
        named("Some", vec![(None, Value::Signed(-1))]),
        named("P", vec![(Some("x".into()), Value::Signed(1))]),
    ];
    let text = show(
        View::new().json(),
        &[Call {
            arguments: Some(&arguments),
            ..call(0, b"")
        }],
    )
    .stdout();
    let expected = r#""args":[340282366920938463463374607431768211455,0.1,2.0,"-inf","007","0xff",[null,true],"None",{"Some":-1},{"P":{"x":1}}]"#;
    assert!(text.contains(expected), "{text}");
}

#[test]
fn selections() {
    let selection: Selection = "2-3, *, 1".parse().unwrap();
    assert!(selection.contains([2, 9, 1]) && selection.contains([3, 0, 1]));
    assert!(!selection.contains([4, 0, 1]) && !selection.contains([2, 0, 0]));
    assert!("5".parse::<Selection>().unwrap().contains([5, 7, 7]));
    for text in ["", "3-1", "-1", "1,2,3,4", "a", "1,"] {
        assert!(text.parse::<Selection>().is_err(), "{text}");
    }
}

#[test]
fn a_writer_does_not_send_later_what_has_failed() {
    struct FailsOnce<'a>(bool, &'a mut Vec<u8>);
    impl io::Write for FailsOnce<'_> {
        fn write(&mut self, text: &[u8]) -> io::Result<usize> {
            match std::mem::take(&mut self.0) {
                true => Err(io::ErrorKind::StorageFull.into()),
                false => self.1.write(text),
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut text = Vec::new();
    let mut sink = Writer::new(FailsOnce(true, &mut text));
    for (line, arrives) in [("lost", false), ("kept", true)] {
        sink.write(&Call::new(
            Stream::Stdout,
            Origin::default(),
            line.as_bytes(),
        ))
        .unwrap();
        assert_eq!(sink.flush().is_ok(), arrives);
    }
    drop(sink);
    assert_eq!(text, b"kept");
}
