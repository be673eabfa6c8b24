//! Reads the C functions out of Rust files.

use std::path::PathBuf;

use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Expr, FnArg, Ident, Item, ItemMacro, Lit, LitInt, LitStr, Meta, Pat, ReturnType,
    Token, Type, Visibility,
};

/// Starts the line of a function's comment that names the macros of `features.h` which show it.
const CONDITION: &str = "Declared if `";
/// The first standard with the `float` and `long double` forms.
const C99: &str = "C >= 1999";

/// What some files define.
#[derive(Default)]
pub struct Source {
    pub functions: Vec<Function>,
    /// Each error's name and number.
    pub errors: Vec<(String, String)>,
}

/// A function of C's.
#[derive(Clone)]
pub struct Function {
    /// Its name, in C and in Rust.
    pub name: String,
    /// Whether it is the `float` or `long double` form of another.
    pub is_variant: bool,
    pub(crate) doc: String,
    /// Such as `C >= 1999 || XOPEN`. `None` if its header always shows it.
    pub(crate) condition: Option<String>,
    /// Names and Rust's types. The last type may be `...`.
    pub(crate) parameters: Vec<(String, String)>,
    /// Empty if there is none.
    pub(crate) result: String,
}

impl Source {
    pub fn read(files: &[PathBuf]) -> Source {
        let mut source = Source::default();
        for file in files {
            let parsed = syn::parse_file(&crate::read(file));
            let added =
                parsed.and_then(|parsed| parsed.items.iter().try_for_each(|item| source.add(item)));
            added.unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
        }
        // A function may have one definition for each vendor.
        source
            .functions
            .dedup_by(|next, last| next.name == last.name);
        source
    }

    fn add(&mut self, item: &Item) -> syn::Result<()> {
        match item {
            Item::Fn(function)
                if matches!(function.vis, Visibility::Public(_)) && function.sig.abi.is_some() =>
            {
                self.functions
                    .push(Function::new(&function.attrs, &function.sig));
            }
            Item::Macro(ItemMacro { mac, .. }) => {
                let row = match mac.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("reals") => Source::add_real,
                    Some("numbers") => Source::add_error,
                    Some("operators") => Source::add_operator,
                    _ => return Ok(()),
                };
                let rows = |input: ParseStream| {
                    while !input.is_empty() {
                        row(self, input)?;
                    }
                    Ok(())
                };
                rows.parse2(mac.tokens.clone())?;
            }
            _ => {}
        }
        Ok(())
    }

    /// `pub fn sinf sin sinl(x: Real) -> Real { … }`
    fn add_real(&mut self, input: ParseStream) -> syn::Result<()> {
        let attributes = input.call(Attribute::parse_outer)?;
        let _: (Token![pub], Option<Token![unsafe]>, Token![fn]) =
            (input.parse()?, input.parse()?, input.parse()?);
        let [single, double, long]: [Ident; 3] = [input.parse()?, input.parse()?, input.parse()?];
        let function = Function::new(&attributes, &rest_of_function(input)?);
        let forms = [(double, "f64"), (single, "f32"), (long, "LongDouble")];
        self.functions
            .extend(forms.map(|(name, real)| function.form(&name, real)));
        Ok(())
    }

    /// `EPERM = 1, "Operation not permitted";`
    fn add_error(&mut self, input: ParseStream) -> syn::Result<()> {
        let (name, _, number): (Ident, Token![=], LitInt) =
            (input.parse()?, input.parse()?, input.parse()?);
        let _: (Token![,], LitStr, Token![;]) = (input.parse()?, input.parse()?, input.parse()?);
        self.errors.push((name.to_string(), number.to_string()));
        Ok(())
    }

    /// `_Znwm _Znam: (size: usize) -> *mut c_void { … }`
    fn add_operator(&mut self, input: ParseStream) -> syn::Result<()> {
        let mut names = Vec::new();
        while input.parse::<Option<Token![:]>>()?.is_none() {
            names.push(input.parse::<Ident>()?.to_string());
        }
        let function = Function::new(&[], &rest_of_function(input)?);
        self.functions
            .extend(names.into_iter().map(|name| Function {
                name,
                ..function.clone()
            }));
        Ok(())
    }
}

/// Reads a function from its parameters on.
fn rest_of_function(input: ParseStream) -> syn::Result<syn::Signature> {
    let parameters;
    syn::parenthesized!(parameters in input);
    let inputs = parameters.parse_terminated(<FnArg as syn::parse::Parse>::parse, Token![,])?;
    let (output, _): (ReturnType, syn::Block) = (input.parse()?, input.parse()?);
    Ok(syn::Signature {
        inputs,
        output,
        ..syn::parse_str("fn unnamed()")?
    })
}

impl Function {
    fn new(attributes: &[Attribute], signature: &syn::Signature) -> Function {
        let lines: Vec<String> = attributes.iter().filter_map(comment).collect();
        let parameter = |input: &FnArg| match input {
            FnArg::Typed(typed) => match &*typed.pat {
                Pat::Ident(name) => (
                    name.ident.to_string().trim_start_matches('_').to_owned(),
                    spelled(&typed.ty),
                ),
                _ => panic!("a parameter of `{}` has no name", signature.ident),
            },
            FnArg::Receiver(_) => unreachable!("it is no method"),
        };
        let variadic = signature
            .variadic
            .as_ref()
            .map(|_| (String::new(), "...".to_owned()));
        Function {
            name: signature.ident.to_string(),
            is_variant: false,
            doc: Vec::from_iter(lines.iter().take_while(|line| !line.is_empty()).cloned())
                .join(" "),
            condition: (lines.iter()).find_map(|line| {
                Some(line.strip_prefix(CONDITION)?.strip_suffix("`.")?.to_owned())
            }),
            parameters: signature
                .inputs
                .iter()
                .map(parameter)
                .chain(variadic)
                .collect(),
            result: match &signature.output {
                ReturnType::Default => String::new(),
                ReturnType::Type(_, ty) => spelled(ty),
            },
        }
    }

    /// One of the three that a row of `reals!` defines.
    fn form(&self, name: &Ident, real: &str) -> Function {
        let mut form = self.clone();
        (form.name, form.is_variant) = (name.to_string(), real != "f64");
        if form.is_variant
            && form
                .condition
                .as_ref()
                .is_none_or(|given| given.starts_with(C99))
        {
            form.condition = Some(C99.to_owned());
        }
        for ty in form
            .parameters
            .iter_mut()
            .map(|(_, ty)| ty)
            .chain([&mut form.result])
        {
            *ty = ty.replace("Real", real);
        }
        form
    }

    pub(crate) fn has_type(&self, wanted: &str) -> bool {
        self.result == wanted || self.parameters.iter().any(|(_, ty)| ty.ends_with(wanted))
    }
}

fn comment(attribute: &Attribute) -> Option<String> {
    match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(text),
                ..
            }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    }
}

fn spelled(ty: &Type) -> String {
    match ty {
        Type::Ptr(pointer) if pointer.mutability.is_none() => {
            format!("*const {}", spelled(&pointer.elem))
        }
        Type::Ptr(pointer) => format!("*mut {}", spelled(&pointer.elem)),
        Type::Reference(reference) => format!("*mut {}", spelled(&reference.elem)),
        Type::Never(_) => "!".to_owned(),
        Type::Path(path) => path
            .path
            .segments
            .last()
            .expect("a path has a part")
            .ident
            .to_string(),
        Type::Tuple(tuple) if tuple.elems.is_empty() => String::new(),
        _ => panic!("a C function has a type that is neither a name nor a pointer"),
    }
}
