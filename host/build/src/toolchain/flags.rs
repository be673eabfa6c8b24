//! The user's flags, sorted by the tool that must get them.

use super::settings;

/// Flags for each compiler, as they were given.
#[derive(Clone, Debug, Default, Hash)]
pub struct Given {
    pub c: Vec<String>,
    pub rustc: Vec<String>,
    pub llvm: Vec<String>,
}

/// rustc neither optimises nor links here, so what it would pass on goes to `rust-lld`.
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq)]
pub struct Sorted {
    pub rustc: Vec<String>,
    pub llvm: Vec<String>,
    /// From LLVM's `-mattr`.
    pub features: Vec<String>,
    pub linker: Vec<String>,
}

impl Given {
    /// Whether the user has chosen what debug information a compiler writes.
    pub fn ask_for_debug_info(&self) -> bool {
        let mut flags = self.c.iter().chain(&self.rustc);
        flags.any(|flag| flag.starts_with("-g") || flag.contains("debuginfo="))
    }

    pub fn sorted(&self) -> Sorted {
        let mut sorted = Sorted::default();
        let mut llvm: Vec<String> = Vec::new();
        let words = |text: &str| {
            text.split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let mut rustc = self.rustc.iter().flat_map(|flag| option_and_value(flag));
        while let Some(flag) = rustc.next() {
            let flag = match flag {
                "-C" | "--codegen" => format!("-C{}", rustc.next().unwrap_or_default()),
                _ => flag.to_owned(),
            };
            match flag.split_once('=') {
                Some(("-Cllvm-args", flags)) => llvm.extend(words(flags)),
                Some(("-Clink-args", flags)) => sorted.linker.extend(words(flags)),
                Some(("-Clink-arg", flag)) => sorted.linker.push(flag.to_owned()),
                // rustc must still write line tables, which lead to `#[inline(never)]`.
                Some(("-Cdebuginfo", "0" | "none")) => {
                    sorted.linker.push(settings::DROP_LINE_TABLES.to_owned());
                }
                _ => sorted.rustc.push(flag),
            }
        }
        let given = self.llvm.iter().flat_map(|flag| option_and_value(flag));
        llvm.extend(given.filter(|&flag| flag != "-mllvm").map(String::from));
        for flag in llvm {
            match flag.trim_start_matches('-').strip_prefix("mattr=") {
                Some(list) => sorted.features.extend(list.split(',').map(String::from)),
                None => sorted.llvm.push(flag),
            }
        }
        sorted
    }
}

/// What `core` gets of rustc's flags. A `--cfg` is for the user's crates, and need not cost a build.
pub fn for_core(flags: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        if flag == "--cfg" {
            flags.next();
        } else if !flag.starts_with("--cfg=") {
            kept.push(flag.clone());
        }
    }
    kept
}

/// Splits `-C opt-level=2`, which was quoted as one word.
fn option_and_value(flag: &str) -> Vec<&str> {
    match flag.trim().split_once(' ') {
        Some((option, value)) if !option.contains('=') => vec![option, value.trim_start()],
        _ => vec![flag.trim()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_reaches_its_tool() {
        let list = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let given = Given {
            c: Vec::new(),
            rustc: list(&[
                "-C llvm-args=-a -b=1",
                "--cfg word=\"two words\"",
                "-C",
                "link-arg=with space.o",
                "-Ctarget-feature=+cumode",
            ]),
            llvm: list(&["-mllvm -c", "--mattr=-x,+y"]),
        };
        let sorted = Sorted {
            rustc: list(&["--cfg", "word=\"two words\"", "-Ctarget-feature=+cumode"]),
            llvm: list(&["-a", "-b=1", "-c"]),
            features: list(&["-x", "+y"]),
            linker: list(&["with space.o"]),
        };
        assert_eq!(given.sorted(), sorted);
    }
}
