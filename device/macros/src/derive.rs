//! `#[derive(Format)]`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Meta, Result, parse_quote};

use crate::library;
use crate::output::{generated_at, variable};

/// A struct, or one variant of an enum.
struct Shape<'a> {
    path: TokenStream,
    name: &'a Ident,
    fields: &'a Fields,
    packed: bool,
}

pub fn expand(mut input: DeriveInput) -> Result<TokenStream> {
    let packed = input.attrs.iter().any(is_packed);
    let (name, root) = (&input.ident, library::path());
    let shape = |path, name, fields| Shape {
        path,
        name,
        fields,
        packed,
    };
    let (shapes, size) = match &input.data {
        Data::Struct(data) => {
            let sizes = data.fields.iter().map(|field| item_of(field, quote!(SIZE)));
            let size = quote!(__wavelibc::total(&[__wavelibc::SHAPE_SIZE, #(#sizes),*]));
            (vec![shape(quote!(Self), name, &data.fields)], size)
        }
        Data::Enum(data) => {
            let shapes = data.variants.iter().map(|variant| {
                let name = &variant.ident;
                shape(quote!(Self::#name), name, &variant.fields)
            });
            let size = match data
                .variants
                .iter()
                .all(|variant| variant.fields.is_empty())
            {
                true => quote!(__wavelibc::SHAPE_SIZE),
                false => quote!(::core::option::Option::None),
            };
            (shapes.collect(), size)
        }
        Data::Union(data) => {
            return Err(Error::new(
                data.union_token.span,
                "a union cannot derive `Format`: its active field is unknown",
            ));
        }
    };
    let patterns: Vec<_> = shapes.iter().map(Shape::pattern).collect();
    let needs_formatting = shapes.iter().map(Shape::needs_formatting);
    let encode = shapes.iter().map(|shape| shape.encode(&root));
    let show = shapes.iter().map(Shape::show);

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
        const _: () = {
            use #root::__private as __wavelibc;
            #[allow(unused_imports)]
            use __wavelibc::DebugField as _;

            #[automatically_derived]
            impl #impl_generics __wavelibc::Encode for #name #type_generics #where_clause {
                const SIZE: ::core::option::Option<u32> = #size;
                const MAY_NEED_FORMATTING: bool = <Self as __wavelibc::Encode>::SIZE.is_none();

                #[inline(always)]
                fn needs_formatting(&self) -> bool {
                    match *self { #(#patterns => #needs_formatting,)* }
                }

                #[inline(always)]
                fn encode<__W: __wavelibc::Words>(&self, __out: &mut __wavelibc::Encoder<'_, __W>) {
                    match *self { #(#patterns => { #encode })* }
                }
            }

            #[automatically_derived]
            impl #impl_generics #root::Format for #name #type_generics #where_clause {
                #[inline]
                fn show_as_debug(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    match *self { #(#patterns => #show,)* }
                }
            }
        };
    })
}

/// An item of the library's `Field`, which tells a type that is `Format` from one that is only `Debug`.
fn item_of(field: &Field, item: impl ToTokens) -> TokenStream {
    let field_type = &field.ty;
    quote_spanned!(generated_at(field_type.span())=> <__wavelibc::Field<#field_type>>::#item)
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

impl Shape<'_> {
    fn variables(&self) -> impl Iterator<Item = Ident> {
        let fields = self.fields.iter().enumerate();
        fields.map(|(index, field)| variable(index, field.ty.span()))
    }

    fn pattern(&self) -> TokenStream {
        let (path, members, variables) = (&self.path, self.fields.members(), self.variables());
        let binding = (!self.packed).then(|| quote!(ref));
        quote!(#path { #(#members: #binding #variables),* })
    }

    /// Each field, as a value that has both `Encode` and `Debug`.
    fn sent_fields(&self) -> Vec<TokenStream> {
        let borrow = self.packed.then(|| quote!(&));
        let pass = |(field, variable): (&Field, Ident)| {
            let function = item_of(field, Ident::new("sent", variable.span()));
            quote_spanned!(variable.span()=> #function(#borrow #variable))
        };
        self.fields.iter().zip(self.variables()).map(pass).collect()
    }

    fn needs_formatting(&self) -> TokenStream {
        let fields = self.sent_fields();
        quote!(false #(|| __wavelibc::Encode::needs_formatting(&#fields))*)
    }

    fn encode(&self, root: &TokenStream) -> TokenStream {
        let text = Literal::byte_string(shape(self.name, self.fields).as_bytes());
        let fields = self.sent_fields();
        quote! {
            __out.shape(#root::__site!(Shape, #text, "", 0, 0));
            #(__wavelibc::Encode::encode(&#fields, __out);)*
            __out.end(<Self as __wavelibc::Encode>::SIZE);
        }
    }

    fn show(&self) -> TokenStream {
        let (name, fields) = (self.name.unraw().to_string(), self.sent_fields());
        let names = self.fields.iter().filter_map(|field| field.ident.as_ref());
        let names = names.map(|name| name.unraw().to_string());
        match self.fields {
            Fields::Named(_) => {
                quote!(__f.debug_struct(#name) #(.field(#names, &#fields))* .finish())
            }
            _ => quote!(__f.debug_tuple(#name) #(.field(&#fields))* .finish()),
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
