//! Joins clang's warnings with the builder's, since both check formats.

/// Clang's come first. It knows more about types, but it miscounts the arguments after a vector.
pub fn merge(from_clang: &str, from_builder: &str) -> String {
    let is_about_format = |warning: &str| warning.contains("[-Wformat");
    let mut kept = messages(from_clang);
    kept.retain(|warning| !(is_about_format(warning) && has_vector_conversion(warning)));
    let lines: Vec<_> = (kept.iter().filter(|warning| is_about_format(warning)))
        .filter_map(|warning| file_and_line(warning).map(String::from))
        .collect();
    let is_new = |message: &String| {
        !lines
            .iter()
            .any(|line| file_and_line(message) == Some(line))
    };
    kept.extend(messages(from_builder).into_iter().filter(is_new));
    kept.concat()
}

/// Each warning with its source lines and notes, and without clang's count of them.
fn messages(text: &str) -> Vec<String> {
    let mut messages: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        let continues = line.starts_with(' ') || line.contains(": note: ");
        match messages.last_mut() {
            _ if line.ends_with(" generated.\n") && !line.contains(':') => {}
            Some(last) if continues => *last += line,
            _ => messages.push(line.to_owned()),
        }
    }
    messages
}

fn file_and_line(warning: &str) -> Option<&str> {
    let (place, _) = warning.split_once(": warning: ")?;
    Some(place.rsplit_once(':')?.0)
}

fn has_vector_conversion(text: &str) -> bool {
    let is_decoration = |c: char| c.is_ascii_digit() || "-+ #'.*$".contains(c);
    (text.split('%').skip(1))
        .filter_map(|rest| rest.trim_start_matches(is_decoration).strip_prefix('v'))
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
