//! `#[wavelibc::test]`. It reads the test, and leaves to `__test!` what differs between a GPU and the CPU.

mod function;
mod options;

use std::sync::atomic::{AtomicUsize, Ordering};

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::Result;
use syn::ext::IdentExt;

use self::function::Function;
use self::options::Options;
use crate::library;
use crate::output::generated_at;

const NEEDS_A_LAUNCH: &str = "it has a launch size, so it runs only under `wavelibc test`";

pub fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options: Options = syn::parse2(options)?;
    let function: Function = syn::parse2(item.clone())?;
    let root = library::path();
    let Function {
        attributes,
        name,
        definition,
        ..
    } = &function;

    let on_cpu = match options.fit_the_cpu() {
        true => item,
        // Without its `should_panic`, so that `--include-ignored` cannot make it pass.
        false => quote! {
            #[ignore = #NEEDS_A_LAUNCH]
            #(#attributes)*
            fn #name() {
                #definition
                let _ = #name;
                ::core::panic!(#NEEDS_A_LAUNCH)
            }
        },
    };
    let call = match function.result {
        Some(place) => quote_spanned!(generated_at(place)=> #root::__check_test_result!(&#name())),
        None => quote!(#name()),
    };
    let kernel = kernel_name(name);
    let sizes = options.sizes(&root);
    let texts = [
        ("ignore", &function.ignore),
        ("should_panic", &function.should_panic),
    ];
    let texts = texts.into_iter().filter_map(|(key, text)| {
        let text = text.as_ref()?;
        Some(quote!((#key, #text.as_bytes())))
    });
    Ok(quote! {
        #[cfg(test)]
        #root::__test! {
            on_cpu: { #on_cpu }
            on_gpu: { #(#attributes)* #definition }
            kernel: #kernel,
            call: #call,
            fields: [
                ("path", ::core::concat!(::core::module_path!(), "::", ::core::stringify!(#name)).as_bytes()),
                #(#sizes,)*
                #(#texts,)*
            ]
        }
    })
}

/// A symbol that PTX allows, which a module's path is not. The number tells namesakes apart: a
/// place in the source would not, since a macro may write many tests from one.
fn kernel_name(test: &Ident) -> String {
    static TESTS: AtomicUsize = AtomicUsize::new(0);
    let number = TESTS.fetch_add(1, Ordering::Relaxed);
    let name = (test.unraw().to_string()).replace(|c: char| !c.is_ascii(), "_");
    format!("wavelibc_test_{number}_{name}")
}
