//! Structs and unions, which functions take and return by value.

use super::Writer;
use super::scope::Place;
use crate::Language;
use crate::scalar::Class::{Float, Signed, Unsigned};
use crate::text::braces;

/// An aggregate with more numbers than this is no member of another.
const MOST_NESTED: usize = 6;

#[derive(Clone)]
pub struct Aggregate {
    pub name: String,
    /// The paths to its numbers. A union has those of one member: the others only shape it.
    pub fields: Vec<Place>,
}

impl Writer {
    pub(super) fn define_aggregate(&mut self) {
        let is_union = !self.one_in(3) && !self.aggregates.is_empty();
        let members: Vec<_> = (0..self.random.u32(2..=3 + u32::from(!is_union)))
            .map(|index| self.member(&format!("m{index}"), is_union))
            .collect();
        let (declarations, fields): (String, Vec<_>) = members.into_iter().unzip();
        let (keyword, fields) = match is_union {
            true if self.one_in(3) => ("union", self.pick(&fields)),
            // The member with most numbers is the likeliest to lie over another's padding.
            true => ("union", fields.into_iter().max_by_key(Vec::len).unwrap()),
            false => ("struct", fields.concat()),
        };
        let name = self.item_name("Type");
        let layout = self.pick(&["", "#[repr(C)]\n"]);
        self.items += &match self.language {
            Language::C => {
                let definition = braces(&format!("typedef {keyword}"), &declarations);
                format!("{} {name};\n", definition.trim_end())
            }
            Language::Rust => {
                let head = format!("#[derive(Clone, Copy)]\n{layout}{keyword} {name}");
                braces(&head, &declarations)
            }
        };
        self.aggregates.push(Aggregate { name, fields });
    }

    /// Its declaration, and the paths to its numbers.
    fn member(&mut self, name: &str, in_union: bool) -> (String, Vec<Place>) {
        let class = self.pick(&[Unsigned, Signed]);
        let scalar = match self.pick(&[8, 8, 16, 32, 32, 64, 64]) {
            bits @ 32.. if self.one_in(3) => Float.of(bits),
            bits => class.of(bits),
        };
        let inner = self.random.choice(&self.aggregates).cloned();
        let (ty, paths, is_scalar) = match inner {
            Some(inner) if inner.fields.len() <= MOST_NESTED && self.one_in(2) => {
                (inner.name, inner.fields, false)
            }
            _ => {
                let (text, ty) = (String::new(), scalar);
                (ty.to_string(), vec![Place { text, ty }], true)
            }
        };
        let is_array = paths.len() <= 2 && self.one_in(if in_union { 2 } else { 5 });
        let len = is_array.then(|| self.random.usize(1..=6 / paths.len()));
        let declaration = match (self.language, len) {
            (Language::C, Some(len)) => format!("{ty} {name}[{len}];\n"),
            (Language::C, None) if is_scalar && !scalar.is_float() && self.one_in(4) => {
                format!("{ty} {name} : {};\n", self.random.u32(1..scalar.bits))
            }
            (Language::C, None) => format!("{ty} {name};\n"),
            (Language::Rust, Some(len)) => format!("{name}: [{ty}; {len}],\n"),
            (Language::Rust, None) => format!("{name}: {ty},\n"),
        };
        let prefixes = match len {
            Some(len) => (0..len).map(|index| format!(".{name}[{index}]")).collect(),
            None => vec![format!(".{name}")],
        };
        let fields = prefixes.iter().flat_map(|prefix| within(prefix, &paths));
        (declaration, fields.collect())
    }

    /// Brings a variable of an aggregate type into scope, and returns its fields.
    pub(super) fn adopt(&mut self, name: &str, index: usize) -> Vec<Place> {
        let fields = within(name, &self.aggregates[index].fields);
        self.scope.places.extend(fields.iter().cloned());
        self.scope.aggregates.push((name.to_owned(), index));
        fields
    }

    /// Statements that declare and fill a variable.
    pub(super) fn new_aggregate(&mut self, index: usize) -> String {
        let (name, ty) = (self.name("record"), &self.aggregates[index].name);
        let mut text = match self.language {
            Language::C => format!("{ty} {name};\n"),
            Language::Rust => self.language.declare(ty, &name, "core::mem::zeroed()"),
        };
        for field in self.adopt(&name, index) {
            let word = format!("(hash * {})", self.random.u32(..1 << 31) | 1);
            text += &format!(
                "{} = {};\n",
                field.text,
                self.language.cast(&word, field.ty)
            );
        }
        text
    }
}

pub fn within(prefix: &str, paths: &[Place]) -> Vec<Place> {
    let longer = |path: &Place| Place {
        text: format!("{prefix}{}", path.text),
        ty: path.ty,
    };
    paths.iter().map(longer).collect()
}
