//! Which standards have each function. `glibc.rs` checks the answers.

use super::source::Function;

/// Conditions on the macros of `features.h`, less their prefix, with the functions that they show.
const SHOWN_IF: &[(&str, &str)] = &[
    (
        "C >= 1999",
        "isblank vscanf vfscanf vsscanf atoll strtoll strtoull llabs strtof strtold _Exit \
      exp2 log2 tgamma trunc round nearbyint lrint llrint lround llround remquo scalbn scalbln \
      nexttoward copysign fdim fmax fmin fma nan",
    ),
    ("C >= 1999 || XOPEN", "hypot erf erfc lgamma"),
    (
        "C >= 1999 || XOPEN >= 420",
        "acosh asinh atanh expm1 log1p logb ilogb cbrt rint nextafter remainder",
    ),
    ("C >= 1999 || XOPEN >= 500", "snprintf vsnprintf"),
    (
        "C >= 2011",
        "aligned_alloc at_quick_exit quick_exit timespec_get",
    ),
    ("C >= 2023", "exp10 exp10f exp10l"),
    ("C >= 2023 || DEFAULT", "timegm"),
    ("C >= 2023 || POSIX", "gmtime_r localtime_r"),
    ("C >= 2023 || POSIX >= 2008", "strndup"),
    ("C >= 2023 || POSIX >= 2008 || XOPEN >= 420", "strdup"),
    ("POSIX", "strtok_r"),
    ("REALTIME", "clock_gettime nanosleep"),
    ("POSIX >= 2001", "posix_memalign"),
    ("POSIX >= 2008", "getdelim getline stpcpy strnlen"),
    ("DEFAULT", "strsep ffsl ffsll"),
    ("DEFAULT || XOPEN", "isascii"),
    ("DEFAULT || POSIX < 2008", "bcmp bcopy bzero index rindex"),
    ("DEFAULT || POSIX < 2008 || XOPEN >= 700", "ffs"),
    (
        "GNU",
        "asprintf vasprintf memmem qsort_r sincos sincosf sincosl",
    ),
];

/// What its `#if` tests. `None` if its header always shows it.
pub fn condition(function: &Function) -> Option<String> {
    let listed =
        (SHOWN_IF.iter()).find(|(_, names)| names.split(' ').any(|name| name == function.name));
    let condition = listed
        .map(|row| row.0)
        .or(function.is_variant.then_some("C >= 1999"))?;
    Some(format!(
        "__WAVELIBC_{}",
        condition.replace("|| ", "|| __WAVELIBC_")
    ))
}
