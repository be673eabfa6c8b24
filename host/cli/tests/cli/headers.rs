//! The prototypes in the C headers are derived from the device crate's functions.

use std::{env, fs};

use crate::support::repository;

/// In a header, this starts a line that names files of `device/src/c`. Their prototypes follow.
const START: &str = "/* Generated from ";
const END: &str = "/* End of what is generated. */";

#[test]
fn the_derived_prototypes_are_those_of_the_device_crate() {
    let mut generated = 0;
    for entry in fs::read_dir(repository("host/build/c")).unwrap() {
        let path = entry.unwrap().path();
        let header = fs::read_to_string(&path).unwrap();
        let Some((before, rest)) = header.split_once(START) else {
            continue;
        };
        let (files, rest) = rest.split_once(" */\n").unwrap();
        let (_, after) = rest.split_once(END).unwrap();
        let mut list: Vec<String> = files.split(' ').flat_map(prototypes).collect();
        // A function may have one definition for each vendor.
        list.dedup();
        generated += list.len();
        let wanted = format!("{before}{START}{files} */\n{}{END}{after}", list.concat());
        match env::var_os("WAVELIBC_UPDATE") {
            Some(_) => fs::write(&path, wanted).unwrap(),
            None => assert_eq!(header, wanted, "set WAVELIBC_UPDATE=1 to rewrite {path:?}"),
        }
    }
    assert!(generated > 0);
}

fn prototypes(file: &str) -> Vec<String> {
    let source = fs::read_to_string(repository("device/src/c").join(file)).unwrap();
    let signatures = source.split("extern \"C\" fn ").skip(1);
    (signatures.map(|text| prototype(text.split_once('{').unwrap().0))).collect()
}

fn prototype(signature: &str) -> String {
    let (name, rest) = signature.split_once('(').unwrap();
    let (parameters, result) = rest.split_once(')').unwrap();
    let parameters: Vec<_> = (parameters.split(','))
        .filter_map(|each| each.trim().split_once(": "))
        .collect();
    let declared = parameters.iter().map(|&(name, ty)| declaration(ty, name));
    let list = match declared.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => "void".to_owned(),
        list => list,
    };
    let format = parameters.iter().position(|&(name, _)| name == "format");
    let checked = format.map(|index| match parameters[index + 1].1 {
        "..." => format!(" WAVELIBC_FORMAT({}, {})", index + 1, index + 2),
        _ => format!(" WAVELIBC_FORMAT({}, 0)", index + 1),
    });
    let start = declaration(result.trim().trim_start_matches("-> "), name);
    format!("{start}({list}){};\n", checked.unwrap_or_default())
}

fn declaration(ty: &str, name: &str) -> String {
    if let Some(target) = ty.strip_prefix("*const ") {
        return format!("const {}", declaration(target, &format!("*{name}")));
    }
    if let Some(target) = ty.strip_prefix("*mut ") {
        return declaration(target, &format!("*{name}"));
    }
    match ty {
        "..." => ty.to_owned(),
        "" => format!("void {name}"),
        "!" => format!("_Noreturn void {name}"),
        "Stream" => format!("FILE *{name}"),
        "VaList" => format!("va_list {name}"),
        "usize" => format!("size_t {name}"),
        "c_uint" => format!("unsigned {name}"),
        "c_char" | "c_int" | "c_long" | "c_double" | "c_void" => format!("{} {name}", &ty[2..]),
        _ => panic!("`{name}` has the type `{ty}`, which has no C name here yet"),
    }
}
