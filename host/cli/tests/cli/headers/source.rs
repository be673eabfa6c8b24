//! Reads the signatures out of a Rust file.

use std::fs;

use crate::support::repository;

pub struct Source {
    pub functions: Vec<Function>,
    /// Each error's name, number and text.
    pub errors: Vec<(String, u32, String)>,
    pub is_builtin: bool,
    pub is_stdio: bool,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub is_safe: bool,
    /// Whether it is the `float` or `long double` form of another.
    pub is_variant: bool,
    /// Names and types.
    pub parameters: Vec<(String, String)>,
    /// Empty if there is none.
    pub result: String,
}

impl Source {
    pub fn read(file: &str) -> Source {
        let text = fs::read_to_string(repository("device").join(file)).unwrap();
        let (mut functions, mut errors, mut doc) = (Vec::<Function>::new(), Vec::new(), "");
        let mut rest = &text[..];
        while let Some((line, after)) = rest.split_once('\n') {
            let signature = || rest.split_once("fn ").unwrap().1.split_once('{').unwrap().0;
            match line.trim_start().split(' ').collect::<Vec<_>>()[..] {
                ["///", _, ..] => doc = &line.trim_start()[4..],
                ["pub", "extern", ..] => functions.push(Function::parse(signature(), doc, true)),
                ["pub", "unsafe", "extern", ..] => {
                    functions.push(Function::parse(signature(), doc, false))
                }
                ["fn", single, double, long, ..] if !single.contains(['(', '<']) => {
                    let function = Function::parse(signature(), doc, !signature().contains('*'));
                    let long = long.split_once('(').unwrap().0;
                    let forms = [(double, "f64"), (single, "f32"), (long, "LongDouble")];
                    functions.extend(forms.map(|(name, real)| function.form(name, real)));
                }
                [name, "=", number, ..] if name.starts_with('E') => {
                    let number = number.trim_end_matches(',').parse().unwrap();
                    errors.push((name.into(), number, line.split('"').nth(1).unwrap().into()));
                }
                _ => {}
            }
            rest = after;
        }
        // A function may have one definition for each vendor.
        functions.dedup_by(|next, last| next.name == last.name);
        Source {
            functions,
            errors,
            is_builtin: file.starts_with("builtins"),
            is_stdio: file.contains("stdio"),
        }
    }
}

impl Function {
    fn parse(signature: &str, doc: &str, is_safe: bool) -> Function {
        let (name, rest) = signature.split_once('(').unwrap();
        let (parameters, result) = rest.split_once(')').unwrap();
        let parameters = parameters
            .split(',')
            .filter_map(|each| each.trim().split_once(": "));
        let plain = |name: &str| {
            name.trim_start_matches("mut ")
                .trim_start_matches('_')
                .to_owned()
        };
        Function {
            name: name.into(),
            doc: doc.into(),
            is_safe,
            is_variant: false,
            parameters: parameters
                .map(|(name, ty)| (plain(name), ty.into()))
                .collect(),
            result: result.trim().trim_start_matches("-> ").into(),
        }
    }

    /// One of the three that a row of `reals!` defines.
    fn form(&self, name: &str, real: &str) -> Function {
        let mut form = self.clone();
        (form.name, form.is_variant) = (name.into(), real != "f64");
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

    pub fn has_type(&self, wanted: &str) -> bool {
        self.result == wanted || self.parameters.iter().any(|(_, ty)| ty.ends_with(wanted))
    }

    /// Rust's users get C's raw pointers in the place of references.
    pub fn in_rust(&self) -> String {
        let parameters = self.parameters.iter().map(|(name, ty)| match &**ty {
            "..." => ty.clone(),
            _ => format!("{name}: {}", ty.replace("&mut", "*mut")),
        });
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let safety = if self.is_safe && !parameters.contains('*') {
            "safe"
        } else {
            "unsafe"
        };
        let arrow = if self.result.is_empty() { "" } else { " -> " };
        format!(
            "{safety} fn {}({parameters}){arrow}{}",
            self.name, self.result
        )
    }
}
