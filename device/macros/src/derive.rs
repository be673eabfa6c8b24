//! `#[derive(Format)]`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Meta, Result, parse_quote};

use crate::library;
use crate::output::{generated_at, variable};

pub fn expand(mut input: DeriveInput) -> Result<TokenStream> {
    let packed = input.attrs.iter().any(is_packed);
    let (name, root) = (&input.ident, library::path());
    let (arms, size) = match &input.data {
        Data::Struct(data) => {
            let sizes = data.fields.iter().map(|field| {
                let field_type = &field.ty;
                quote_spanned!(generated_at(field_type.span())=> <#field_type as #root::Format>::SIZE)
            });
            let size =
                quote!(#root::__private::total(&[#root::__private::rust::SHAPE_SIZE, #(#sizes),*]));
            (vec![arm(quote!(Self), name, &data.fields, packed)], size)
        }
        Data::Enum(data) => {
            let arms = data.variants.iter().map(|variant| {
                let name = &variant.ident;
                arm(quote!(Self::#name), name, &variant.fields, false)
            });
            let size = if data
                .variants
                .iter()
                .all(|variant| variant.fields.is_empty())
            {
                quote!(#root::__private::rust::SHAPE_SIZE)
            } else {
                quote!(::core::option::Option::None)
            };
            (arms.collect(), size)
        }
        Data::Union(data) => {
            return Err(Error::new(
                data.union_token.span,
                "a union cannot derive `Format`: its active field is unknown",
            ));
        }
    };

    let bound = if packed {
        quote!(#root::Format + ::core::marker::Copy)
    } else {
        quote!(#root::Format)
    };
    let parameters: Vec<_> = input
        .generics
        .type_params()
        .map(|parameter| parameter.ident.clone())
        .collect();
    for parameter in parameters {
        input
            .generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(#parameter: #bound));
    }
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics #root::Format for #name #type_generics #where_clause {
            const SIZE: ::core::option::Option<u32> = #size;

            #[inline(always)]
            fn encode<__W: #root::__private::Words>(&self, __out: &mut #root::__private::Encoder<'_, __W>) {
                match *self { #(#arms)* }
            }
        }
    })
}

/// The fields of a packed struct cannot be borrowed, so they are copied.
fn is_packed(attribute: &Attribute) -> bool {
    let Meta::List(list) = &attribute.meta else {
        return false;
    };
    list.path.is_ident("repr")
        && list
            .tokens
            .clone()
            .into_iter()
            .any(|token| token.to_string() == "packed")
}

fn arm(path: TokenStream, name: &Ident, fields: &Fields, packed: bool) -> TokenStream {
    let (members, root) = (fields.members(), library::path());
    let variables: Vec<_> = fields
        .iter()
        .enumerate()
        .map(|(index, field)| variable(index, field.ty.span()))
        .collect();
    let (binding, borrow) = if packed {
        (quote!(), quote!(&))
    } else {
        (quote!(ref), quote!())
    };
    let shape = Literal::byte_string(shape(name, fields).as_bytes());
    quote! {
        #path { #(#members: #binding #variables),* } => {
            __out.shape(#root::__site!(Shape, #shape, "", 0, 0));
            #(#root::Format::encode(#borrow #variables, __out);)*
            __out.end(<Self as #root::Format>::SIZE);
        }
    }
}

fn shape(name: &Ident, fields: &Fields) -> String {
    let name = name.unraw();
    let field_name = |field: &syn::Field| {
        field
            .ident
            .as_ref()
            .map_or("_".into(), |name| name.unraw().to_string())
    };
    let list = fields.iter().map(field_name).collect::<Vec<_>>().join(",");
    match fields {
        Fields::Named(_) => format!("{name}{{{list}}}"),
        Fields::Unnamed(_) => format!("{name}({list})"),
        Fields::Unit => name.to_string(),
    }
}
