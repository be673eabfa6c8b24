//! Takes a macro call apart without parsing its expressions.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Error, Lit, Result};

/// The tokens between two commas.
#[derive(Clone)]
pub struct Expression {
    pub tokens: TokenStream,
}

/// Splits `input` into `N` leading expressions and the rest.
pub fn split<const N: usize>(input: TokenStream) -> Result<([Expression; N], Vec<Expression>)> {
    let mut leading = expressions(input);
    let rest = leading.split_off(N.min(leading.len()));
    let leading = leading
        .try_into()
        .map_err(|_| Error::new(Span::call_site(), "expected a format"))?;
    Ok((leading, rest))
}

fn expressions(input: TokenStream) -> Vec<Expression> {
    let tokens: Vec<_> = input.into_iter().collect();
    tokens
        .split(|token| is_punct(token, ','))
        .filter(|tokens| !tokens.is_empty())
        .map(Expression::new)
        .collect()
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

impl Expression {
    /// Removes the invisible groups that `macro_rules!` wraps around an expression.
    fn new(tokens: &[TokenTree]) -> Self {
        match tokens {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                Self::new(&group.stream().into_iter().collect::<Vec<_>>())
            }
            _ => Self {
                tokens: tokens.iter().cloned().collect(),
            },
        }
    }

    fn trees(&self) -> Vec<TokenTree> {
        self.tokens.clone().into_iter().collect()
    }

    /// The span of the first token.
    pub fn span(&self) -> Span {
        self.trees()
            .first()
            .map_or_else(Span::call_site, TokenTree::span)
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new_spanned(&self.tokens, message)
    }

    /// The expressions in a tuple.
    pub fn members(&self) -> Vec<Expression> {
        match &self.trees()[..] {
            [TokenTree::Group(group)] => expressions(group.stream()),
            _ => Vec::new(),
        }
    }

    pub fn is_macro_call(&self) -> bool {
        matches!(&self.trees()[..], [.., TokenTree::Ident(_), bang, TokenTree::Group(_)] if is_punct(bang, '!'))
    }

    /// Splits `name = value`.
    pub fn named(self) -> (Option<Ident>, Self) {
        match &self.trees()[..] {
            [TokenTree::Ident(name), TokenTree::Punct(sign), value @ ..]
                if sign.as_char() == '='
                    && !(sign.spacing() == Spacing::Joint
                        && value.first().is_some_and(|next| is_punct(next, '='))) =>
            {
                (Some(name.unraw()), Self::new(value))
            }
            _ => (None, self),
        }
    }

    /// The bytes of a string literal, or of a `concat!` or `stringify!` of literals.
    pub fn text(&self) -> Result<Vec<u8>> {
        match syn::parse2(self.tokens.clone()) {
            Ok(Lit::Str(text)) => return Ok(text.value().into_bytes()),
            Ok(Lit::ByteStr(text)) => return Ok(text.value()),
            Ok(Lit::CStr(text)) => return Ok(text.value().into_bytes()),
            _ => {}
        }
        match &self.trees()[..] {
            [.., TokenTree::Ident(name), bang, TokenTree::Group(group)] if is_punct(bang, '!') => {
                if name == "stringify" {
                    return Ok(group.stream().to_string().into_bytes());
                } else if name == "concat" {
                    let parts: Result<Vec<_>> = expressions(group.stream())
                        .iter()
                        .map(Self::concat_part)
                        .collect();
                    return Ok(parts?.concat());
                }
            }
            _ => {}
        }
        Err(self.error(
            "the format must be a string literal; to print a string, pass it as an argument",
        ))
    }

    fn concat_part(&self) -> Result<Vec<u8>> {
        Ok(match syn::parse2(self.tokens.clone()) {
            Ok(Lit::Char(literal)) => literal.value().to_string().into(),
            Ok(Lit::Bool(literal)) => literal.value.to_string().into(),
            Ok(Lit::Int(literal)) => literal.base10_digits().into(),
            Ok(Lit::Float(literal)) => literal.base10_digits().into(),
            _ => self.text()?,
        })
    }
}
