//! A panic's report has the place and the message that the same code has on the CPU.

use std::panic::catch_unwind;

use wavelibc_gpu_tests::{Variant, build, doomed};
use wavelibc_host::Launch;
use wavelibc_rust_cases::panics::{ALL, WHOLE, fail};

fn message_of_std(case: u32) -> String {
    let payload = catch_unwind(|| fail(case, &mut [1; 4], 9)).unwrap_err();
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref().copied()).unwrap().to_owned()
}

/// Hands `check` the report, from its message on.
fn check_report(variant: Variant, case: u32, check: impl Fn(&str)) {
    doomed(
        1,
        |gpu, options| {
            let words = gpu.buffer_from(&[1u32; 4])?;
            let launch = Launch::kernel("panic_of_kind").arg(case).arg(&words);
            gpu.load(&build(variant), options)?
                .launch(&launch.arg(4u64).arg(9u64))
        },
        |remains| {
            let (place, message) = remains.reports.trim_end().split_once(": ").unwrap();
            assert!(place.contains("rust-cases/src/panics.rs:"), "{place}");
            check(message);
            remains.assert_failed("panicked", 1);
        },
    );
}

fn check(case: u32) {
    check_report(Variant::DEFAULT, case, |message| {
        let expected = message_of_std(case);
        if case < WHOLE {
            return assert_eq!(message, expected);
        }
        let (start, hint) = message.split_once("(build with").unwrap();
        assert!(hint.contains("wavelibc/panic-message"), "{message}");
        // `unwrap` and `expect` of a `Result` lack only the value.
        let known = expected
            .split_inclusive(": ")
            .next()
            .filter(|_| case < WHOLE + 2);
        assert_eq!(start, known.unwrap_or_default());
    });
}

macro_rules! cases {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types)]
        enum Case { $($name,)* End }

        const _: () = assert!(Case::End as u32 == ALL);

        $(#[test]
        fn $name() {
            check(Case::$name as u32);
        })*
    };
}

cases! {
    index huge_index range_start range_end range_order inclusive_range copy option_unwrap
    option_expect division overflowing_remainder literal assertion unreachable result_unwrap
    result_expect with_values equality inside_a_character
}

#[test]
fn the_feature_that_the_report_names_gives_the_whole_message() {
    let case = Case::result_expect as u32;
    check_report(Variant::EXTRAS, case, |message| {
        assert_eq!(message, message_of_std(case));
    });
}
