//! Pieces of generated code.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// A span that shows errors at `place` but that lints do not take for the user's own code.
pub fn generated_at(place: Span) -> Span {
    Span::mixed_site().located_at(place)
}

/// The variable that holds an argument. Hygiene would not keep a shorter name from meaning a constant.
pub fn variable(index: usize, place: Span) -> Ident {
    Ident::new(&format!("__wavelibc_{index}"), generated_at(place))
}

/// Joins values in a balanced tree of pairs, so that 512 of them stay within the recursion limit.
pub fn pairs(values: &[TokenStream]) -> TokenStream {
    match values {
        [] => quote!(__wavelibc::Nothing),
        [only] => only.clone(),
        _ => {
            let (left, right) = values.split_at(values.len() / 2);
            let (left, right) = (pairs(left), pairs(right));
            quote_spanned!(Span::mixed_site()=> __wavelibc::Pair(#left, #right))
        }
    }
}

/// The `Site` of the macro call that is being expanded.
pub fn site(root: &TokenStream, kind: impl ToTokens, text: &[u8]) -> TokenStream {
    let text = Literal::byte_string(text);
    quote!(#root::__site!(#kind, #text, ::core::file!(), ::core::line!(), ::core::column!()))
}

/// Puts `__wavelibc` in scope for `body`. With `$crate` in a path, rustc would blame a type error in
/// that call on the whole macro.
pub fn with_library(root: &TokenStream, body: TokenStream) -> TokenStream {
    quote!({
        use #root::__private as __wavelibc;
        #body
    })
}

/// An error in the place of an expression.
pub fn error(error: syn::Error) -> TokenStream {
    let error = error.into_compile_error();
    quote!({ #error })
}

/// `1 argument` or `2 arguments`.
pub fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
