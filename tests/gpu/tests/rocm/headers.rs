//! Compares the back end's declarations with ROCr's headers, by having a C++ compiler assert them.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::process::{Command, Stdio};

use crate::machine;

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
    ($table:ident { $($name:ident($($argument:ty),* $(,)?) $(-> $result:ty)?;)* }) => {
        fn functions() -> Vec<String> {
            vec![$({
                let sizes = [size_of::<($($result,)?)>(), $(size_of::<$argument>()),*].map(|size| size.to_string());
                format!("same<decltype(sizes({})), Sizes<{}>>", stringify!($name), sizes.join(", "))
            },)*]
        }
    };
}

include!("../../../../host/src/backend/hsa/abi.rs");

const PRELUDE: &str = "
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
template <size_t...> struct Sizes {};
template <class R, class... A> Sizes<sizeof(R), sizeof(A)...> sizes(R (*)(A...));
template <class... A> Sizes<0, sizeof(A)...> sizes(void (*)(A...));
template <class, class> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;
";

#[test]
fn declarations_equal_the_headers() {
    let Some(rocm) = machine::rocm() else { return };
    let works = |compiler: &&str| Command::new(compiler).arg("--version").output().is_ok();
    let Some(compiler) = ["clang++-22", "clang++", "c++"].into_iter().find(works) else {
        return machine::skip("there is no C++ compiler");
    };
    let compile = |facts: &[String]| {
        let mut child = Command::new(compiler)
            .args(["-std=c++17", "-fsyntax-only", "-xc++", "-", "-I"])
            .arg(rocm.prefix.join("include"))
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
    if let Err(errors) = compile(&[constants(), structures(), functions()].concat()) {
        panic!("{errors}");
    }
    let one_argument_too_many = "same<decltype(sizes(hsa_init)), Sizes<4, 4>>".into();
    assert!(
        compile(&[one_argument_too_many])
            .unwrap_err()
            .contains("static assertion failed")
    );
}
