//! Generated calls against glibc.

use fastrand::Rng;
use wavelibc_wire::varargs::Layout;

use crate::encode::{through_columns, through_macro, through_varargs};
use crate::generate::{Arg, Call};
use crate::{cases, glibc};

#[test]
fn generated_calls_equal_glibc() {
    let mut differences = 0;
    for seed in 0..cases() {
        let call = Call::random(&mut Rng::with_seed(seed));
        let (format, args) = call.spell();
        let expected = glibc::expected(&call).map(|text| (text.len(), text));
        for layout in [None, Some(Layout::Packed), Some(Layout::Natural)] {
            let mut text = Vec::new();
            let result = match layout {
                None => through_macro(&format, &args, &mut text),
                Some(layout) => through_varargs(&format, &args, layout, &mut text),
            };
            let actual = result.ok().map(|len| (len, text));
            if actual != expected {
                let show = |result: &Option<(usize, Vec<u8>)>| {
                    result
                        .as_ref()
                        .map(|(len, text)| (*len, text.escape_ascii().to_string()))
                };
                println!(
                    "seed {seed}, {layout:?}: \"{}\" {args:x?}",
                    format.escape_ascii()
                );
                println!("  glibc {:?}\n  ours  {:?}", show(&expected), show(&actual));
                differences += 1;
                assert!(differences < 20, "too many differences");
                break;
            }
        }
    }
    assert_eq!(differences, 0);
}

/// Reaches every entry of the tables of powers, with the longest and shortest mantissas.
#[test]
fn every_exponent_has_exact_digits() {
    let format = b"%1$.1100f %1$.800e %1$.17g %1$f %1$.19f";
    for exponent in 0..2047 {
        for fraction in [0, 1, (1 << 52) - 1] {
            let args = [Arg::Double(exponent << 52 | fraction)];
            let mut text = Vec::new();
            through_macro(format, &args, &mut text).unwrap();
            assert_eq!(Some(text), glibc::printf(format, &args), "{args:x?}");
        }
    }
}

/// The floats on either side of each power of ten, and of the ties just below it and above.
#[test]
fn every_power_of_ten_rounds_at_every_precision() {
    for exponent in -323..=308 {
        for digits in 1..=18 {
            let format = format!("%1$.{}e %1$.{digits}g", digits - 1);
            let nines = "9".repeat(digits - 1);
            for start in [
                "1".to_owned(),
                format!("0.9{nines}5"),
                format!("1.{nines}5"),
            ] {
                let middle = format!("{start}e{exponent}").parse::<f64>().unwrap();
                for value in [middle.next_down(), middle, middle.next_up()] {
                    let (args, mut text) = ([Arg::Double(value.to_bits())], Vec::new());
                    through_macro(format.as_bytes(), &args, &mut text).unwrap();
                    let expected = glibc::printf(format.as_bytes(), &args);
                    assert_eq!(Some(text), expected, "{format} of {value:e}");
                }
            }
        }
    }
}

/// A conversion with few options after some text, and what makes a value for it.
fn common_conversion(random: &mut Rng) -> (String, fn(&mut Rng) -> Arg) {
    fn number(random: &mut Rng) -> i64 {
        random.i64(..) >> random.u32(..64)
    }
    let flag = random.choice(["", "", "", "-", "0", "-0"]).unwrap();
    let widths = [String::new(), random.usize(1..19).to_string()];
    let width = random.choice(widths).unwrap();
    let precisions = [String::new(), format!(".{}", random.usize(..19))];
    let places = random.choice(precisions).unwrap();
    let before = &"some text before it"[..random.usize(..19)];
    let start = format!("{before}%{flag}{width}{places}");
    let letter = random.choice(['d', 'u', 'x', 'X']).unwrap();
    match random.u8(..3) {
        0 => (format!("{start}{letter}"), |random| {
            Arg::Int(number(random) as i32)
        }),
        1 => (format!("{start}l{letter}"), |random| {
            Arg::Long(number(random))
        }),
        _ => (
            format!("{start}{}", random.choice(['e', 'f', 'g']).unwrap()),
            |random| match random.bool() {
                true => {
                    Arg::Double((number(random) as f64 / 10f64.powi(random.i32(0..20))).to_bits())
                }
                false => Arg::Double(random.u64(..)),
            },
        ),
    }
}

/// Few generated calls have so few options that the formatter takes a shortcut. Each call here is
/// formatted alone, and together with the other lanes of its wave.
#[test]
fn conversions_with_common_options_equal_glibc() {
    let mut random = Rng::with_seed(1);
    let (mut calls, mut in_columns) = (0, 0);
    while calls < cases() {
        let conversions = (0..random.usize(1..4)).map(|_| common_conversion(&mut random));
        let (mut format, values): (String, Vec<_>) = conversions.unzip();
        format += &"| and text after it"[..random.usize(..19)];
        let lanes: Vec<Vec<_>> = (0..random.usize(1..=64))
            .map(|_| values.iter().map(|value| value(&mut random)).collect())
            .collect();
        for (args, together) in lanes.iter().zip(through_columns(format.as_bytes(), &lanes)) {
            let expected = glibc::printf(format.as_bytes(), args);
            let mut alone = Vec::new();
            through_macro(format.as_bytes(), args, &mut alone).unwrap();
            assert_eq!(Some(alone), expected, "{format} of {args:x?}");
            if together.is_some() {
                assert_eq!(together, expected, "{format} of {args:x?}, in columns");
                in_columns += 1;
            }
            calls += 1;
        }
    }
    assert!(in_columns > calls / 10, "only {in_columns} were in columns");
}
