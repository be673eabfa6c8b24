//! Honours `#[inline(never)]`, which rustc drops on amdgcn.
//!
//! Nothing of it reaches the bitcode, but a function's line table says where its source is.

use std::collections::HashMap;
use std::fs;

use crate::llvm::Module;

pub fn apply(module: &mut Module) {
    let mut sources = HashMap::new();
    for function in module.functions().filter(|each| each.has_body()) {
        let has_a_wish = ["inlinehint", "alwaysinline"].map(|name| function.is_marked(name));
        if has_a_wish.contains(&true) || function.is_kernel() {
            continue;
        }
        let Some(place) = function.location().filter(|at| at.file.ends_with(".rs")) else {
            continue;
        };
        let source = (sources.entry(place.path))
            .or_insert_with_key(|path| fs::read_to_string(path).ok().filter(|all| has_never(all)));
        let is_marked = |source: &str| is_marked(source, place.line, &function.source_name());
        if source.as_deref().is_some_and(is_marked) {
            function.mark("noinline");
        }
    }
}

fn has_never(text: &str) -> bool {
    text.match_indices("never").any(|(at, _)| {
        let before = text[..at].trim_end().strip_suffix('(');
        before.is_some_and(|before| before.trim_end().ends_with("inline"))
    })
}

/// Whether the attributes of the function `path`, which starts on this line, include it.
fn is_marked(source: &str, line: usize, path: &str) -> bool {
    let mut lines: Vec<&str> = source.lines().take(line).collect();
    let last = lines.pop().unwrap_or_default();
    // Several functions can share a line. A closure or a macro's function has no name on it.
    let is_this_one = |&at: &usize| {
        let mut words = last[at + 3..].split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        path.split("::").any(|segment| segment == name) && !path.ends_with('}')
    };
    let named = last
        .match_indices("fn ")
        .map(|(at, _)| at)
        .find(is_this_one);
    let start = named.or_else(|| last.find(['|', '{'])).unwrap_or(0);
    lines.push(&last[..start]);

    let code = lines
        .iter()
        .rev()
        .map(|line| line.split("//").next().unwrap_or_default());
    for line in code {
        // The item before this one has ended there, or the block around it has begun.
        let own = line.rsplit([';', '{', '}']).next().unwrap_or_default();
        if has_never(own) || own.len() < line.len() {
            return has_never(own);
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_marked;

    #[test]
    fn an_attribute_belongs_to_the_function_after_it() {
        let source = "#[inline(never)]\n/// Has {braces}.\n#[cold]\npub fn first() {\n\
            let closure = #[inline(never)] || 1;\n}\n\
            // #[inline(never)]\nfn second() {}\n\
            fn third() {} #[cfg_attr(gpu, inline( never ))] fn fourth<T>() {} fn fifth() {}\n\
            #[inline(never)]\nfn $name() {}";
        let functions = [
            (4, "a::first", true),
            (5, "a::first::{closure#0}", true),
            (8, "a::second", false),
            (9, "a::third", false),
            (9, "a::fourth::<u8>", true),
            (9, "a::fifth", false),
            (11, "a::made", true),
        ];
        for (line, path, expected) in functions {
            assert_eq!(is_marked(source, line, path), expected, "{path}");
        }
    }
}
