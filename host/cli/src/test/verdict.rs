//! Decides from the end of a launch whether a test has passed.

use wavelibc_host::{Ending, Failure, Report};

use super::case::Case;

pub enum Verdict {
    Passed,
    /// With a note on why, unless the output says it.
    Failed(String),
}

/// How a launch ended.
pub struct End<'a> {
    /// The launch's error in full.
    pub error: Option<String>,
    pub report: &'a Report,
    /// wavelibc's own messages, the reports of panics among them.
    pub messages: &'a [String],
}

pub fn judge(case: &Case, end: End) -> Verdict {
    let note = match (end.report.ending, end.error, &case.should_panic) {
        (Some(Ending::Panic), error, None) => {
            let adds_to_the_report = |error: &String| *error != Failure::Panic.to_string();
            Some(error.filter(adds_to_the_report).unwrap_or_default())
        }
        (Some(Ending::Panic), _, Some(expected)) => mismatch(expected, end.messages),
        (_, Some(error), None) => Some(error),
        (_, Some(error), Some(_)) => Some(format!("{error}\nnote: that is not a panic")),
        (Some(_), None, _) => Some("the kernel called exit(0) before the test had ended".into()),
        (None, None, Some(_)) => Some(format!("test did not panic as expected at {}", case.place)),
        (None, None, None) => None,
    };
    (note.or_else(|| lost_output(end.report))).map_or(Verdict::Passed, Verdict::Failed)
}

/// A note, unless one of the threads' messages holds `expected`.
fn mismatch(expected: &str, messages: &[String]) -> Option<String> {
    let panics: Vec<&str> = (messages.iter().filter_map(|text| panic_message(text))).collect();
    if expected.is_empty() || panics.iter().any(|message| message.contains(expected)) {
        return None;
    }
    Some(format!(
        "panic did not contain expected string\n      panic message: {:?}\n expected substring: {expected:?}",
        panics.first().unwrap_or(&"")
    ))
}

/// What follows the thread and the place in `THREAD panicked at FILE:LINE[:COLUMN][: MESSAGE]`.
fn panic_message(report: &str) -> Option<&str> {
    let (_, rest) = report.strip_prefix("block ")?.split_once(" panicked at ")?;
    let ends_place = |&(at, _): &(usize, &str)| {
        let before_number = rest[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        before_number.len() < at && before_number.ends_with(':')
    };
    let start = rest.match_indices(": ").find(ends_place);
    Some(start.map_or("", |(at, separator)| &rest[at + separator.len()..]))
}

/// Nobody sees the output of a test that passes, and so nobody would see the report of a loss.
fn lost_output(report: &Report) -> Option<String> {
    Some(match report {
        Report { damaged: true, .. } => "the test wrote over wavelibc's memory".into(),
        Report { refused: 1.., .. } => format!("{} of its calls were refused", report.refused),
        Report { dropped: 1.., .. } => format!("{} of its calls were dropped", report.dropped),
        _ => format!("cannot write its output: {}", report.output_error.as_ref()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_told_from_its_place() {
        for (rest, message) in [
            ("src/a.rs:3:9: x.rs:1: no", "x.rs:1: no"),
            ("src/a.rs:3: two\nlines", "two\nlines"),
            ("odd 1: name/a.rs:3: why", "why"),
            ("src/a.rs:3:9", ""),
        ] {
            let report = format!("block 0,0,0 thread 1,0,0 panicked at {rest}");
            assert_eq!(panic_message(&report), Some(message));
        }
        assert_eq!(panic_message("3 more threads were seen to fail"), None);
    }

    #[test]
    fn every_loss_has_a_note() {
        let losses: [fn(&mut Report); 4] = [
            |report| report.damaged = true,
            |report| report.refused = 1,
            |report| report.dropped = 1,
            |report| report.output_error = Some("disk full".into()),
        ];
        assert_eq!(lost_output(&Report::default()), None);
        for lose in losses {
            let mut report = Report::default();
            lose(&mut report);
            assert!(lost_output(&report).is_some(), "{report:?}");
        }
    }
}
