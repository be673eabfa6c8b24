//! Writes a Rust file's signatures as C.

use std::collections::BTreeMap;

use super::source::{Function, Named, Source};

/// Lines of C, in groups that each stand behind a feature test.
#[derive(Default)]
struct Groups(BTreeMap<Option<String>, String>);

impl Groups {
    fn add(&mut self, condition: &Option<String>, lines: &str) {
        let group = self.0.entry(condition.clone()).or_default();
        if !group.contains(lines) {
            *group += lines;
        }
    }

    fn text(self) -> String {
        self.0
            .into_iter()
            .map(|(condition, lines)| behind(&condition, &lines))
            .collect()
    }
}

fn behind(condition: &Option<String>, lines: &str) -> String {
    let Some(condition) = condition else {
        return lines.to_owned();
    };
    let words = condition
        .split(' ')
        .map(|word| match word.starts_with(char::is_uppercase) {
            true => format!("__WAVELIBC_{word}"),
            false => word.to_owned(),
        });
    let condition = Vec::from_iter(words).join(" ");
    format!("#if {condition}\n{lines}#endif\n")
}

/// What a header's module defines, but for the types that its `own` text does. `shared` has those of `types.h`.
pub fn declarations(source: &Source, shared: &Source, own: &str) -> String {
    let [mut needs, mut types, mut linked] = <[Groups; 3]>::default();
    let mut need = |condition: &Option<String>, ty: &str| {
        let name = ty.rsplit(' ').next().unwrap_or(ty);
        let structures = shared.structures.iter().map(|(whole, _)| whole);
        let is_shared = (shared.aliases.iter().chain(structures)).any(|each| each.name == name);
        if is_shared && name != "wchar_t" {
            needs.add(condition, &format!("#define __WAVELIBC_NEEDS_{name}\n"));
        }
    };
    for Named {
        name,
        definition,
        condition,
    } in &source.constants
    {
        types.add(condition, &format!("#define {name} {definition}\n"));
    }
    let is_new = |name: &str| {
        !own.contains(&format!("{name} {{"))
            && !own.contains(&format!("{name};"))
            && !own.contains(&format!("{name})("))
    };
    for alias in source.aliases.iter().filter(|alias| is_new(&alias.name)) {
        types.add(&alias.condition, &typedef(alias));
    }
    for (whole, fields) in source
        .structures
        .iter()
        .filter(|(whole, _)| is_new(&whole.name))
    {
        fields
            .iter()
            .for_each(|field| need(&whole.condition, &field.definition));
        types.add(&whole.condition, &structure(whole, fields));
    }
    for variable in &source.variables {
        linked.add(
            &variable.condition,
            &format!(
                "extern {};\n",
                declared(&variable.definition, &variable.name)
            ),
        );
    }
    // The builder's own functions are not for programs.
    for function in (source.functions.iter()).filter(|each| !each.name.starts_with("__wavelibc_")) {
        let used = function
            .parameters
            .iter()
            .map(|(_, ty)| ty)
            .chain([&function.result]);
        used.for_each(|ty| need(&function.condition, ty));
        linked.add(&function.condition, &prototype(function));
    }
    let (mut text, linked) = (needs.text(), linked.text());
    if !text.is_empty() || own.contains("__WAVELIBC_NEEDS_") {
        text += "#include <wavelibc/types.h>\n";
    }
    text += &types.text();
    if !linked.is_empty() {
        text += &format!("__WAVELIBC_BEGIN_C\n{linked}__WAVELIBC_END_C\n");
    }
    text
}

/// Each type is defined once, when a header first asks for it.
pub fn shared_types(source: &Source) -> String {
    let once = |name: &str, wanted: &str, definition: String| {
        format!(
            "#if ({wanted}defined __WAVELIBC_NEEDS_{name}) && !defined __WAVELIBC_HAS_{name}\n#define __WAVELIBC_HAS_{name}\n{definition}#endif\n"
        )
    };
    let aliases = source
        .aliases
        .iter()
        .filter(|alias| alias.name != "wchar_t");
    let aliases = aliases.map(|alias| {
        once(
            &alias.name,
            "defined __WAVELIBC_NEEDS_POSIX || ",
            typedef(alias),
        )
    });
    let structures = source.structures.iter().map(|(whole, fields)| {
        // So a structure needs no other name.
        let plain = |field: &Named| match source
            .aliases
            .iter()
            .find(|alias| alias.name == field.definition)
        {
            Some(alias) => Named {
                definition: alias.definition.clone(),
                ..field.clone()
            },
            None => field.clone(),
        };
        once(
            &whole.name,
            "",
            structure(whole, &Vec::from_iter(fields.iter().map(plain))),
        )
    });
    aliases.chain(structures).collect()
}

fn declared(ty: &str, name: &str) -> String {
    let (element, len) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
    format!("{} {name}{len}", c_type(element)).replace("* ", "*")
}

fn typedef(alias: &Named) -> String {
    format!("typedef {};\n", declared(&alias.definition, &alias.name))
}

/// A field that its header may not show keeps its place, under a reserved name.
fn structure(whole: &Named, fields: &[Named]) -> String {
    let field = |field: &Named| {
        let line = |prefix| {
            format!(
                "    {};\n",
                declared(&field.definition, &format!("{prefix}{}", field.name))
            )
        };
        match field.condition {
            Some(_) => behind(
                &field.condition,
                &format!("{}#else\n{}", line(""), line("__")),
            ),
            None => line(""),
        }
    };
    let (name, fields) = (&whole.name, String::from_iter(fields.iter().map(field)));
    match name.ends_with("_t") {
        true => format!("typedef struct {{\n{fields}}} {name};\n"),
        false => format!("struct {name} {{\n{fields}}};\n"),
    }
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
        .find(|family| name.ends_with(family) && !name.contains('w'));
    let format = parameters.iter().position(|(name, _)| name == "format");
    let attribute = match family.zip(format) {
        Some((family, index)) => {
            let first = if function.has_type("...") {
                index + 2
            } else {
                0
            };
            format!(" __WAVELIBC_FORMAT(__{family}__, {}, {first})", index + 1)
        }
        // To C a jump never returns, though it does here.
        None if result == "!" || name.ends_with("longjmp") => {
            " __attribute__((__noreturn__))".into()
        }
        None if name.ends_with("setjmp") => " __attribute__((__returns_twice__))".into(),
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
        return match target.starts_with('*') {
            true => format!("{}const *", c_type(target)),
            false => format!("const {} *", c_type(target)),
        };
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
        "isize" => "long",
        "c_uchar" => "unsigned char",
        "c_ushort" | "u16" => "unsigned short",
        "u32" => "unsigned",
        "c_char" | "c_short" | "c_int" | "c_long" | "c_void" => &ty[2..],
        "Attachment" => "wavelibc_server",
        "Setup" => "wavelibc_setup",
        "sighandler_t" => "__sighandler_t",
        "ThreadStart" => "void *(*)(void *)",
        "Destructor" => "void (*)(void *)",
        "Handler" => "void (*)(void)",
        "Comparison" => "int (*)(const void *, const void *)",
        "ComparisonWith" => "int (*)(const void *, const void *, void *)",
        _ if ["...", "DIR"].contains(&ty) || ty.ends_with("_t") => ty,
        _ if !ty.contains(char::is_uppercase) => return format!("struct {ty}"),
        _ => panic!("the type `{ty}` has no C name here yet"),
    }
    .to_owned()
}
