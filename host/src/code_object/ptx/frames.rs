//! The stack of a kernel whose depth NVIDIA's assembler cannot work out.
//!
//! The driver then gives each thread the context's limit, whatever the frames are.

use std::collections::{HashMap, HashSet};

use super::{Kernel, Tokens, declaration};

/// For spilled registers and for recursion. Every resident thread gets this much, so it is less than
/// on AMD.
const RESERVE: usize = 4 << 10;

/// A function, or a variable that may point at some.
#[derive(Default)]
struct Definition<'a> {
    locals: usize,
    mentions: HashSet<&'a str>,
    /// Whether it calls through a pointer, or has a local of variable size.
    is_open_ended: bool,
}

/// Gives each such kernel room for every frame that it can reach, once, and the reserve.
pub(super) fn fill_in(tokens: Tokens, kernels: &mut [Kernel]) {
    let mut all = definitions(tokens);
    let names: HashSet<&str> = all.keys().copied().collect();
    (all.values_mut()).for_each(|each| each.mentions.retain(|word| names.contains(word)));
    let is_open = |name: &&str| all[name].is_open_ended || reached(&all, name).contains(name);
    let open: HashSet<&str> = names.iter().copied().filter(is_open).collect();
    for kernel in kernels.iter_mut().filter(|_| !open.is_empty()) {
        let mut reached = reached(&all, &kernel.name);
        reached.extend(names.get(&*kernel.name));
        if !reached.is_disjoint(&open) {
            let bytes =
                (reached.iter()).fold(RESERVE, |sum, name| sum.saturating_add(all[name].locals));
            (kernel.dynamic_stack, kernel.scratch) = (true, bytes.try_into().unwrap_or(u32::MAX));
        }
    }
}

/// What `start` leads to, which is itself only through a cycle.
fn reached<'a>(all: &HashMap<&'a str, Definition<'a>>, start: &str) -> HashSet<&'a str> {
    let (mut found, mut next) = (HashSet::new(), Vec::from_iter(all.get(start)));
    while let Some(definition) = next.pop() {
        let new = definition
            .mentions
            .iter()
            .filter(|&&name| found.insert(name));
        next.extend(new.map(|name| &all[name]));
    }
    found
}

fn definitions(mut tokens: Tokens<'_>) -> HashMap<&str, Definition<'_>> {
    let mut all = HashMap::<_, Definition>::new();
    while let Some(token) = tokens.next() {
        if !matches!(token, ".entry" | ".func" | ".global" | ".const") {
            continue;
        }
        // A function's result comes before its name.
        if tokens.take_if("(") && tokens.skip_nested("(", ")").is_err() {
            break;
        }
        let Ok(variable) = declaration(&mut tokens) else {
            break;
        };
        read_body(&mut tokens, all.entry(variable.name).or_default());
    }
    all
}

/// Reads up to the end of a declaration, a body or an initialiser.
fn read_body<'a>(tokens: &mut Tokens<'a>, definition: &mut Definition<'a>) {
    let mut depth = 0_usize;
    while let Some(token) = tokens.next() {
        match token {
            ";" if depth == 0 => return,
            "}" if depth <= 1 => return,
            "{" => depth += 1,
            "}" => depth -= 1,
            ".callprototype" | "alloca" => definition.is_open_ended = true,
            ".local" if tokens.peek() == Some(".align") => {
                let size = declaration(tokens).map_or(0, |local| local.size);
                definition.locals = definition.locals.saturating_add(size);
            }
            _ if token.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic()) => {
                definition.mentions.insert(token);
            }
            _ => {}
        }
    }
}
