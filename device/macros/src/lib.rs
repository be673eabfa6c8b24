//! Checks and interns wavelibc's formats at compile time.
//!
//! Use the macros of the `wavelibc` crate. They call these with `$crate` first, and with each of
//! the user's expressions already parsed.

mod c_call;
mod derive;
mod input;
mod kernel;
mod library;
mod output;
mod rust_call;
mod rust_format;
mod test;

use proc_macro::TokenStream;

use crate::rust_call::Formatter;

/// `$crate, stream, format, arguments...`
#[doc(hidden)]
#[proc_macro]
pub fn c_call(input: TokenStream) -> TokenStream {
    c_call::expand(input.into())
        .unwrap_or_else(output::error)
        .into()
}

/// `$crate, (function, its first argument), kind, text before, format, format after, arguments...`
#[doc(hidden)]
#[proc_macro]
pub fn rust_call(input: TokenStream) -> TokenStream {
    rust_call::expand(input.into(), Formatter::Host)
        .unwrap_or_else(output::error)
        .into()
}

/// As `rust_call!`, for a host that knows no Rust formats.
#[doc(hidden)]
#[proc_macro]
pub fn formatted_call(input: TokenStream) -> TokenStream {
    rust_call::expand(input.into(), Formatter::Device)
        .unwrap_or_else(output::error)
        .into()
}

/// Makes a struct or enum printable with `{:?}`, with the text that `#[derive(Debug)]` gives.
#[proc_macro_derive(Format)]
pub fn derive_format(input: TokenStream) -> TokenStream {
    syn::parse(input)
        .and_then(derive::expand)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Makes a function a kernel. On the CPU its name is a `Kernel`, with which a host makes a typed launch.
///
/// Its body is still checked on the CPU, unless the attribute has the option `gpu_only`.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    kernel::expand(options.into(), function.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Makes a function a test, which `wavelibc test` runs on a GPU and `cargo test` on the CPU.
#[proc_macro_attribute]
pub fn test(options: TokenStream, function: TokenStream) -> TokenStream {
    test::expand(options.into(), function.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Expands to this crate's `wavelibc_wire::source::Source`, since it can export nothing but macros.
#[cfg(feature = "source")]
#[doc(hidden)]
#[proc_macro]
pub fn source(_: TokenStream) -> TokenStream {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    let (name, manifest) = (env!("CARGO_PKG_NAME"), include_str!("../Cargo.toml"));
    let source = quote::quote!({
        use wavelibc_wire::source::{Source, include_dir};
        Source { name: #name, manifest: #manifest, folders: &[("src", include_dir::include_dir!(#folder))], files: &[] }
    });
    source.into()
}
