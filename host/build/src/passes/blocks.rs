//! Copies, moves and fills blocks of bytes with loops of our own, 64 bytes at a time.
//!
//! LLVM's fill a byte at a time, and copy the end of a block so. Ours are inlined too, since a call
//! would cost a short block more than it takes.

use std::collections::BTreeMap;

use crate::llvm::{Call, Emitter, Instruction, Module, Value};

/// LLVM needs no loop for a constant length up to this.
const MOST_UNROLLED: i64 = 1024;
/// The widest access, which need not be aligned.
const ROW: u32 = 16;
/// What one trip of the fastest loop takes.
const BLOCK: u32 = 4 * ROW;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Copy,
    Move,
    Fill,
}

/// What decides a function's text: the operation, and the address space of each pointer.
#[derive(Clone, Copy)]
struct Variant {
    operation: Operation,
    to: u32,
    from: u32,
}

pub fn apply(module: &mut Module) {
    let variants = module.instructions().filter_map(Variant::of);
    let variants = BTreeMap::from_iter(variants.map(|(variant, _)| (variant.name(), variant)));
    if variants.is_empty() {
        return;
    }
    let text = String::from_iter(variants.values().map(|variant| variant.text()));
    module.link_text(&text).expect("the names are ours");
    module.replace_instructions(|module, instruction| {
        let (variant, call) = Variant::of(instruction)?;
        let (emitter, operands) = (Emitter::before(instruction), call.operands());
        let len = emitter.convert(operands[2], module.integer_type(64), false);
        Some(emitter.call(
            &variant.name(),
            &[operands[0], operands[1], len],
            module.void_type(),
        ))
    });
    module.run_passes_on(
        |module| {
            variants
                .keys()
                .filter_map(|name| module.function(name))
                .collect()
        },
        c"instcombine<no-verify-fixpoint>",
    );
    for name in variants.keys() {
        module
            .function(name)
            .expect("it has just been linked")
            .make_internal();
    }
    module.run_passes(c"always-inline,globaldce");
}

impl Variant {
    fn of(instruction: Instruction<'_>) -> Option<(Variant, Call<'_>)> {
        let operations = [
            ("llvm.memcpy.p", Operation::Copy),
            ("llvm.memmove.p", Operation::Move),
            ("llvm.memset.p", Operation::Fill),
        ];
        let is_called = |&(name, _): &(&str, _)| instruction.calls_intrinsic(&[name]);
        let (call, (_, operation)) = (
            instruction.as_call()?,
            operations.into_iter().find(is_called)?,
        );
        let [to, from, len, is_volatile]: [Value; 4] = call.operands().try_into().ok()?;
        let is_unrolled = len
            .as_integer()
            .is_some_and(|len| (0..=MOST_UNROLLED).contains(&len));
        let space = |pointer: Value| pointer.ty().space();
        let (to, from) = (
            space(to),
            if operation == Operation::Fill {
                0
            } else {
                space(from)
            },
        );
        (!is_unrolled && is_volatile.is_zero()).then_some((
            Variant {
                operation,
                to,
                from,
            },
            call,
        ))
    }

    fn name(self) -> String {
        format!("wavelibc.{:?}.{}.{}", self.operation, self.to, self.from)
    }

    /// Each size of piece has a stage for the lengths that reach it, which lies inside the stage before.
    /// Pieces may overlap. A move keeps the outer ones in registers until the inner ones are done.
    fn text(self) -> String {
        let (name, Variant { to, from, .. }) = (self.name(), self);
        let source = match self.operation {
            Operation::Fill => "i8 %fill.1".to_owned(),
            _ => format!("ptr addrspace({from}) %from"),
        };
        let direction = match self.operation {
            Operation::Move => {
                flat("to", to)
                    + &flat("from", from)
                    + "%backwards = icmp ugt ptr %flat.to, %flat.from"
            }
            _ => "%backwards = and i1 false, false".to_owned(),
        };
        let loops = self.a_loop("blocks", "0", BLOCK) + &self.a_loop("rows", "%blocks.done", ROW);
        let rows = format!(
            "{direction}
            %before.last = sub i64 %len, {ROW}
            %far.row = select i1 %backwards, i64 0, i64 %before.last
            {}{}",
            self.filling(ROW) + &self.filling(BLOCK),
            self.around(&["%far.row"], ROW, &loops),
        );
        let rows = stage(ROW, u64::MAX, &rows);
        // Around the loops, the outer pieces would take a move too many registers.
        let (inner, apart, most) = match self.operation {
            Operation::Move => ("", &*rows, u64::from(ROW) - 1),
            _ => (&*rows, "", u64::MAX),
        };
        // Four words cover up to 15 bytes.
        let words = format!(
            "%short = trunc i64 %len to i32
            %second = lshr i32 %short, 1
            %second.word.at = and i32 %second, 4
            %word.1 = zext i32 %second.word.at to i64
            %word.3 = sub i64 %len, 4
            %word.2 = sub i64 %word.3, %word.1
            {}{}",
            self.filling(4),
            self.around(&["0", "%word.1", "%word.2", "%word.3"], 4, inner),
        );
        // With the first byte, the last two cover up to 3.
        let pair = self.around(&["%pair"], 2, &stage(4, u64::MAX, &words));
        let pair = format!("%pair = sub i64 %len, 2\n{}{pair}", self.filling(2));
        let bytes = self.around(&["0"], 1, &stage(2, u64::MAX, &pair));
        format!(
            "define void @{name}(ptr addrspace({to}) %to, {source}, i64 %len) alwaysinline {{
                {}{apart}
                ret void
            }}\n",
            stage(1, most, &bytes)
        )
    }

    /// `%fill.SIZE`, a piece that a fill stores.
    fn filling(self, size: u32) -> String {
        let (ty, lanes) = (piece(size), size / 4);
        match (self.operation, size) {
            (Operation::Copy | Operation::Move, _) => String::new(),
            (_, ..=4) => format!(
                "%wide.{size} = zext i8 %fill.1 to {ty}
                %fill.{size} = mul {ty} %wide.{size}, u0x{}\n",
                "01".repeat(size as usize)
            ),
            _ => format!(
                "%lane.{size} = insertelement {ty} poison, i32 %fill.4, i32 0
                %fill.{size} = shufflevector {ty} %lane.{size}, {ty} poison, <{lanes} x i32> zeroinitializer\n"
            ),
        }
    }

    /// A loop over pieces of `size` bytes while that many are left. `start` bytes are done before it,
    /// and `%NAME.done` after it.
    fn a_loop(self, name: &str, start: &str, size: u32) -> String {
        let transfer = self.around(&[&format!("%{name}.at")], size, "");
        format!(
            "%{name}.done = and i64 %len, -{size}
            %{name}.enters = icmp ne i64 %{name}.done, {start}
            br i1 %{name}.enters, label %{name}.head, label %{name}.end
        {name}.head:
            %{name}.last = sub i64 %len, {size}
            %{name}.top = sub i64 %{name}.last, {start}
            %{name}.bottom = sub i64 %{name}.last, %{name}.done
            %{name}.first = select i1 %backwards, i64 %{name}.top, i64 {start}
            %{name}.beyond = select i1 %backwards, i64 %{name}.bottom, i64 %{name}.done
            %{name}.step = select i1 %backwards, i64 -{size}, i64 {size}
            br label %{name}
        {name}:
            %{name}.at = phi i64 [%{name}.first, %{name}.head], [%{name}.next, %{name}]
            {transfer}
            %{name}.next = add i64 %{name}.at, %{name}.step
            %{name}.goes.on = icmp ne i64 %{name}.next, %{name}.beyond
            br i1 %{name}.goes.on, label %{name}, label %{name}.end
        {name}.end:\n"
        )
    }

    /// Transfers a piece of `size` bytes at each offset, and does `inner`.
    fn around(self, offsets: &[&str], size: u32, inner: &str) -> String {
        let (ty, Variant { to, from, .. }) = (piece(size), self);
        let (mut loads, mut stores) = (String::new(), String::new());
        for at in offsets {
            let name = format!("%piece.{size}.{}", at.trim_start_matches('%'));
            let mut value = format!("%fill.{size}");
            if self.operation != Operation::Fill {
                loads += &format!(
                    "{name}.from = getelementptr inbounds i8, ptr addrspace({from}) %from, i64 {at}
                    {name} = load {ty}, ptr addrspace({from}) {name}.from, align 1\n"
                );
                value.clone_from(&name);
            }
            stores += &format!(
                "{name}.to = getelementptr inbounds i8, ptr addrspace({to}) %to, i64 {at}
                store {ty} {value}, ptr addrspace({to}) {name}.to, align 1\n"
            );
        }
        match self.operation {
            Operation::Move => loads + inner + &stores,
            _ => loads + &stores + inner,
        }
    }
}

/// The type of a piece.
fn piece(size: u32) -> String {
    match size {
        ..=4 => format!("i{}", 8 * size),
        _ => format!("<{} x i32>", size / 4),
    }
}

/// Does `body` for a length from `least` to `most`.
fn stage(least: u32, most: u64, body: &str) -> String {
    let span = most - u64::from(least);
    format!(
        "%beyond.{least} = sub i64 %len, {least}
        %reaches.{least} = icmp ule i64 %beyond.{least}, u0x{span:x}
        br i1 %reaches.{least}, label %stage.{least}, label %after.{least}
    stage.{least}:
        {body}
        br label %after.{least}
    after.{least}:\n"
    )
}

/// `%flat.NAME`, the same pointer as a generic one.
fn flat(name: &str, space: u32) -> String {
    let cast = if space == 0 {
        "bitcast"
    } else {
        "addrspacecast"
    };
    format!("%flat.{name} = {cast} ptr addrspace({space}) %{name} to ptr\n")
}
