//! Reads C's functions, constants and types out of Rust files.

use std::path::PathBuf;

use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Expr, FnArg, Ident, Item, ItemMacro, Lit, LitInt, LitStr, Meta, Pat, ReturnType,
    Token, Type, Visibility,
};

/// Starts the line of an item's comment that names the macros of `features.h` which show it.
const CONDITION: &str = "Declared if `";
/// The first standard with the `float` and `long double` forms.
const C99: &str = "C >= 1999";

/// What some files define.
#[derive(Default)]
pub struct Source {
    pub functions: Vec<Function>,
    /// Each one's definition is its value in C.
    pub constants: Vec<Named>,
    /// Each one's definition is Rust's type.
    pub variables: Vec<Named>,
    pub aliases: Vec<Named>,
    /// The fields are the second of each.
    pub structures: Vec<(Named, Vec<Named>)>,
}

/// Anything but a function.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub definition: String,
    pub condition: Option<String>,
}

impl Named {
    fn new(attributes: &[Attribute], name: impl ToString, definition: String) -> Named {
        let (name, condition) = (name.to_string(), condition_in(attributes));
        Named {
            name,
            definition,
            condition,
        }
    }
}

fn condition_in(attributes: &[Attribute]) -> Option<String> {
    (attributes.iter().filter_map(comment))
        .find_map(|line| Some(line.strip_prefix(CONDITION)?.strip_suffix("`.")?.to_owned()))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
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
            Item::Fn(function) if is_public(&function.vis) && function.sig.abi.is_some() => {
                self.functions
                    .push(Function::new(&function.attrs, &function.sig));
            }
            Item::Static(item) if is_public(&item.vis) => {
                self.variables
                    .push(Named::new(&item.attrs, &item.ident, spelled(&item.ty)));
            }
            Item::Type(item) if is_public(&item.vis) && item.ident.to_string().ends_with("_t") => {
                self.aliases
                    .push(Named::new(&item.attrs, &item.ident, spelled(&item.ty)));
            }
            Item::Struct(item)
                if is_public(&item.vis)
                    && item.attrs.iter().any(|each| each.path().is_ident("repr")) =>
            {
                let field = |field: &syn::Field| {
                    let prefix = if is_public(&field.vis) { "" } else { "__" };
                    let name = format!(
                        "{prefix}{}",
                        field.ident.as_ref().expect("C's fields have names")
                    );
                    Named::new(&field.attrs, name, spelled(&field.ty))
                };
                let whole = Named::new(&item.attrs, &item.ident, String::new());
                self.structures
                    .push((whole, item.fields.iter().map(field).collect()));
            }
            Item::Macro(ItemMacro { mac, .. }) => {
                let row = match mac.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("reals") => Source::add_real,
                    Some("numbers") => Source::add_error,
                    Some("constants") => Source::add_constants,
                    Some("complexes") => Source::add_complex,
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
        self.constants
            .push(Named::new(&[], name, number.to_string()));
        Ok(())
    }

    /// `c_int: F_OK = 0, X_OK = 1;`
    fn add_constants(&mut self, input: ParseStream) -> syn::Result<()> {
        let attributes = input.call(Attribute::parse_outer)?;
        let _: (Type, Token![:]) = (input.parse()?, input.parse()?);
        loop {
            let (name, _, number): (Ident, Token![=], LitInt) =
                (input.parse()?, input.parse()?, input.parse()?);
            // C reads a minus as an operator, so the least `int` cannot be written plainly.
            let value = match number.base10_parse::<i64>()? {
                negative @ ..0 => format!("({} - 1)", negative + 1),
                _ => number.to_string().replace("0o", "0").replace('_', ""),
            };
            self.constants.push(Named::new(&attributes, name, value));
            if input.parse::<Option<Token![,]>>()?.is_none() {
                return input.parse::<Token![;]>().map(drop);
            }
        }
    }

    /// `__cexp(z) { … }`
    fn add_complex(&mut self, input: ParseStream) -> syn::Result<()> {
        let (name, _, _): (Ident, Expr, syn::Block) = (
            input.parse()?,
            input.call(Expr::parse_without_eager_brace)?,
            input.parse()?,
        );
        let signature = syn::parse_str(&format!("fn {name}(x: f64, y: f64, result: *mut f64)"))?;
        self.functions.push(Function::new(&[], &signature));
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
            condition: condition_in(attributes),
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
        Type::Array(array) => match &array.len {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Int(len), ..
            }) => format!("{}[{len}]", spelled(&array.elem)),
            _ => panic!("an array of C's has a length that is no number"),
        },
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
