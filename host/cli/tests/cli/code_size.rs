//! A kernel's code size is the sum of what `llvm-nm` gives for it and the functions that it reaches.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use wavelibc_host::CodeObject;

use crate::support::*;

const TOOLS: [&str; 2] = ["clang-22", "llvm-nm-22"];

/// Each function's size, by its name.
fn functions(file: &Path) -> HashMap<String, u64> {
    let listing = Command::new(TOOLS[1])
        .args(["--print-size", "--radix=d"])
        .arg(file)
        .prints();
    let function = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [_, size, "t" | "T" | "W", name] => Some((name.to_owned(), size.parse().unwrap())),
        _ => None,
    };
    listing.lines().filter_map(function).collect()
}

#[test]
fn calls_and_pointers_are_followed() {
    if !has_tools("calls_and_pointers_are_followed", &TOOLS) {
        return;
    }
    let dir = folder(&[]);
    let file = dir.path().join("k.elf");
    for gpu in ["gfx942", "gfx1030", "gfx1100", "gfx1201"] {
        Command::new(TOOLS[0])
            .args(
                format!("--target=amdgcn-amd-amdhsa -mcpu={gpu} -nogpulib -O1 -fPIC -o").split(' '),
            )
            .args([&file, &repository("host/cli/tests/c/reach.c")])
            .prints();
        let (sizes, code) = (functions(&file), CodeObject::read(&file).unwrap());
        let inspected = wavelibc("inspect").arg(&file).prints();
        for reached in [
            "alone",
            "direct middle tail leaf",
            "cycle recursive middle leaf",
            "by_table first second tail leaf",
            "by_variable third fourth",
            "by_choice first third",
            "by_got exported",
            "by_unnamed first third fourth leaf",
        ] {
            let expected: u64 = reached.split(' ').map(|name| sizes[name]).sum();
            let kernel = code.kernel(reached.split(' ').next()).unwrap();
            assert_eq!(kernel.code_size, expected, "{gpu}: {reached}");
            assert_holds(&inspected, &[&format!("code {expected} B")]);
        }
    }
}

/// Only `library` formats on the device, and it reaches some of `core::fmt` through vtables.
#[test]
fn a_released_file_is_counted_too() {
    if !has_tools("a_released_file_is_counted_too", &TOOLS) {
        return;
    }
    let file = repository("tests/gpu/released/wire-2/gfx1100.elf");
    let (sizes, code) = (functions(&file), CodeObject::read(&file).unwrap());
    let size = |name| code.kernel(Some(name)).unwrap().code_size;
    assert_eq!(size("macros"), sizes["macros"]);
    let formatting = sizes.iter().filter(|(name, _)| name.contains("3fmt"));
    let formatting: u64 = formatting.map(|(_, size)| size).sum();
    assert!(formatting > 0 && size("library") >= sizes["library"] + formatting);
    assert!(size("library") < sizes.values().sum::<u64>() - sizes["macros"]);
}
