//! Finds the name that the crate being compiled has for wavelibc.

use std::env;
use std::path::Path;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

const OWN_NAME: &str = "wavelibc";

/// The library's path, for a derive or an attribute: unlike `macro_rules!` they have no `$crate`.
///
/// Cargo tells rustc of a renamed dependency with `--extern NAME=.../libwavelibc-HASH.rlib`. Reading
/// the manifest instead would add a TOML parser to the first build for each processor.
pub fn path() -> TokenStream {
    let name = env::args_os().find_map(|argument| {
        let (name, file) = argument.to_str()?.split_once('=')?;
        let stem = Path::new(file).file_stem()?.to_str()?;
        let library = stem.strip_prefix("lib")?.split('-').next()?;
        syn::parse_str::<Ident>(name)
            .ok()
            .filter(|_| library == OWN_NAME)
    });
    let name = name.unwrap_or_else(|| Ident::new(OWN_NAME, Span::call_site()));
    quote!(::#name)
}
