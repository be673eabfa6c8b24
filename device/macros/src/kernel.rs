//! `#[wavelibc::kernel]`. It reads the signature, and leaves to `__kernel!` what differs between a GPU and the CPU.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Result, Token, Type, Visibility, parenthesized};

use crate::library;

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let is_for_cpu_too = match syn::parse2::<Option<Ident>>(options.clone()) {
        Ok(None) => true,
        Ok(Some(option)) if option == "gpu_only" => false,
        _ => return Err(Error::new_spanned(options, "the only option is `gpu_only`")),
    };
    let read = |input: ParseStream| {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility: Visibility = input.parse()?;
        let safety: Option<Token![unsafe]> = input.parse()?;
        if input.parse::<Option<Token![fn]>>()?.is_none() {
            return Err(input
                .error("a kernel is a plain `fn` or `unsafe fn`: the attribute gives it its ABI"));
        }
        let name: Ident = input.parse()?;
        if input.peek(Token![<]) {
            return Err(input.error("a kernel cannot be generic"));
        }
        let rest: TokenStream = input.fork().parse()?;
        let parameters;
        parenthesized!(parameters in input);
        let types = parameters
            .parse_terminated(parameter_type, Token![,])?
            .into_iter();
        if input.peek(Token![->]) {
            return Err(input.error("a kernel returns nothing: give it a buffer for its result"));
        }
        input.parse::<TokenStream>()?;

        let (root, symbol) = (library::path(), name.unraw().to_string());
        let (docs, others): (Vec<_>, Vec<_>) = attributes
            .iter()
            .partition(|each| each.path().is_ident("doc"));
        // Cargo, clippy and editors then check its body, and see what it uses.
        let on_cpu =
            is_for_cpu_too.then(|| quote!(#(#others)* #safety fn #name #rest let _ = #name;));
        Ok(quote! {
            #root::__kernel! {
                on_gpu: { #(#attributes)* #[unsafe(export_name = #symbol)] #visibility #safety } { fn #name #rest }
                on_cpu: {
                    #(#docs)*
                    #[allow(non_upper_case_globals)]
                    #visibility const #name: #root::Kernel<(#(#types,)*)> = { #on_cpu #root::Kernel::new(#symbol) };
                }
            }
        })
    };
    read.parse2(item)
}

fn parameter_type(input: ParseStream) -> Result<Type> {
    // The pattern may hold a path.
    while input.parse::<Option<Token![::]>>()?.is_some() || !input.peek(Token![:]) {
        input.parse::<TokenTree>()?;
    }
    input.parse::<Token![:]>()?;
    input.parse()
}
