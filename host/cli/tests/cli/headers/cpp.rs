//! Writes what C++ adds to C's headers.

use std::collections::BTreeSet;

use super::c::c_type;
use super::source::Function;

/// The header `<cNAME>`, for the text of `<NAME.h>`.
pub fn in_std(name: &str, header: &str, functions: &[Function]) -> String {
    let mut names: BTreeSet<&str> = header.lines().filter_map(declared_name).collect();
    names.extend(functions.iter().map(|function| function.name.as_str()));
    names.extend(header.contains("<stddef.h>").then_some("size_t"));
    names.extend((name == "math.h").then_some("abs"));
    let usings = names.iter().filter(|name| !name.starts_with("__"));
    let usings: String = usings.map(|name| format!("using ::{name};\n")).collect();
    format!("/* Generated from <{name}>. */\n#include <{name}>\n\nnamespace std {{\n{usings}}}\n")
}

/// That of a type, or of a function that the header itself defines.
fn declared_name(line: &str) -> Option<&str> {
    let end = match line.split(' ').next()? {
        "typedef" => line.strip_suffix(';')?,
        "struct" => line.strip_suffix(" {")?,
        "static" | "template" => line.split_once('(')?.0,
        _ => return None,
    };
    end.rsplit(' ').next()
}

pub fn float_overloads(functions: &[Function]) -> String {
    let overload = |function: &Function| {
        let Function {
            name,
            parameters,
            result,
            ..
        } = function;
        let declared = (parameters.iter()).map(|(name, ty)| match &**ty {
            "f32" => format!("_Real __{name}"),
            _ => format!("{} __{name}", c_type(ty)),
        });
        let passed = parameters.iter().map(|(name, _)| format!("__{name}"));
        format!(
            "template <class _Real, class = typename __wavelibc_float<_Real>::type> {} {}({}) {{ return {name}({}); }}\n",
            c_type(result),
            &name[..name.len() - 1],
            Vec::from_iter(declared).join(", "),
            Vec::from_iter(passed).join(", ")
        )
    };
    let list: String = (functions.iter())
        .filter(|function| function.has_type("f32") && function.name != "nanf")
        .map(overload)
        .collect();
    format!(
        "/* Generated from <math.h>. With any argument that is no float, C++ takes the function for double. */\n\
         template <class> struct __wavelibc_float {{}};\n\
         template <> struct __wavelibc_float<float> {{ typedef float type; }};\n\n{list}"
    )
}
