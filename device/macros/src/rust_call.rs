//! `println!` and its kin.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Result;

use crate::input::{self, Expression};
use crate::output::{self, generated_at, variable};
use crate::rust_format::{Call, Part, Resolved, is_ours};

/// Who makes the text of the types that could travel as they are.
#[derive(Clone, Copy, PartialEq)]
pub enum Formatter {
    Host,
    Device,
}

pub fn expand(input: TokenStream, formatter: Formatter) -> Result<TokenStream> {
    let ([root, completion, kind, before, literal, after], given) = input::split(input)?;
    let (root, kind) = (&root.tokens, &kind.tokens);
    let text = |expression: &Expression| {
        String::from_utf8(expression.text()?)
            .map_err(|_| expression.error("a Rust format must be UTF-8"))
    };
    let (before, after) = (escaped(&text(&before)?), text(&after)?);
    let (format, given) = match text(&literal) {
        Err(_) if literal.is_macro_call() => ("{}".to_owned(), left_to_core(&literal, given)),
        format => (format?, given),
    };

    let mut call = Call::new(&literal, given)?;
    for part in [&before, &format, &after] {
        call.add_format(part)?;
    }
    call.check_all_are_used()?;

    let sent = match formatter {
        Formatter::Device => format_args(&call, kind),
        Formatter::Host => {
            let site = output::site(root, kind, (before + &format + &after).as_bytes());
            let values = values(&call);
            quote!((#site, #values))
        }
    };
    let completed = match &completion.members()[..] {
        [function, destination] if function.tokens.to_string() == "write_fmt" => {
            let (destination, for_others) = (&destination.tokens, format_args(&call, kind));
            quote!({
                #[allow(unused_imports)]
                use __wavelibc::WriteStream as _;
                let __wavelibc_result = (#destination).write_fmt(__wavelibc::choose(#sent, #for_others));
                __wavelibc_result
            })
        }
        [function, first @ ..] => {
            let (function, first) = (&function.tokens, first.iter().map(|each| &each.tokens));
            quote!(__wavelibc::#function(#(#first,)* #sent))
        }
        [] => return Err(completion.error("expected a function")),
    };

    let arguments = call.arguments.iter().map(|given| &given.expression);
    let borrowed = arguments.map(|expression| {
        let value = &expression.tokens;
        quote_spanned!(generated_at(expression.span())=> &(#value))
    });
    let variables = (0..call.arguments.len()).map(|index| variable_of(&call, index));
    let call = quote! {
        #[allow(unused_imports)]
        use __wavelibc::OnDevice as _;
        match (#(#borrowed,)*) {
            (#(#variables,)*) => #completed,
        }
    };
    Ok(output::with_library(root, call))
}

fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// Only rustc can expand a macro such as `include_str!`, so `core` gets that format and its arguments.
fn left_to_core(format: &Expression, given: Vec<Expression>) -> Vec<Expression> {
    let (ours, users): (Vec<_>, Vec<_>) =
        (given.into_iter()).partition(|argument| is_ours(argument.clone().named().0.as_ref()));
    let (format, users) = (&format.tokens, users.iter().map(|each| &each.tokens));
    let tokens = quote!(::core::format_args!(#format #(, #users)*));
    [Expression { tokens }].into_iter().chain(ours).collect()
}

fn variable_of(call: &Call, index: usize) -> Ident {
    variable(index, call.arguments[index].expression.span())
}

/// Calls a function of the library on an argument, so that a type error points at that.
fn applied(call: &Call, function: &str, index: usize) -> TokenStream {
    let value = variable_of(call, index);
    let function = Ident::new(function, value.span());
    quote_spanned!(value.span()=> __wavelibc::#function(#value))
}

fn placeholders<'a>(call: &'a Call) -> impl Iterator<Item = &'a Resolved> {
    call.parts.iter().filter_map(|part| match part {
        Part::Placeholder(placeholder) => Some(placeholder),
        Part::Text(_) => None,
    })
}

/// A placeholder's width and precision, if they are arguments.
fn numbers(call: &Call, placeholder: &Resolved) -> Vec<TokenStream> {
    let indices = placeholder.number_arguments();
    indices.map(|index| applied(call, "count", index)).collect()
}

/// What is sent: each placeholder's width, precision and value.
fn values(call: &Call) -> TokenStream {
    let mut values = Vec::new();
    for placeholder in placeholders(call) {
        values.extend(numbers(call, placeholder));
        let span = variable_of(call, placeholder.argument).span();
        let argument = applied(call, "argument", placeholder.argument);
        let (method, options) = (
            Ident::new(placeholder.style().1, span),
            options(call, placeholder),
        );
        values.push(quote_spanned!(span=> #argument.#method(#options)));
    }
    output::pairs(&values)
}

/// A function that formats any value with the options of this placeholder.
fn options(call: &Call, placeholder: &Resolved) -> TokenStream {
    let spelled = placeholder.spelled_options(1);
    // The value comes with the method of its own style, so only these letters carry options.
    let letters = match placeholder.style().0 {
        letters @ ("x?" | "X?") => letters,
        _ => "?",
    };
    if spelled.is_empty() && letters == "?" {
        return quote!(__wavelibc::no_options);
    }
    let format = format!("{{0:{spelled}{letters}}}");
    let numbers = numbers(call, placeholder);
    quote_spanned! {Span::mixed_site()=>
        __wavelibc::options(|__wavelibc_out, __wavelibc_value| {
            ::core::fmt::write(__wavelibc_out, ::core::format_args!(#format, __wavelibc_value #(, #numbers)*))
        })
    }
}

/// The whole call, for `core::fmt`.
fn format_args(call: &Call, kind: &TokenStream) -> TokenStream {
    let (mut format, mut arguments) = (String::new(), Vec::new());
    if kind.to_string() == "Located" {
        format += "[{0}:{1}:{2}]";
        arguments.extend([
            quote!(::core::file!()),
            quote!(::core::line!()),
            quote!(::core::column!()),
        ]);
    }
    for part in &call.parts {
        let placeholder = match part {
            Part::Placeholder(placeholder) => placeholder,
            Part::Text(text) => {
                format += &escaped(text);
                continue;
            }
        };
        let (first, value) = (arguments.len(), variable_of(call, placeholder.argument));
        let (letters, method) = placeholder.style();
        let argument = applied(call, "argument", placeholder.argument);
        arguments.push(match method {
            "debug" => quote_spanned!(value.span()=> #argument.shown()),
            _ => quote_spanned!(value.span()=> *#value),
        });
        arguments.extend(numbers(call, placeholder));
        let options = placeholder.spelled_options(first + 1);
        // After a bare colon the brace could read as a fill character.
        format += format!("{{{first}:{options}{letters}").trim_end_matches(':');
        format += "}";
    }
    quote!(::core::format_args!(#format #(, #arguments)*))
}
