//! Passes and returns the padding of C's aggregates too.
//!
//! Clang gives a union the type of one member, whose padding can be another's data. A value of that
//! type has no such bytes. They follow as further parameters or results here, so that machine code
//! finds the others where it expects them. The optimiser removes those that nothing reads.

use std::collections::HashMap;
use std::ops::Range;

use crate::llvm::{
    Call, Emitter, Function, Instruction, Kind, Module, Opcode, Signature, Type, Value,
};

/// The module must not be optimised: its aggregates go straight from a load to a call or a return,
/// and from there to a store.
pub fn apply(module: &mut Module) {
    module.delete(|module| {
        let mut rewrite = Rewrite {
            module,
            carried: HashMap::new(),
            replaced: Vec::new(),
        };
        for function in module.functions().collect::<Vec<_>>() {
            if !function.is_intrinsic() && !function.is_kernel() {
                rewrite.declaration(function);
            }
        }
        for function in module.functions() {
            rewrite.body(function);
        }
        rewrite.replaced
    });
}

/// The bytes of a type that its values lack, in pieces of at most a word.
fn holes(ty: Type) -> Vec<Range<u64>> {
    let mut found = Vec::new();
    let add = |found: &mut Vec<_>, Range { mut start, end }: Range<u64>| {
        while start < end {
            let len = 1 << (end - start).ilog2().min(2);
            found.push(start..start + len);
            start += len;
        }
    };
    match ty.kind() {
        Kind::Struct | Kind::Array if !ty.is_tuple() => {
            let mut end = 0;
            for (index, field) in ty.fields().into_iter().enumerate() {
                let start = ty.offset_of(index);
                add(&mut found, end..start);
                let inside = holes(field).into_iter();
                found.extend(inside.map(|hole| start + hole.start..start + hole.end));
                end = start + field.size();
            }
            add(&mut found, end..ty.size());
        }
        Kind::Vector(_) => add(&mut found, ty.stored_size()..ty.size()),
        _ => {}
    }
    found
}

struct Rewrite<'m> {
    module: &'m Module<'m>,
    /// The contents of a parameter's or a result's holes.
    carried: HashMap<Value<'m>, Vec<Value<'m>>>,
    replaced: Vec<Value<'m>>,
}

impl<'m> Rewrite<'m> {
    fn hole_type(&self, hole: &Range<u64>) -> Type<'m> {
        self.module.integer_type(8 * (hole.end - hole.start) as u32)
    }

    fn hole_types(&self, ty: Type<'m>) -> Vec<Type<'m>> {
        holes(ty).iter().map(|hole| self.hole_type(hole)).collect()
    }

    fn completed(&self, signature: &Signature<'m>) -> Signature<'m> {
        let mut complete = signature.clone();
        for &ty in &signature.parameters {
            complete.parameters.extend(self.hole_types(ty));
        }
        let more = self.hole_types(signature.result);
        if !more.is_empty() {
            complete.result = (self.module).struct_type(&[vec![signature.result], more].concat());
        }
        complete
    }

    fn declaration(&mut self, function: Function<'m>) {
        let signature = function.signature();
        let complete = self.completed(&signature);
        if complete == signature {
            return;
        }
        let origins: Vec<_> = (0..signature.parameters.len()).map(Some).collect();
        let parameters = function.with_signature(&complete, &origins).parameters();
        let (own, mut added) = parameters.split_at(origins.len());
        for &parameter in own {
            let contents = added.split_off(..holes(parameter.ty()).len());
            (self.carried).insert(parameter, contents.expect("they were added").to_vec());
        }
        self.replaced.push(*function);
    }

    fn body(&mut self, function: Function<'m>) {
        for instruction in function.instructions().collect::<Vec<_>>() {
            match instruction.opcode() {
                Opcode::Call => self.call(instruction.as_call().expect("it is one")),
                Opcode::Store => {
                    let operands = instruction.operands();
                    // The store itself leaves the holes undefined, so they come after it.
                    let next = instruction.next().expect("a store ends no block");
                    self.store_holes(&Emitter::before(next), operands[0], operands[1]);
                }
                Opcode::Return => {
                    let value = instruction.operands().pop();
                    let Some(value) = value.filter(|each| each.ty() != function.result()) else {
                        continue;
                    };
                    let emitter = Emitter::before(instruction);
                    let parts = [vec![value], self.arguments_for(value)].concat();
                    emitter.end_with_return(emitter.combine(function.result(), parts));
                    self.replaced.push(*instruction);
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, call: Call<'m>) {
        let mut operands = call.operands();
        let has_holes = |value: &Value| !holes(value.ty()).is_empty();
        if !has_holes(&call) && !operands.iter().any(has_holes) || !call.calls_code() {
            return;
        }
        let (signature, emitter) = (call.signature(), Emitter::before(*call));
        let variadic = operands.split_off(signature.parameters.len());
        for index in 0..operands.len() {
            operands.extend(self.arguments_for(operands[index]));
        }
        // `va_arg` reads the whole size from memory, so these stay in their place.
        for value in variadic {
            let is_vector = matches!(value.ty().kind(), Kind::Vector(_));
            let whole = (has_holes(&value) && !is_vector).then(|| self.as_bytes(call, value));
            operands.push(whole.unwrap_or(value));
        }
        let new = call.with_signature(&self.completed(&signature), &operands);
        let mut result = **new;
        if new.ty() != call.ty() {
            result = emitter.field(**new, 0);
            let contents = (1..new.ty().fields().len()).map(|index| emitter.field(**new, index));
            self.carried.insert(result, contents.collect());
        }
        call.replace_with(result);
        self.replaced.push(**call);
    }

    fn as_bytes(&self, call: Call<'m>, value: Value<'m>) -> Value<'m> {
        let start = call.function().instructions().next();
        let (size, emitter) = (value.ty().size(), Emitter::before(*call));
        let bytes = Emitter::before(start.expect("it has the call")).allocate(size, 4);
        emitter.store_aligned(value, bytes, 1);
        self.store_holes(&emitter, value, bytes);
        let unit = 1 << size.trailing_zeros().min(2);
        let ty = self
            .module
            .integer_type(8 * unit)
            .repeated(size / u64::from(unit));
        emitter.load(ty, bytes, 4)
    }

    fn store_holes(&self, emitter: &Emitter<'m>, value: Value<'m>, to: Value<'m>) {
        let whole = value
            .as_instruction()
            .filter(|each| each.opcode() == Opcode::Field);
        let whole = whole.map(|field| field.operands()[0].ty());
        // Clang stores a struct field by field, and each then brings the holes that follow it.
        let is_in_place =
            whole.is_some() && whole == to.as_instruction().and_then(Instruction::indexed_type);
        if !is_in_place && holes(value.ty()).is_empty() {
            return;
        }
        for (offset, content) in self.contents(value) {
            if is_in_place || offset < value.ty().size() {
                emitter.store_aligned(content, emitter.offset(to, offset), 1);
            }
        }
    }

    fn arguments_for(&self, value: Value<'m>) -> Vec<Value<'m>> {
        let known: HashMap<_, _> = self.contents(value).into_iter().collect();
        let content = |hole: &Range<u64>| known.get(&hole.start).copied();
        (holes(value.ty()).iter())
            .map(|hole| content(hole).unwrap_or_else(|| self.hole_type(hole).poison()))
            .collect()
    }

    /// Where each hole of `value` is and what it holds, if it comes from memory or through a call.
    fn contents(&self, value: Value<'m>) -> Vec<(u64, Value<'m>)> {
        let holes = holes(value.ty()).into_iter();
        if let Some(contents) = self.carried.get(&value) {
            return holes.map(|hole| hole.start).zip(contents.clone()).collect();
        }
        let Some(source) = value.as_instruction() else {
            return Vec::new();
        };
        match source.opcode() {
            Opcode::Load => {
                let (emitter, from) = (Emitter::before(source), source.operands()[0]);
                let load = |hole: Range<u64>| {
                    let from = emitter.offset(from, hole.start);
                    (hole.start, emitter.load(self.hole_type(&hole), from, 1))
                };
                holes.map(load).collect()
            }
            Opcode::Field if let Some(index) = source.field_index() => {
                let whole = source.operands()[0];
                let (ty, start) = (whole.ty(), whole.ty().offset_of(index));
                let end = match index + 1 < ty.fields().len() {
                    true => ty.offset_of(index + 1),
                    false => ty.size(),
                };
                let own = self.contents(whole).into_iter();
                own.filter(|(offset, _)| (start..end).contains(offset))
                    .map(|(offset, content)| (offset - start, content))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}
