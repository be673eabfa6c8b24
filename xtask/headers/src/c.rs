//! Writes a Rust file's signatures as C.

use std::collections::BTreeMap;

use super::source::{Function, Source};

/// The functions stand in groups, each behind its feature test.
pub fn declarations(source: &Source) -> String {
    let mut groups = BTreeMap::<_, String>::new();
    for (name, number) in &source.errors {
        *groups.entry(None).or_default() += &format!("#define {name} {number}\n");
    }
    for function in &source.functions {
        *groups.entry(function.condition.as_ref()).or_default() += &prototype(function);
    }
    let guarded = groups.into_iter().map(|(condition, list)| match condition {
        Some(condition) => format!(
            "#if __WAVELIBC_{}\n{list}#endif\n",
            condition.replace("|| ", "|| __WAVELIBC_")
        ),
        None => list,
    });
    guarded.collect()
}

/// With its comment, and its parameters' names.
pub fn documented(function: &Function) -> String {
    let Function {
        name,
        doc,
        parameters,
        result,
        ..
    } = function;
    let list: Vec<_> = parameters
        .iter()
        .map(|(name, ty)| format!("{} {name}", c_type(ty)))
        .collect();
    let list = if list.is_empty() {
        "void".into()
    } else {
        list.join(", ")
    };
    let declaration = format!("{} {name}({list})", c_type(result)).replace("* ", "*");
    format!("\n/* {doc} */\n{declaration};\n")
}

/// Parameters have no names, since a program may have macros of any.
pub fn prototype(function: &Function) -> String {
    let Function {
        name,
        parameters,
        result,
        ..
    } = function;
    let list = match parameters
        .iter()
        .map(|(_, ty)| c_type(ty))
        .collect::<Vec<_>>()
        .join(", ")
    {
        list if list.is_empty() => "void".to_owned(),
        list => list,
    };
    let family = ["printf", "scanf"]
        .into_iter()
        .find(|family| name.ends_with(family));
    let format = parameters.iter().position(|(name, _)| name == "format");
    let attribute = match family.zip(format) {
        Some((family, index)) => {
            let first = if function.has_type("...") {
                index + 2
            } else {
                0
            };
            format!(" WAVELIBC_FORMAT(__{family}__, {}, {first})", index + 1)
        }
        None if result == "!" => " __attribute__((__noreturn__))".into(),
        None => String::new(),
    };
    let text = format!("{} {name}({list}){attribute};\n", c_type(result)).replace("* ", "*");
    // C89 has no such type.
    match text.contains("long long") {
        true => format!("__extension__ {text}"),
        false => text,
    }
}

pub fn c_type(ty: &str) -> String {
    if let Some(target) = ty.strip_prefix("*const ") {
        return format!("const {} *", c_type(target));
    }
    if let Some(target) = ty.strip_prefix("*mut ") {
        return format!("{} *", c_type(target));
    }
    match ty {
        "" | "!" => "void",
        "Stream" => "FILE *",
        // Not every header that uses these two may define them.
        "VaList" => "__builtin_va_list",
        "wchar_t" => "__WAVELIBC_WCHAR",
        "usize" => "size_t",
        "f32" => "float",
        "f64" => "double",
        "LongDouble" => "long double",
        "c_uint" => "unsigned",
        "c_ulong" => "unsigned long",
        "c_longlong" => "long long",
        "c_ulonglong" => "unsigned long long",
        "c_char" | "c_int" | "c_long" | "c_void" => &ty[2..],
        "Attachment" => "wavelibc_server",
        "Setup" => "wavelibc_setup",
        "tm" => "struct tm",
        "timespec" => "struct timespec",
        "Handler" => "void (*)(void)",
        "Comparison" => "int (*)(const void *, const void *)",
        "ComparisonWith" => "int (*)(const void *, const void *, void *)",
        _ if ty == "..." || ty.ends_with("_t") => ty,
        _ => panic!("the type `{ty}` has no C name here yet"),
    }
    .to_owned()
}
