//! Words a message about one argument of a call, as clang would.

use std::fs;

use crate::llvm::{Call, Location};

/// Points at the argument with this index. Rust's bitcode need not have lines, and a call in it may
/// come from a macro, so there it names the function.
pub fn report(call: Call, argument: usize, level: &str, text: &str) -> String {
    let callee = call
        .callee()
        .map(|each| super::libc::c_name(each).unwrap_or_else(|| each.source_name()))
        .unwrap_or_default();
    let Some(mut place) = call.location().filter(|place| !place.file.ends_with(".rs")) else {
        let caller = call.function().source_name();
        return format!("{level}: in a call of `{callee}` in `{caller}`: {text}\n");
    };
    let source = fs::read(&place.path).unwrap_or_default();
    move_to_argument(&mut place, &source, &callee, argument);
    let Location {
        file, line, column, ..
    } = place;
    let mut report = format!("{file}:{line}:{column}: {level}: {text}\n");
    if let Some(bytes) = source.split(|&byte| byte == b'\n').nth(line - 1) {
        let shown = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\t', " ");
        let before = bytes.get(..column.saturating_sub(1)).unwrap_or_default();
        let indent = " ".repeat(shown(before).chars().count());
        report += &format!(
            "{line:5} | {}\n      | {indent}^\n",
            shown(bytes).trim_end()
        );
    }
    report
}

/// Bitcode has only the place of the call. That stays if a macro wrote it.
fn move_to_argument(place: &mut Location, source: &[u8], callee: &str, argument: usize) {
    let lines = source.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(place.line - 1).map(<[u8]>::len).sum();
    let call = line_start + place.column.saturating_sub(1);
    let rest = source
        .get(call..)
        .and_then(|rest| rest.strip_prefix(callee.as_bytes()));
    if let Some(offset) = rest.and_then(|rest| argument_offset(rest, argument)) {
        let before = &source[..call + callee.len() + offset];
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        place.column = lines.next().unwrap_or_default().len() + 1;
        place.line = lines.count() + 1;
    }
}

/// Where the argument with this index starts in `text`, which starts with a list of them.
fn argument_offset(text: &[u8], wanted: usize) -> Option<usize> {
    let (mut at, mut depth, mut index) = (0, 0, 0);
    loop {
        let rest = text.get(at..)?;
        let through = |end: &[u8]| {
            let found = rest[2..].windows(end.len()).position(|each| each == end)?;
            Some(2 + found + end.len())
        };
        at += match rest {
            [b'/', b'/', ..] => through(b"\n")?,
            [b'/', b'*', ..] => through(b"*/")?,
            [byte, ..] if byte.is_ascii_whitespace() || *byte == b'\\' => 1,
            _ if depth == 1 && index == wanted => return Some(at),
            [b'(' | b'[' | b'{', ..] => {
                depth += 1;
                1
            }
            _ if depth == 0 => return None,
            [b')' | b']' | b'}', ..] if depth == 1 => return None,
            [b')' | b']' | b'}', ..] => {
                depth -= 1;
                1
            }
            [b'"' | b'\'', ..] => literal_len(rest)?,
            _ => {
                index += usize::from(depth == 1 && rest.first()? == &b',');
                1
            }
        };
    }
}

/// The length of the string or character at the start of `text`, with its quotes.
fn literal_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

#[cfg(test)]
mod tests {
    use super::argument_offset;

    #[test]
    fn commas_count_only_between_arguments() {
        let text = " (\"a, \\\" )\", f(1, 2)[0], /* 3, */ ',', // 4,\n  last), other";
        let start = |index| argument_offset(text.as_bytes(), index).map(|at| &text[at..at + 3]);
        assert_eq!(
            [0, 1, 2, 3, 4].map(start),
            [Some("\"a,"), Some("f(1"), Some("','"), Some("las"), None]
        );
        assert_eq!(argument_offset(b"_twice(1, 2)", 0), None);
    }
}
