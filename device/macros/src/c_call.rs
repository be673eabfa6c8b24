//! `printf!` and `fprintf!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Result;
use wavelibc_wire::c_format::{ArgType, Conversion, Count, Element, Piece, Pieces, Signature};

use crate::input::{self, Expression};
use crate::output::{self, generated_at, variable};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let ([root, stream, literal], arguments) = input::split(input)?;
    let (root, stream) = (&root.tokens, &stream.tokens);
    let format = literal.text()?;
    let quoted = |start: usize, end: usize| {
        format!(
            "`{}`",
            String::from_utf8_lossy(&format[start..end]).escape_debug()
        )
    };
    let signature = Signature::parse(&format).map_err(|error| match error.end {
        0 => literal.error(format_args!("bad format: {}", error.problem)),
        _ => literal.error(format_args!(
            "bad format at {}: {}",
            quoted(error.start, error.end),
            error.problem
        )),
    })?;
    let types: Vec<_> = signature.types().collect();
    let conversions: Vec<_> = Pieces::new(&format)
        .filter_map(|piece| {
            if let Ok(Piece::Conversion(conversion)) = piece {
                Some(conversion)
            } else {
                None
            }
        })
        .collect();

    let counts = format!(
        "the format takes {} and the call has {}",
        output::arguments(types.len()),
        arguments.len()
    );
    if let Some(surplus) = arguments.get(types.len()) {
        return Err(surplus.error(format_args!("no conversion uses this argument: {counts}")));
    }
    let lacks_argument = |conversion: &&Conversion| {
        stars(conversion)
            .chain([conversion.argument.into()])
            .any(|index| index >= arguments.len())
    };
    if let Some(conversion) = conversions.iter().find(lacks_argument) {
        return Err(literal.error(format_args!(
            "{} has no argument: {counts}",
            quoted(conversion.start, conversion.end)
        )));
    }

    let converted =
        arguments
            .iter()
            .zip(&types)
            .enumerate()
            .map(|(index, (argument, &arg_type))| {
                let is_star = conversions.iter().flat_map(stars).any(|star| star == index);
                convert(argument, arg_type, is_star)
            });
    let variables = (0..types.len()).map(|index| variable(index, Span::call_site()));
    let fields: Vec<_> = types
        .iter()
        .enumerate()
        .map(|(index, &arg_type)| field(index, arg_type, &conversions))
        .collect();
    let fields = output::pairs(&fields);
    let site = output::site(root, quote!(C), &format);
    let call = quote! {
        match (__wavelibc::c::stream(#stream), #(#converted),*) {
            (__wavelibc_stream, #(#variables),*) => __wavelibc::print_c(#site, __wavelibc_stream, #fields),
        }
    };
    Ok(output::with_library(root, call))
}

/// The indices of the arguments that give a conversion its width and precision.
fn stars(conversion: &Conversion) -> impl Iterator<Item = usize> + use<> {
    [conversion.width, conversion.precision]
        .into_iter()
        .filter_map(|count| {
            if let Count::Argument(index) = count {
                Some(index.into())
            } else {
                None
            }
        })
}

/// Evaluates an argument and gives it its wire type. The function's bound is the type check.
fn convert(argument: &Expression, arg_type: ArgType, is_star: bool) -> TokenStream {
    let value = &argument.tokens;
    let span = generated_at(argument.span());
    let borrowed = quote_spanned!(span=> &(#value));
    let named = |name| Ident::new(name, span).into_token_stream();
    let (function, value) = match arg_type {
        _ if is_star => (named("star"), value),
        ArgType::Int => (named("int"), value),
        ArgType::Long => (named("long"), value),
        ArgType::Char => (named("character"), value),
        ArgType::WideChar => (named("wide_character"), value),
        ArgType::Double => (named("float"), value),
        ArgType::Pointer => (named("pointer"), value),
        ArgType::String => (named("string"), &borrowed),
        ArgType::WideString => (named("wide_string"), &borrowed),
        ArgType::Vector(element, lanes) => {
            let element = match element {
                Element::Char => quote!(u8),
                Element::Short | Element::Half => quote!(u16),
                Element::Int => quote!(u32),
                Element::Long => quote!(u64),
                Element::Float => quote!(f32),
                Element::Double => quote!(f64),
            };
            let lanes = usize::from(lanes);
            (quote!(vector::<#element, #lanes>), value)
        }
    };
    quote_spanned!(span=> __wavelibc::c::#function(#value))
}

/// A string is sent no further than the largest precision that prints it.
fn field(index: usize, arg_type: ArgType, conversions: &[Conversion]) -> TokenStream {
    let value = variable(index, Span::call_site());
    let precision = |conversion: &Conversion| match conversion.precision {
        Count::None => None,
        Count::Fixed(bytes) => Some(quote!(#bytes)),
        Count::Argument(star) => {
            let star = variable(star.into(), Span::call_site());
            Some(quote!(#star))
        }
    };
    let precisions: Option<Vec<_>> = conversions
        .iter()
        .filter(|conversion| usize::from(conversion.argument) == index)
        .map(precision)
        .collect();
    match (arg_type, precisions.as_deref()) {
        (ArgType::String | ArgType::WideString, Some([first, rest @ ..])) => {
            quote!(#value.clip(#first #(.max(#rest))*))
        }
        _ => quote!(#value),
    }
}
