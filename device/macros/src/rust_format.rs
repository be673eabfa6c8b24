//! Matches the placeholders of a Rust format with the arguments of its call.

use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::Result;
use syn::ext::IdentExt;
use wavelibc_wire::rust_format::{Align, Argument, Count, Options, Piece, Pieces, Style};

use crate::input::Expression;
use crate::output;

pub struct Given {
    name: Option<Ident>,
    pub expression: Expression,
    used: bool,
}

/// A part of a format, with each argument given by its index.
pub enum Part {
    Text(String),
    Placeholder(Resolved),
}

pub struct Resolved {
    pub argument: usize,
    pub options: Options,
    pub width: Option<Number>,
    pub precision: Option<Number>,
}

/// A width or a precision.
#[derive(Clone, Copy)]
pub enum Number {
    Fixed(u16),
    Argument(usize),
}

pub struct Call<'a> {
    literal: &'a Expression,
    /// The positional ones, then the named ones, then the captured ones.
    pub arguments: Vec<Given>,
    /// How many of them the call lists.
    listed: usize,
    next: usize,
    pub parts: Vec<Part>,
}

impl<'a> Call<'a> {
    pub fn new(literal: &'a Expression, given: Vec<Expression>) -> Result<Self> {
        let mut arguments: Vec<Given> = Vec::new();
        for (name, expression) in given.into_iter().map(Expression::named) {
            match &name {
                Some(name)
                    if arguments
                        .iter()
                        .any(|earlier| earlier.name.as_ref() == Some(name)) =>
                {
                    return Err(syn::Error::new(
                        name.span(),
                        format_args!("two arguments are named `{name}`"),
                    ));
                }
                None if arguments.last().is_some_and(|last| last.name.is_some()) => {
                    return Err(
                        expression.error("positional arguments must come before named ones")
                    );
                }
                _ => arguments.push(Given {
                    name,
                    expression,
                    used: false,
                }),
            }
        }
        Ok(Self {
            literal,
            listed: arguments.len(),
            arguments,
            next: 0,
            parts: Vec::new(),
        })
    }

    pub fn add_format(&mut self, format: &str) -> Result<()> {
        for piece in Pieces::new(format) {
            let piece = piece.map_err(|error| {
                self.literal.error(format_args!(
                    "bad format at `{}`: {}",
                    error.culprit.escape_debug(),
                    error.problem
                ))
            })?;
            let part = match piece {
                Piece::Text(text) => Part::Text(text.to_owned()),
                // In this order, since `.*` takes its argument before the value does.
                Piece::Placeholder(placeholder) => Part::Placeholder(Resolved {
                    width: self.number(placeholder.width)?,
                    precision: self.number(placeholder.precision)?,
                    argument: self.index(placeholder.argument)?,
                    options: placeholder.options,
                }),
            };
            self.parts.push(part);
        }
        Ok(())
    }

    pub fn check_all_are_used(&self) -> Result<()> {
        match self.arguments.iter().find(|argument| !argument.used) {
            Some(unused) => Err(unused.expression.error("no placeholder uses this argument")),
            None => Ok(()),
        }
    }

    fn number(&mut self, count: Count) -> Result<Option<Number>> {
        Ok(match count {
            Count::None => None,
            Count::Fixed(number) => Some(Number::Fixed(number)),
            Count::Argument(argument) => Some(Number::Argument(self.index(argument)?)),
        })
    }

    fn index(&mut self, argument: Argument) -> Result<usize> {
        let index = match argument {
            Argument::Next => {
                self.next += 1;
                self.positional(self.next - 1)?
            }
            Argument::Index(index) => self.positional(index.into())?,
            Argument::Name(name) => self.named(name)?,
        };
        self.arguments[index].used = true;
        Ok(index)
    }

    /// As in `std`, a named argument has a position too.
    fn positional(&self, index: usize) -> Result<usize> {
        let listed = self.arguments[..self.listed].iter();
        let given = listed
            .filter(|argument| !is_ours(argument.name.as_ref()))
            .count();
        if index < given {
            return Ok(index);
        }
        let needed = output::arguments(index + 1);
        Err(self.literal.error(format_args!(
            "the format takes at least {needed} by position and the call has {given}"
        )))
    }

    fn named(&mut self, name: &str) -> Result<usize> {
        let has_name = |argument: &Given| argument.name.as_ref().is_some_and(|given| given == name);
        if let Some(index) = self.arguments.iter().position(has_name) {
            return Ok(index);
        }
        // A keyword is captured as a raw identifier, and `self` has no raw form.
        let spelled = if name == "self" {
            name.to_owned()
        } else {
            format!("r#{name}")
        };
        let mut captured =
            syn::parse::Parser::parse_str(Ident::parse_any, &spelled).map_err(|_| {
                self.literal
                    .error(format_args!("`{name}` cannot name an argument"))
            })?;
        // The literal's span makes the name mean what it means where the format was written.
        captured.set_span(self.literal.span());
        let expression = Expression {
            tokens: captured.into_token_stream(),
        };
        self.arguments.push(Given {
            name: Some(Ident::new(name, Span::call_site())),
            expression,
            used: false,
        });
        Ok(self.arguments.len() - 1)
    }
}

/// Whether this is an argument that `assert_eq!` has added.
pub fn is_ours(name: Option<&Ident>) -> bool {
    name.is_some_and(|name| name == "__left" || name == "__right")
}

impl Resolved {
    /// What follows the colon, up to the style. Numbers that are arguments come at `next` and after.
    pub fn spelled_options(&self, mut next: usize) -> String {
        let Options {
            fill,
            align,
            plus,
            alternate,
            zero,
            ..
        } = self.options;
        let align = match align {
            None => String::new(),
            Some(Align::Left) => format!("{fill}<"),
            Some(Align::Center) => format!("{fill}^"),
            Some(Align::Right) => format!("{fill}>"),
        };
        let flags = [(plus, "+"), (alternate, "#"), (zero, "0")];
        let flags: String = flags
            .iter()
            .filter(|flag| flag.0)
            .map(|flag| flag.1)
            .collect();
        let mut number = |prefix: &str, number| match number {
            None => String::new(),
            Some(Number::Fixed(number)) => format!("{prefix}{number}"),
            Some(Number::Argument(_)) => {
                next += 1;
                format!("{prefix}{}$", next - 1)
            }
        };
        // A width of 0 would read as the flag, and does nothing.
        let width = self
            .width
            .filter(|width| zero || !matches!(width, Number::Fixed(0)));
        align + &flags + &number("", width) + &number(".", self.precision)
    }

    /// The arguments that give its width and its precision.
    pub fn number_arguments(&self) -> impl Iterator<Item = usize> + use<> {
        [self.width, self.precision]
            .into_iter()
            .filter_map(|number| match number? {
                Number::Argument(index) => Some(index),
                Number::Fixed(_) => None,
            })
    }

    /// The letters of its style, and the method that takes an argument in that style.
    pub fn style(&self) -> (&'static str, &'static str) {
        match self.options.style {
            Style::Display => ("", "display"),
            Style::Debug => ("?", "debug"),
            Style::DebugLowerHex => ("x?", "debug"),
            Style::DebugUpperHex => ("X?", "debug"),
            Style::LowerHex => ("x", "lower_hex"),
            Style::UpperHex => ("X", "upper_hex"),
            Style::Octal => ("o", "octal"),
            Style::Binary => ("b", "binary"),
            Style::LowerExp => ("e", "lower_exp"),
            Style::UpperExp => ("E", "upper_exp"),
            Style::Pointer => ("p", "address"),
        }
    }
}
