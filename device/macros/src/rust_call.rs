//! `println!` and its kin.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Result;
use syn::ext::IdentExt;
use wavelibc_wire::rust_format::{Argument, Count, Piece, Pieces, Style};

use crate::input::{self, Expression};
use crate::output::{self, generated_at, variable};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let ([root, function, kind, before, literal, after], given) = input::split(input)?;
    let root = &root.tokens;
    let text = |expression: &Expression| {
        String::from_utf8(expression.text()?)
            .map_err(|_| expression.error("a Rust format must be UTF-8"))
    };
    let before = text(&before)?.replace('{', "{{").replace('}', "}}");
    let (format, after) = (text(&literal)?, text(&after)?);

    let mut call = Call::new(&literal, given)?;
    call.add_values(&format)?;
    call.add_values(&after)?;
    if let Some(unused) = call.arguments.iter().find(|argument| !argument.used) {
        return Err(unused.expression.error("no placeholder uses this argument"));
    }

    let (borrowed, variables): (Vec<_>, Vec<_>) = call
        .arguments
        .iter()
        .enumerate()
        .map(|(index, Given { expression, .. })| {
            let value = &expression.tokens;
            (
                quote_spanned!(generated_at(expression.span())=> &(#value)),
                variable(index, expression.span()),
            )
        })
        .unzip();
    let function = function.tokens;
    let site = output::site(root, kind.tokens, (before + &format + &after).as_bytes());
    let values = output::pairs(&call.values);
    let call = quote! {
        match (#(#borrowed,)*) {
            (#(#variables,)*) => __wavelibc::#function(#site, #values),
        }
    };
    Ok(output::with_library(root, call))
}

struct Given {
    name: Option<Ident>,
    expression: Expression,
    used: bool,
}

struct Call<'a> {
    literal: &'a Expression,
    /// The positional ones, then the named ones, then the captured ones.
    arguments: Vec<Given>,
    next: usize,
    /// What is sent: each placeholder's width, precision and value.
    values: Vec<TokenStream>,
}

impl<'a> Call<'a> {
    fn new(literal: &'a Expression, given: Vec<Expression>) -> Result<Self> {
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
            arguments,
            next: 0,
            values: Vec::new(),
        })
    }

    fn add_values(&mut self, format: &str) -> Result<()> {
        for piece in Pieces::new(format) {
            let piece = piece.map_err(|error| {
                self.literal.error(format_args!(
                    "bad format at `{}`: {}",
                    error.culprit.escape_debug(),
                    error.problem
                ))
            })?;
            let Piece::Placeholder(placeholder) = piece else {
                continue;
            };
            for count in [placeholder.width, placeholder.precision] {
                if let Count::Argument(argument) = count {
                    self.add_value(argument, "count")?;
                }
            }
            let check = match placeholder.options.style {
                Style::Display => "display",
                Style::Debug | Style::DebugLowerHex | Style::DebugUpperHex => "debug",
                Style::LowerHex | Style::UpperHex | Style::Octal | Style::Binary => "radix",
                Style::LowerExp | Style::UpperExp => "exponent",
                Style::Pointer => "address",
            };
            self.add_value(placeholder.argument, check)?;
        }
        Ok(())
    }

    /// `check` names the function whose bound is the type check.
    fn add_value(&mut self, argument: Argument, check: &str) -> Result<()> {
        let index = match argument {
            Argument::Next => {
                self.next += 1;
                self.positional(self.next - 1)?
            }
            Argument::Index(index) => self.positional(index.into())?,
            Argument::Name(name) => self.named(name)?,
        };
        let given = &mut self.arguments[index];
        given.used = true;
        let span = given.expression.span();
        let (check, value) = (Ident::new(check, generated_at(span)), variable(index, span));
        self.values
            .push(quote_spanned!(generated_at(span)=> __wavelibc::rust::#check(#value)));
        Ok(())
    }

    fn positional(&self, index: usize) -> Result<usize> {
        let given = self
            .arguments
            .iter()
            .take_while(|argument| argument.name.is_none())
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
