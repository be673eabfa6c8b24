//! Writes the kernels that are too long or too many to write by hand.

use std::path::Path;
use std::{env, fs};

use wavelibc_c_calls::generate::Arg;
use wavelibc_c_calls::selection;

/// Numbers are mixed with a zero from the kernel's buffer, so that they are not constants.
fn expression(arg: &Arg, through_macro: bool) -> String {
    let number = |bits: u64, rust_type: &str| format!("({bits:#x}u64 ^ zero) as {rust_type}");
    let single = |bits: u64| format!("f32::from_bits({})", number(bits, "u32"));
    let double = |bits: u64| format!("f64::from_bits({bits:#x} ^ zero)");
    let wide = |codes: &[u32]| format!("{{ const CODES: &[u32] = &{codes:?}; CODES }}");
    match arg {
        Arg::Int(value) | Arg::Char(value) => number(*value as u32 as u64, "i32"),
        Arg::Long(value) => number(*value as u64, "i64"),
        Arg::Single(bits) if through_macro => single((*bits).into()),
        Arg::Single(bits) => format!("f64::from({})", single((*bits).into())),
        Arg::Double(bits) => double(*bits),
        Arg::Pointer(address) => number(*address, "*const u8"),
        Arg::String(None) if through_macro => "None::<&str>".into(),
        Arg::Wide(None) if through_macro => "None::<&[u32]>".into(),
        Arg::String(None) | Arg::Wide(None) => "core::ptr::null::<u8>()".into(),
        Arg::String(Some(bytes)) if through_macro => format!("b\"{}\"", bytes.escape_ascii()),
        Arg::String(Some(bytes)) => format!("b\"{}\\0\".as_ptr()", bytes.escape_ascii()),
        Arg::Wide(Some(codes)) if through_macro => wide(codes),
        Arg::Wide(Some(codes)) => wide(&[&codes[..], &[0]].concat()) + ".as_ptr()",
        Arg::Vector { size, float, bits } => {
            let element = |&bits: &u64| match (float, size) {
                (true, 4) => single(bits),
                (true, 8) => double(bits),
                _ => number(bits, &format!("i{}", 8 * size)),
            };
            format!(
                "[{}]",
                bits.iter().map(element).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

fn kernel(name: &str, kind: &str, calls: impl Iterator<Item = (Vec<u8>, Vec<Arg>)>) -> String {
    let statement = |(index, (format, args)): (usize, (Vec<u8>, Vec<Arg>))| {
        let format = format.escape_ascii();
        let args: String = args
            .iter()
            .map(|arg| format!(", {}", expression(arg, kind == "macro")))
            .collect();
        let call = format!("wavelibc::printf(b\"{format}\\0\".as_ptr().cast(){args})");
        match kind {
            "macro" => format!("    wavelibc::printf!(b\"{format}\"{args});\n"),
            "function" => format!("    (*counts)[{index}] = {call};\n"),
            _ => format!("    {call};\n"),
        }
    };
    let body: String = calls.enumerate().map(statement).collect();
    format!(
        "kernel!({name}(counts: *mut [i32; 16]) {{\n    let zero = (*counts)[0] as u64;\n{body}}});\n"
    )
}

fn main() {
    let mut source = String::new();
    // Without that feature the kernels are for `llvm-rpc`, where every call is answered.
    let unanswered = cfg!(feature = "rust").then_some("unanswered");
    for kind in ["macro", "function"].into_iter().chain(unanswered) {
        for index in 0..selection::kernels() {
            let calls = selection::calls(index, kind == "macro").map(|call| call.spell());
            source += &kernel(&format!("generated_{kind}_{index}"), kind, calls);
        }
        let pairs =
            (0..128).flat_map(|i| [Arg::Int(i), Arg::Double((f64::from(i) / 2.0).to_bits())]);
        let call = ("%d:%g ".repeat(128).into(), pairs.collect());
        source += &kernel(&format!("arguments_256_{kind}"), kind, [call].into_iter());
    }
    fs::write(
        Path::new(&env::var("OUT_DIR").unwrap()).join("generated.rs"),
        source,
    )
    .unwrap();
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        "cargo::rerun-if-env-changed={}",
        selection::KERNELS_VARIABLE
    );
}
