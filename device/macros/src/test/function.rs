//! A test's function, read as far as its body. syn's parser for items would slow the first build.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Abi, Attribute, Error, LitStr, Meta, Result, Token, Visibility, parenthesized};

pub struct Function {
    /// All but `ignore` and `should_panic`.
    pub attributes: Vec<Attribute>,
    /// The reason, which may be empty.
    pub ignore: Option<TokenStream>,
    /// What the message must contain, which may be empty.
    pub should_panic: Option<TokenStream>,
    pub name: Ident,
    /// Where the return type is, if there is one.
    pub result: Option<Span>,
    /// All that follows the attributes.
    pub definition: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Function> {
        let (mut attributes, mut ignore, mut should_panic) = (Vec::new(), None, None);
        for attribute in input.call(Attribute::parse_outer)? {
            if attribute.path().is_ident("ignore") {
                ignore = Some(reason(&attribute)?);
            } else if attribute.path().is_ident("should_panic") {
                should_panic = Some(expected(&attribute)?);
            } else {
                attributes.push(attribute);
            }
        }
        let (name, result) = signature(&input.fork())?;
        if let Some(place) = result.filter(|_| should_panic.is_some()) {
            let message = "a test with `#[should_panic]` must return `()`";
            return Err(Error::new(place, message));
        }
        Ok(Function {
            attributes,
            ignore,
            should_panic,
            name,
            result,
            definition: input.parse()?,
        })
    }
}

/// The name, and where the return type is.
fn signature(input: ParseStream) -> Result<(Ident, Option<Span>)> {
    input.parse::<Visibility>()?;
    let start = input.span();
    input.parse::<Option<Token![const]>>()?;
    if input.peek(Token![async]) {
        return Err(input.error("a test cannot be `async`"));
    }
    if input.peek(Token![unsafe]) {
        return Err(input.error("a test cannot be `unsafe`"));
    }
    if let Some(abi) = input.parse::<Option<Abi>>()? {
        let message = "a test is a plain function: the attribute writes its kernel";
        return Err(Error::new_spanned(abi, message));
    }
    if input.parse::<Option<Token![fn]>>()?.is_none() {
        return Err(Error::new(start, "only a function can be a test"));
    }
    let name = input.parse()?;
    if input.peek(Token![<]) {
        return Err(input.error("a test cannot be generic"));
    }
    let parameters;
    parenthesized!(parameters in input);
    if !parameters.is_empty() {
        let parameters: TokenStream = parameters.parse()?;
        let message = "a test cannot have parameters";
        return Err(Error::new_spanned(parameters, message));
    }
    let arrow: Option<Token![->]> = input.parse()?;
    Ok((name, arrow.map(|_| input.span())))
}

fn reason(ignore: &Attribute) -> Result<TokenStream> {
    match &ignore.meta {
        Meta::Path(_) => Ok(quote!("")),
        Meta::NameValue(pair) => Ok(pair.value.to_token_stream()),
        Meta::List(list) => Err(Error::new_spanned(
            list,
            "expected `#[ignore]` or `#[ignore = \"reason\"]`",
        )),
    }
}

fn expected(should_panic: &Attribute) -> Result<TokenStream> {
    let text = |input: ParseStream| {
        let (key, _, text): (Ident, Token![=], LitStr) =
            (input.parse()?, input.parse()?, input.parse()?);
        input.parse::<Option<Token![,]>>()?;
        Ok((key == "expected").then_some(text))
    };
    match &should_panic.meta {
        Meta::Path(_) => Ok(quote!("")),
        Meta::NameValue(pair) => Ok(pair.value.to_token_stream()),
        Meta::List(list) => match list.parse_args_with(text) {
            Ok(Some(text)) => Ok(text.to_token_stream()),
            _ => Err(Error::new_spanned(
                list,
                "expected `#[should_panic]` or `#[should_panic(expected = \"text\")]`",
            )),
        },
    }
}
