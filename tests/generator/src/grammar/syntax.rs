//! Where C and Rust spell the same thing differently.

use std::fmt::Display;

use crate::Language;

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

    pub(super) fn select(self, condition: &str, yes: &str, no: &str) -> String {
        match self {
            Language::C => format!("({condition} ? {yes} : {no})"),
            Language::Rust => format!("(if {condition} {{ {yes} }} else {{ {no} }})"),
        }
    }
}
