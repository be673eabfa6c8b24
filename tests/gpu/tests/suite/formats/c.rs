//! C formats through the macro, and through the function with and without its result.

use wavelibc_host::Launch;
use wavelibc_host::output::Stream;

use super::generate::Arg;
use super::{Loaded, glibc, selection};

/// Runs a kernel that `build.rs` wrote, and returns what its C calls returned. Only one that uses
/// those results may wait for the host.
fn run_generated(loaded: &mut Loaded, name: &str) -> Vec<i32> {
    let counts = loaded.gpu.buffer::<i32>(16).unwrap();
    let trips = loaded.run(Launch::kernel(name).arg(&counts)).round_trips;
    assert_eq!(trips > 0, name.contains("function"), "{name}");
    counts.to_vec().unwrap()
}

fn lines(text: &[u8]) -> Vec<String> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.escape_ascii().to_string())
        .collect()
}

#[test]
fn generated_calls_equal_glibc() {
    let mut loaded = Loaded::new();
    for kind in ["macro", "function", "unanswered"] {
        for index in 0..selection::kernels() {
            let name = format!("generated_{kind}_{index}");
            let texts: Vec<_> = selection::calls(index, kind == "macro")
                .map(|call| glibc::expected(&call))
                .collect();
            let counts = run_generated(&mut loaded, &name);
            let expected: Vec<_> = texts.iter().flatten().flatten().copied().collect();
            assert_eq!(
                lines(&loaded.output.bytes(Stream::Stdout)),
                lines(&expected),
                "{name}"
            );
            if kind == "function" {
                let lengths = texts
                    .iter()
                    .map(|text| text.as_ref().map_or(-1, |text| text.len() as i32));
                assert_eq!(counts, lengths.collect::<Vec<_>>(), "{name}");
            }
        }
    }
}

#[test]
fn a_call_takes_256_arguments() {
    let args: Vec<_> = (0..128)
        .flat_map(|i| [Arg::Int(i), Arg::Double((f64::from(i) / 2.0).to_bits())])
        .collect();
    let expected = glibc::printf("%d:%g ".repeat(128).as_bytes(), &args).unwrap();
    let mut loaded = Loaded::new();
    for name in ["arguments_256_macro", "arguments_256_unanswered"] {
        run_generated(&mut loaded, name);
        assert_eq!(
            lines(&loaded.output.bytes(Stream::Stdout)),
            lines(&expected)
        );
    }
    assert_eq!(
        run_generated(&mut loaded, "arguments_256_function")[0],
        expected.len() as i32
    );
    assert_eq!(
        lines(&loaded.output.bytes(Stream::Stdout)),
        lines(&expected)
    );
}

/// What glibc 2.36 prints and returns for each call in `reports.rs`.
const REPORTS: [(&str, i32); 16] = [
    ("[          ab|7|abcdefghijk|8]\n", 31),
    ("[ab|9]\n", 7),
    ("50% of 8%s\n", 11),
    ("1.500000 0X1.8P-1 INF 0x1.0p+1\n", 31),
    ("", 0),
    ("<>3\n", 4),
    ("<(null)||  (null)>\n", 19),
    ("5000000000 -2 -3 4\n", 19),
    ("-56 44 4464 ff\n", 15),
    (
        "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 \
         21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40\n",
        111,
    ),
    ("2.500000 0.100000 6\n", 20),
    ("0.099976 65504\n", 15),
    ("-7 4294967289 -9223372036854775808 1\n", 37),
    ("1 8589934595 4 5.500000 z 0x7f0012345678 (nil)\n", 47),
    ("failed: i % n == 0 && j %s\n", 27),
    ("   42|xyz\n", 10),
];

/// The launches share a ring, so a line left over from one would show in the next.
#[test]
fn calls_that_other_printfs_got_wrong() {
    let expected = REPORTS.map(|(text, _)| text).concat();
    let mut loaded = Loaded::new();
    loaded.run(Launch::kernel("reports_macro"));
    assert_eq!(loaded.output.stdout(), expected);

    let counts = loaded.gpu.buffer::<i32>(16).unwrap();
    loaded.run(Launch::kernel("reports_function").arg(&counts));
    assert_eq!(loaded.output.stdout(), expected);
    assert_eq!(counts.to_vec().unwrap(), REPORTS.map(|(_, count)| count));

    loaded.run(Launch::kernel("halves"));
    assert_eq!(
        loaded.output.stdout(),
        "0.099976,65504.000000 0.0999756,65504\n"
    );
}

#[test]
fn a_refused_call_is_reported_and_the_next_works() {
    let mut loaded = Loaded::new();
    let counts = loaded.gpu.buffer::<i32>(16).unwrap();
    loaded.run(Launch::kernel("refused").arg(&counts));
    assert_eq!(loaded.output.stdout(), "a=1\n");
    assert_eq!(counts.to_vec().unwrap()[..5], [-1, -1, -1, 4, 77]);
    let reports = loaded.output.reports();
    let count = |text| {
        reports
            .iter()
            .filter(|report| report.contains(text))
            .count()
    };
    assert_eq!(
        (count("\"load %d %\""), count("\"ab%n\"")),
        (1, 1),
        "{reports:?}"
    );
    assert!(count("at most 2147483647 bytes") > 0, "{reports:?}");
}
