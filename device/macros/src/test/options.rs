//! What stands between the parentheses of `#[wavelibc::test(...)]`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, LitInt, Result, Token};

use crate::output::generated_at;

const NAMES: [&str; 4] = ["grid", "block", "dynamic_lds", "stack"];

/// The bytes that `gpu::dynamic_shared` has on the CPU.
const DYNAMIC_SHARED_ON_CPU: u32 = 64 << 10;

/// Each option's name, and its constant expression.
pub struct Options(Vec<(Ident, TokenStream)>);

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Options> {
        let mut options: Vec<(Ident, TokenStream)> = Vec::new();
        while !input.is_empty() {
            let place = input.span();
            let name = input.parse::<Ident>().ok();
            let Some(name) = name.filter(|name| NAMES.iter().any(|known| name == known)) else {
                let message = "unknown option: expected `grid`, `block`, `dynamic_lds` or `stack`";
                return Err(Error::new(place, message));
            };
            if options.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::new(place, format!("`{name}` is given twice")));
            }
            let value = match input.parse::<Option<Token![=]>>()? {
                Some(_) => expression(input)?,
                None => TokenStream::new(),
            };
            if value.is_empty() {
                let message = format!("`{name}` needs a value, as in `{name} = 64`");
                return Err(Error::new(place, message));
            }
            options.push((name, value));
        }
        Ok(Options(options))
    }
}

/// The tokens before the next comma, which is consumed. Those of a turbofish do not count.
fn expression(input: ParseStream) -> Result<TokenStream> {
    let (mut tokens, mut depth) = (TokenStream::new(), 0_usize);
    while !input.is_empty() {
        if input.peek(Token![::]) && input.peek3(Token![<]) && depth == 0 {
            let (colons, open): (Token![::], Token![<]) = (input.parse()?, input.parse()?);
            tokens.extend(quote!(#colons #open));
            depth = 1;
            continue;
        }
        let token: TokenTree = input.parse()?;
        if let TokenTree::Punct(mark) = &token {
            match (mark.as_char(), depth) {
                (',', 0) => break,
                ('<', 1..) => depth += 1,
                ('>', 1..) => depth -= 1,
                _ => {}
            }
        }
        tokens.extend([token]);
    }
    Ok(tokens)
}

impl Options {
    /// Whether the CPU's one thread will do. `#[ignore]` cannot wait for a constant to be evaluated,
    /// so only literals count.
    pub fn fit_the_cpu(&self) -> bool {
        self.0.iter().all(|(name, value)| {
            let value = value.to_string().replace(' ', "");
            match name.to_string().as_str() {
                "stack" => true,
                "dynamic_lds" => (syn::parse_str::<LitInt>(&value))
                    .and_then(|bytes| bytes.base10_parse::<u32>())
                    .is_ok_and(|bytes| bytes <= DYNAMIC_SHARED_ON_CPU),
                _ => ["1", "[1]", "[1,1]", "[1,1,1]"].contains(&value.as_str()),
            }
        })
    }

    /// The options as fields of the test's description.
    pub fn sizes(&self, root: &TokenStream) -> impl Iterator<Item = TokenStream> {
        self.0.iter().map(move |(name, value)| {
            let key = name.to_string();
            let place = generated_at(value.span());
            // With the library's path in it, a failed check would be blamed on the whole attribute.
            let checked = match key.as_str() {
                "grid" | "block" => quote_spanned!(place=> __wavelibc::test_extent(#value)),
                _ => quote_spanned!(place=> __wavelibc::test_bytes(#value)),
            };
            quote!((#key, {
                use #root::__private::testing as __wavelibc;
                &const { #checked }
            }))
        })
    }
}
