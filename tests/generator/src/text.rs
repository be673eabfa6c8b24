//! The layout of generated source.

/// `head`, then `body` indented between braces.
pub fn braces(head: &str, body: &str) -> String {
    let mut text = format!("{head} {{\n");
    for line in body.lines() {
        text.extend(["    ", line, "\n"]);
    }
    text + "}\n"
}
