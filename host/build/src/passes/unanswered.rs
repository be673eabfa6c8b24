//! Lets a call of C's that prints go on without the host's answer, if nobody uses its result.
//!
//! `puts` and its kin are swapped for functions that only send. A literal format of `printf` or
//! `fprintf` becomes a descriptor, as a macro's is, so that only the arguments travel. A bad format,
//! or one that does not match its arguments, stays as it is. A call that has to wait at least gets the
//! plan of its literal format, for which it would otherwise ask the host.
//!
//! `errno` is a result too. In a program that reads it, a call that names its stream still waits.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::convert::Infallible;

use wavelibc_wire::c_format::Signature;
use wavelibc_wire::plan::PlanEntry;
use wavelibc_wire::site::{Descriptor, Kind as SiteKind, SECTION};
use wavelibc_wire::stream::STDOUT;
use wavelibc_wire::target::Vendor;
use wavelibc_wire::varargs::{Layout, Plan, size_in_block};

use super::parts;
use crate::link::libc;
use crate::llvm::{Call, Emitter, Function, Kind, Module, Value};

/// Starts the names of the device library's functions for this. Only the ring's transport has them.
const PREFIX: &str = "__wavelibc_unanswered_";

const PLANNED: &str = "__wavelibc_planned_print";

const WRITERS: [&str; 6] = ["fputc", "fputs", "fwrite", "putc", "putchar", "puts"];
/// Each function, with the index of its format.
const FORMATTERS: [(&str, usize); 2] = [("printf", 0), ("fprintf", 1)];

/// These write to standard output, whose failure glibc's buffer would put off as well.
const WITHOUT_A_STREAM: [&str; 3] = ["printf", "putchar", "puts"];

/// An inlined call needs the fewest registers, but a kilobyte of code and its time to compile. So
/// only this many are inlined into one kernel, and this many into all other functions together.
const MOST_INLINED: usize = 32;

/// The same for their strings, each of which takes two kilobytes. One call may have them all.
const MOST_INLINED_STRINGS: usize = 4;

pub fn apply(module: &mut Module, vendor: Vendor) {
    let Some(numbers) = module.function(&format!("{PREFIX}numbers")) else {
        return;
    };
    let others = [&format!("{PREFIX}strings"), PLANNED].map(|name| module.function(name));
    (others.into_iter().flatten().chain([numbers])).for_each(Function::inline_always);
    // Unoptimised code passes a format through variables, and stores results that it never reads.
    module.run_passes_on(callers, c"sroa,early-cse,adce");

    let mut formats = BTreeSet::new();
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let mut replaced = Vec::new();
        for name in WRITERS {
            for call in unused_calls(module, name) {
                replaced.extend(swap(module, call, name).map(|()| call));
            }
        }

        let prints = FORMATTERS.into_iter().flat_map(|(name, index)| {
            (unused_calls(module, name).into_iter())
                .filter_map(move |call| Print::of(module, call, index))
        });
        let prints: Vec<Print> = prints.collect();
        let mut crowds = HashMap::new();
        for print in &prints {
            let (calls, strings) = crowds.entry(print.kernel()).or_insert((0, 0));
            (*calls, *strings) = (*calls + 1, *strings + print.strings);
        }
        for print in prints {
            let (calls, strings) = crowds[&print.kernel()];
            let has_room = print.strings == 0 || strings <= MOST_INLINED_STRINGS;
            print.rewrite(module, calls <= MOST_INLINED && has_room);
            replaced.push(print.call);
            formats.insert(print.format);
        }
        let unused = replaced.into_iter().map(|call| (call, call.ty().poison()));
        Ok(unused.collect())
    });
    let Ok(()) = module.replace_calls::<Infallible>(|module| {
        let prints = FORMATTERS.into_iter().flat_map(|(name, index)| {
            let calls = ours(module, name).into_iter().flat_map(Function::calls);
            calls.filter_map(move |call| Print::of(module, call, index))
        });
        let counts = prints.filter(|print| print.call.ty() == module.integer_type(32));
        Ok(counts
            .map(|print| (print.call, print.planned(module, vendor)))
            .collect())
    });
    let descriptors: Vec<u8> = formats.iter().flat_map(|format| encode(format)).collect();
    if !descriptors.is_empty() {
        module.add_kept(&descriptors, SECTION);
    }
}

fn ours<'m>(module: &'m Module, name: &str) -> Vec<Function<'m>> {
    (libc::functions(module, &[name])
        .into_iter()
        .map(|(_, function)| function))
    .collect()
}

fn callers<'m>(module: &'m Module<'m>) -> Vec<Function<'m>> {
    let names = WRITERS.into_iter().chain(FORMATTERS.map(|(name, _)| name));
    let calls = (names.flat_map(|name| ours(module, name))).flat_map(Function::calls);
    let mut seen = HashSet::new();
    (calls.map(|call| call.function()))
        .filter(|function| seen.insert(**function))
        .collect()
}

fn unused_calls<'m>(module: &'m Module, name: &str) -> Vec<Call<'m>> {
    if !WITHOUT_A_STREAM.contains(&name) && !parts::users(module, "errno").is_empty() {
        return Vec::new();
    }
    let calls = ours(module, name).into_iter().flat_map(Function::calls);
    (calls.filter(|call| call.users().is_empty())).collect()
}

/// Puts the other function's call before `call`, unless the program has declared other parameters.
fn swap<'m>(module: &'m Module, call: Call<'m>, name: &str) -> Option<()> {
    let name = format!("{PREFIX}{name}");
    let (parameters, arguments) = (module.function(&name)?.parameters(), call.operands());
    let fits = (parameters.iter().map(|each| each.ty())).eq(arguments.iter().map(|each| each.ty()));
    fits.then(|| _ = Emitter::before(*call).call(&name, &arguments, module.void_type()))
}

/// It has no place in the source, so calls with one format share it.
fn descriptor(format: &[u8]) -> Descriptor<'_> {
    Descriptor {
        kind: SiteKind::Variadic,
        text: format,
        file: "",
        line: 0,
        column: 0,
    }
}

fn encode(format: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; descriptor(format).encoded_len()];
    descriptor(format).encode_into(&mut bytes);
    bytes
}

/// A call whose literal format matches its arguments.
struct Print<'m> {
    call: Call<'m>,
    /// `None` for `printf`.
    stream: Option<Value<'m>>,
    format: Vec<u8>,
    format_pointer: Value<'m>,
    arguments: Vec<Value<'m>>,
    /// How many of them the format takes for strings.
    strings: usize,
}

impl<'m> Print<'m> {
    fn of(module: &'m Module, call: Call<'m>, format_index: usize) -> Option<Self> {
        let operands = call.operands();
        let (fixed, arguments) = operands.split_at_checked(format_index + 1)?;
        let bytes = fixed[format_index].pointed_bytes()?;
        let format = bytes[..bytes.iter().position(|&byte| byte == 0)?].to_vec();
        let sizes: Vec<u32> = (Signature::parse_variadic(&format).ok()?.types())
            .map(size_in_block)
            .collect();
        let arguments = arguments.get(..sizes.len())?.to_vec();
        let fits = |(argument, size): (&Value, u32)| {
            let kind = argument.ty().kind();
            !matches!(kind, Kind::Struct | Kind::Array)
                && (kind != Kind::Pointer || argument.ty() == fixed[0].ty())
                && argument.ty().size() == u64::from(size)
        };
        let strings = Plan::new(&format, Layout::Packed).ok()?.strings().count();
        let are_pointers = (fixed.iter()).all(|each| each.ty() == module.pointer_type());
        (are_pointers && arguments.iter().zip(sizes).all(fits)).then(|| Self {
            call,
            stream: (format_index > 0).then(|| fixed[0]),
            format,
            format_pointer: fixed[format_index],
            arguments,
            strings,
        })
    }

    /// The kernel that makes the call itself, if one does.
    fn kernel(&self) -> Option<Value<'m>> {
        let function = self.call.function();
        function.is_kernel().then_some(*function)
    }

    /// Puts a call that does not wait before the old one.
    fn rewrite(&self, module: &'m Module, inline: bool) {
        self.with_block(module, Layout::Packed, |emitter, operands| {
            let site = module
                .integer_type(64)
                .constant(descriptor(&self.format).id());
            let (name, operands) = match self.strings {
                0 if inline => ("numbers", &operands[..3]),
                _ if inline => ("strings", &operands[..]),
                _ => ("any", &operands[..]),
            };
            emitter.call(
                &format!("{PREFIX}{name}"),
                &[&[site], operands].concat(),
                module.void_type(),
            )
        });
    }

    /// Puts a call that waits before the old one, and gives its result.
    fn planned(&self, module: &'m Module, vendor: Vendor) -> Value<'m> {
        // The host reads a request's block as the target's `va_list`.
        let layout = match vendor {
            Vendor::Nvidia => Layout::Natural,
            _ => Layout::Packed,
        };
        self.with_block(module, layout, |emitter, operands| {
            let len = module.integer_type(32).constant(self.format.len() as u64);
            emitter.call(
                PLANNED,
                &[&[self.format_pointer, len], &operands[..]].concat(),
                self.call.ty(),
            )
        })
    }

    /// Stores the arguments in a block. `call` gets the stream, the block and its words, and the table of
    /// its strings and their number.
    fn with_block(
        &self,
        module: &'m Module,
        layout: Layout,
        call: impl FnOnce(&Emitter<'m>, [Value<'m>; 5]) -> Value<'m>,
    ) -> Value<'m> {
        let plan = Plan::new(&self.format, layout).expect("the format has been checked");
        let (start, len) = (
            self.call.function().instructions().next(),
            plan.block_len() as u64,
        );
        let block = Emitter::before(start.expect("it has the call")).allocate(len, 4);
        let strings = Vec::from_iter(plan.strings().map(|each| PlanEntry::from(each).to_bytes()));
        let word = |number: u64| module.integer_type(32).constant(number);
        let operands = [
            (self.stream).unwrap_or_else(|| module.address(STDOUT.into())),
            block,
            word(len / 4),
            module.add_constant(strings.as_flattened(), 8),
            word(strings.len() as u64),
        ];
        let emitter = Emitter::before(*self.call);
        emitter.during_lifetime_of(block, || {
            for (&argument, &offset) in self.arguments.iter().zip(plan.offsets()) {
                emitter.store_aligned(argument, emitter.offset(block, offset.into()), 4);
            }
            call(&emitter, operands)
        })
    }
}
