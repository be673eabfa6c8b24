//! Which of the libc's functions clang may treat as its own: all whose calls we do not need.

use super::Language;

/// Clang would replace these with operations that leave `errno` alone.
const SETTING_ERRNO: &str = "acos acosh asin atan2 atanh cos cosh erfc exp exp10 exp2 expm1 fdim \
    fmod hypot ilogb ldexp lgamma log log10 log1p log2 logb nextafter nexttoward pow remainder \
    remquo scalbln scalbn sin sincos sinh sqrt tan tgamma";

/// With one of these a program may call `sqrt` undeclared, and only a builtin then has its type.
const ALLOWING_UNDECLARED: [&str; 8] = [
    "-ansi",
    "-std=c89",
    "-std=c90",
    "-std=gnu89",
    "-std=gnu90",
    "-std=iso9899:1990",
    "-Wno-implicit-function-declaration",
    "-Wno-error=implicit-function-declaration",
];

/// `given` are the user's flags.
pub fn flags(language: Language, given: &[String]) -> Vec<String> {
    let allows_undeclared = |flag: &String| ALLOWING_UNDECLARED.contains(&flag.as_str());
    // This keeps the calls as well, but makes one of `__builtin_sin` too.
    if language == Language::C && given.iter().any(allows_undeclared) {
        return vec!["-fmath-errno".to_owned()];
    }
    let math = (SETTING_ERRNO.split_whitespace())
        .flat_map(|name| ["f", "", "l"].map(|suffix| format!("{name}{suffix}")));
    // In HIP, clang would expand it into calls of ROCm's libraries.
    let printf = (language == Language::Hip).then(|| "printf".to_owned());
    (math.chain(printf))
        .map(|name| format!("-fno-builtin-{name}"))
        .collect()
}
