//! Turns the back ends' `abi.rs` files into facts that a C++ compiler checks against real headers.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

macro_rules! constants {
    ($($name:ident = $value:literal;)*) => {
        fn constants() -> Vec<String> {
            vec![$(format!("{} == {}", stringify!($name), $value),)*]
        }
    };
}

macro_rules! structures {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {
        $(#[repr(C)] #[allow(non_camel_case_types)] struct $name { $($field: $type,)* })*

        fn structures() -> Vec<String> {
            let mut facts = Vec::new();
            $(
                let name = stringify!($name);
                facts.push(format!("sizeof({name}) == {}", size_of::<$name>()));
                $(
                    let field = stringify!($field).trim_start_matches("r#");
                    facts.push(format!("offsetof({name}, {field}) == {}", std::mem::offset_of!($name, $field)));
                    facts.push(format!("sizeof({name}::{field}) == {}", size_of::<$type>()));
                )*
            )*
            facts
        }
    };
}

macro_rules! functions {
    ($table:ident { $($name:ident $(: $($symbol:ident)|+)? ($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        fn functions() -> Vec<String> {
            vec![$({
                let sizes = [size_of::<($($result,)?)>(), $(size_of::<$argument>()),*].map(|size| size.to_string());
                let names = [stringify!($name), $($(stringify!($symbol)),+)?];
                format!("same<decltype(sizes({})), Sizes<{}>>", names[names.len() - 1], sizes.join(", "))
            },)*]
        }
    };
}

pub(crate) use {constants, functions, structures};

const PRELUDE: &str = "
#include <stddef.h>
template <size_t...> struct Sizes {};
template <class R, class... A> Sizes<sizeof(R), sizeof(A)...> sizes(R (*)(A...));
template <class... A> Sizes<0, sizeof(A)...> sizes(void (*)(A...));
template <class, class> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;
int takes_nothing();
";

pub fn assert_in_headers(facts: &[String], folder: &Path, headers: &[&str]) {
    let works = |compiler: &&str| Command::new(compiler).arg("--version").output().is_ok();
    let Some(compiler) = ["clang++-22", "clang++", "c++"].into_iter().find(works) else {
        return crate::machine::skip("there is no C++ compiler");
    };
    let compile = |facts: &[String]| {
        let mut child = Command::new(compiler)
            // Without it, `hsa_api_trace.h` looks for its neighbours in a folder that is not installed.
            .arg("-DAMD_INTERNAL_BUILD")
            .args(["-std=c++17", "-fsyntax-only", "-xc++", "-", "-I"])
            .arg(folder)
            .args(headers.iter().flat_map(|header| ["-include", header]))
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let assertions: String = facts
            .iter()
            .map(|fact| format!("static_assert({fact});\n"))
            .collect();
        child
            .stdin
            .take()
            .unwrap()
            .write_all((PRELUDE.to_owned() + &assertions).as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        output
            .status
            .success()
            .then_some(())
            .ok_or_else(|| String::from_utf8(output.stderr).unwrap())
    };
    if let Err(errors) = compile(facts) {
        panic!("{errors}");
    }
    let one_argument_too_many = "same<decltype(sizes(takes_nothing)), Sizes<4, 4>>".into();
    assert!(
        compile(&[one_argument_too_many])
            .unwrap_err()
            .contains("static assertion failed")
    );
}
