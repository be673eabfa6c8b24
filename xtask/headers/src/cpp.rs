//! Writes what C++ adds to C's headers.

use std::collections::BTreeSet;

use super::Header;
use super::c::{c_type, prototype};
use super::source::Function;

/// The header `<cNAME>`, for the text of `<NAME.h>`.
pub fn in_std(name: &str, header: &str, functions: &[Function]) -> String {
    let mut names: BTreeSet<&str> = header.lines().filter_map(declared_name).collect();
    names.remove("POSIX");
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
        "#define" => return line.strip_prefix("#define __WAVELIBC_NEEDS_"),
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

/// HIP's own headers define these for kernels, and all of `math.h`.
const HIPS_OWN: [&str; 10] = [
    "__assert_fail",
    "abort",
    "abs",
    "clock",
    "free",
    "labs",
    "llabs",
    "malloc",
    "memcpy",
    "memset",
];

/// The headers whose names every HIP file has already, since HIP's own include them.
const FOR_HIP: &str = "ctype errno inttypes stdio stdlib string strings time";

/// Overloads for kernels, beside glibc's functions for the host.
pub fn for_hip_kernels(headers: &[Header]) -> String {
    let functions = headers
        .iter()
        .filter(|header| header.is_in(FOR_HIP))
        .flat_map(Header::functions);
    let functions = functions
        .filter(|each| !HIPS_OWN.contains(&each.name.as_str()) && !each.has_type("LongDouble"));
    let functions = Vec::from_iter(functions);
    let declarations: String = (functions.iter())
        .map(|function| {
            format!(
                "WAVELIBC_DEVICE {}",
                prototype(function).trim_start_matches("__extension__ ")
            )
        })
        .collect();
    let usings: String = (functions.iter().filter(|each| !each.name.starts_with("__")))
        .map(|function| format!("using ::{};\n", function.name))
        .collect();
    format!("extern \"C\" {{\n{declarations}}}\n\nnamespace std {{\n{usings}}}\n")
}
