//! Where C and Rust spell the same thing differently.

use std::fmt::Display;

use crate::Language;
use crate::text::braces;

impl Language {
    pub(crate) fn choose<T>(self, c: T, rust: T) -> T {
        match self {
            Language::C => c,
            Language::Rust => rust,
        }
    }

    pub(crate) fn declare(self, ty: impl Display, name: &str, value: &str) -> String {
        match self {
            Language::C => format!("{ty} {name} = {value};\n"),
            Language::Rust => format!("let mut {name}: {ty} = {value};\n"),
        }
    }

    pub(super) fn cast(self, value: &str, to: impl Display) -> String {
        match self {
            Language::C => format!("({to}){value}"),
            Language::Rust => format!("({value} as {to})"),
        }
    }

    /// An expression that runs `statements` first.
    pub(super) fn after(self, statements: &str, value: &str) -> String {
        let statements = statements.replace('\n', " ");
        match self {
            _ if statements.is_empty() => value.to_owned(),
            Language::C => format!("({{ {statements}{value}; }})"),
            Language::Rust => format!("({{ {statements}{value} }})"),
        }
    }

    pub(super) fn null(self) -> &'static str {
        self.choose("0", "core::ptr::null_mut()")
    }

    pub(super) fn element(self, pointer: &str, index: &str) -> String {
        match self {
            Language::C => format!("{pointer}[{index}]"),
            Language::Rust => format!("(*{pointer}.add({index} as usize))"),
        }
    }

    pub(super) fn labelled(self, label: &str, body: &str) -> String {
        match self {
            _ if !body.contains(&self.jump(label)) => braces("", body)[1..].to_owned(),
            Language::C => format!("{}{label}:;\n", &braces("", body)[1..]),
            Language::Rust => braces(&format!("'{label}:"), body),
        }
    }

    /// To the end of a labelled block.
    pub(super) fn jump(self, label: &str) -> String {
        self.choose(format!("goto {label};\n"), format!("break '{label};\n"))
    }

    /// A loop with a `u32` counter.
    pub(super) fn repeat(self, counter: &str, trips: &str, body: &str) -> String {
        let head = match self {
            Language::C => {
                format!("for (u32 {counter} = 0, trips = {trips}; {counter} < trips; {counter}++)")
            }
            Language::Rust => format!("for {counter} in 0..{trips}"),
        };
        braces(&head, body)
    }

    pub(super) fn select(self, condition: &str, yes: &str, no: &str) -> String {
        match self {
            Language::C => format!("({condition} ? {yes} : {no})"),
            Language::Rust => format!("(if {condition} {{ {yes} }} else {{ {no} }})"),
        }
    }
}
