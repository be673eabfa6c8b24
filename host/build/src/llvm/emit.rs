//! Adds instructions to a function.

use std::ffi::{CStr, c_uint};
use std::ptr::null_mut;

use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use llvm_sys::LLVMIntPredicate::LLVMIntULT;
use llvm_sys::prelude::LLVMBuilderRef;

use super::{Instruction, Kind, Opcode, Order, Scope, Signature, Type, Value};

const NO_NAME: &CStr = c"";

/// Inserts instructions before one that exists, with its source location.
pub struct Emitter<'m> {
    place: Instruction<'m>,
    raw: LLVMBuilderRef,
}

impl<'m> Emitter<'m> {
    pub fn before(place: Instruction<'m>) -> Emitter<'m> {
        let raw = call!(LLVMCreateBuilderInContext(place.module.context.raw));
        call!(LLVMPositionBuilderBefore(raw, place.raw));
        Emitter { place, raw }
    }

    /// Declares the function if the module does not have it.
    pub fn call(&self, name: &str, arguments: &[Value<'m>], result: Type<'m>) -> Value<'m> {
        self.call_with(name, None, arguments, result)
    }

    /// As [`Self::call`], where the arguments after the first `fixed` are variadic.
    pub fn call_variadic(
        &self,
        name: &str,
        fixed: usize,
        arguments: &[Value<'m>],
        result: Type<'m>,
    ) -> Value<'m> {
        self.call_with(name, Some(fixed), arguments, result)
    }

    fn call_with(
        &self,
        name: &str,
        fixed: Option<usize>,
        arguments: &[Value<'m>],
        result: Type<'m>,
    ) -> Value<'m> {
        let parameters = arguments.iter().take(fixed.unwrap_or(usize::MAX));
        let signature = Signature {
            result,
            parameters: parameters.map(|value| value.ty()).collect(),
            is_variadic: fixed.is_some(),
        };
        self.call_target(
            self.place.module.declare(name, &signature),
            &signature,
            arguments,
        )
    }

    pub(super) fn call_target(
        &self,
        target: Value<'m>,
        signature: &Signature<'m>,
        arguments: &[Value<'m>],
    ) -> Value<'m> {
        let values: Vec<_> = arguments.iter().map(|value| value.raw).collect();
        let (ty, count, name) = (signature.raw(), values.len() as c_uint, NO_NAME.as_ptr());
        let raw = call!(LLVMBuildCall2(
            self.raw,
            ty,
            target.raw,
            values.as_ptr().cast_mut(),
            count,
            name
        ));
        // In a function with lines, a call that can be inlined must have one, if only line 0.
        let scope = call!(LLVMGetSubprogram(self.place.function().raw));
        if target.as_function().is_some_and(|callee| callee.has_body())
            && !scope.is_null()
            && call!(LLVMInstructionGetDebugLoc(raw)).is_null()
        {
            let (context, outer) = (self.place.module.context.raw, std::ptr::null_mut());
            let nowhere = call!(LLVMDIBuilderCreateDebugLocation(
                context, 0, 0, scope, outer
            ));
            call!(LLVMInstructionSetDebugLoc(raw, nowhere));
        }
        target.other(raw)
    }

    /// Between an integer and a float of the same value.
    pub fn cast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        let (opcode, name) = (opcode.raw(), NO_NAME.as_ptr());
        value.other(call!(LLVMBuildCast(
            self.raw, opcode, value.raw, to.raw, name
        )))
    }

    /// Compares integers without a sign.
    pub fn is_below(&self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        left.other(call!(LLVMBuildICmp(
            self.raw,
            LLVMIntULT,
            left.raw,
            right.raw,
            NO_NAME.as_ptr()
        )))
    }

    /// An operation on two numbers.
    pub fn compute(&self, opcode: Opcode, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        let (opcode, name) = (opcode.raw(), NO_NAME.as_ptr());
        left.other(call!(LLVMBuildBinOp(
            self.raw, opcode, left.raw, right.raw, name
        )))
    }

    pub fn negate(&self, float: Value<'m>) -> Value<'m> {
        float.other(call!(LLVMBuildFNeg(self.raw, float.raw, NO_NAME.as_ptr())))
    }

    /// The upper half of the product of two words without a sign.
    pub fn upper_product(&self, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        let long = left.module.integer_type(64);
        let [first, second] = [left, right].map(|factor| self.convert(factor, long, false));
        let product = self.compute(Opcode::Product, first, second);
        let shift = Opcode::ShiftRight { signed: false };
        self.convert(
            self.compute(shift, product, long.constant(32)),
            left.ty(),
            false,
        )
    }

    pub fn select(&self, condition: Value<'m>, then: Value<'m>, or_else: Value<'m>) -> Value<'m> {
        let name = NO_NAME.as_ptr();
        then.other(call!(LLVMBuildSelect(
            self.raw,
            condition.raw,
            then.raw,
            or_else.raw,
            name
        )))
    }

    /// A field of a struct or an array.
    pub fn field(&self, whole: Value<'m>, index: usize) -> Value<'m> {
        whole.other(call!(LLVMBuildExtractValue(
            self.raw,
            whole.raw,
            index as c_uint,
            NO_NAME.as_ptr()
        )))
    }

    /// The caller must delete the block's old end.
    pub fn end_with_return(&self, value: Value<'m>) {
        call!(LLVMBuildRet(self.raw, value.raw));
    }

    /// Jumps to the block of the instruction whose number `value` is, or else to the first one's. The
    /// caller must delete the block's old end.
    pub fn end_with_switch(&self, value: Value<'m>, cases: &[(u64, Instruction<'m>)]) {
        let block = |inside: Instruction| call!(LLVMGetInstructionParent(inside.raw));
        let otherwise = block(cases[0].1);
        let switch = call!(LLVMBuildSwitch(self.raw, value.raw, otherwise, 0));
        for &(number, inside) in &cases[1..] {
            let (number, block) = (value.ty().constant(number).raw, block(inside));
            call!(LLVMAddCase(switch, number, block));
        }
    }

    /// New bytes on the stack.
    pub fn local(&self, size: u64, alignment: u32) -> Value<'m> {
        let byte = self.place.module.integer_type(8).raw;
        let ty = call!(LLVMArrayType2(byte, size));
        let raw = call!(LLVMBuildAlloca(self.raw, ty, NO_NAME.as_ptr()));
        call!(LLVMSetAlignment(raw, alignment));
        self.place.other(raw)
    }

    /// A local that LLVM can turn into a register.
    pub fn local_of(&self, ty: Type<'m>) -> Value<'m> {
        self.place
            .other(call!(LLVMBuildAlloca(self.raw, ty.raw, NO_NAME.as_ptr())))
    }

    /// A generic pointer to such bytes.
    pub fn allocate(&self, size: u64, alignment: u32) -> Value<'m> {
        self.cast_pointer(
            self.local(size, alignment),
            self.place.module.pointer_type(),
        )
    }

    /// Says that bytes from [`Self::allocate`] are in use only in what `emit` adds, so that others can
    /// share their place.
    pub fn during_lifetime_of<T>(&self, bytes: Value<'m>, emit: impl FnOnce() -> T) -> T {
        let cast = bytes.as_instruction();
        let cast = cast.filter(|each| each.opcode() == Opcode::AddressSpaceCast);
        let bytes = cast.map_or(bytes, |cast| cast.operands()[0]);
        let space = call!(LLVMGetPointerAddressSpace(bytes.ty().raw));
        let mark = |edge| {
            let name = format!("llvm.lifetime.{edge}.p{space}");
            self.call(&name, &[bytes], bytes.module.void_type());
        };
        mark("start");
        let emitted = emit();
        mark("end");
        emitted
    }

    /// The same pointer, for another address space or as an integer.
    pub fn cast_pointer(&self, pointer: Value<'m>, to: Type<'m>) -> Value<'m> {
        pointer.other(call!(LLVMBuildPointerCast(
            self.raw,
            pointer.raw,
            to.raw,
            NO_NAME.as_ptr()
        )))
    }

    pub fn pointer_at(&self, address: Value<'m>, ty: Type<'m>) -> Value<'m> {
        address.other(call!(LLVMBuildIntToPtr(
            self.raw,
            address.raw,
            ty.raw,
            NO_NAME.as_ptr()
        )))
    }

    /// A generic pointer that is known to be into this address space.
    pub fn pointer_into(&self, space: u32, address: Value<'m>) -> Value<'m> {
        let module = address.module;
        let special = self.pointer_at(address, module.pointer_type_in(space));
        self.cast_pointer(special, module.pointer_type())
    }

    /// A pointer `bytes` further on in the same object.
    pub fn offset(&self, pointer: Value<'m>, bytes: u64) -> Value<'m> {
        let byte = pointer.module.integer_type(8).raw;
        let index = pointer.module.integer_type(64).constant(bytes).raw;
        pointer.other(call!(LLVMBuildInBoundsGEP2(
            self.raw,
            byte,
            pointer.raw,
            &mut { index },
            1,
            NO_NAME.as_ptr()
        )))
    }

    pub fn load(&self, ty: Type<'m>, from: Value<'m>, alignment: u32) -> Value<'m> {
        let load = call!(LLVMBuildLoad2(self.raw, ty.raw, from.raw, NO_NAME.as_ptr()));
        call!(LLVMSetAlignment(load, alignment));
        from.other(load)
    }

    pub fn store(&self, value: Value<'m>, to: Value<'m>) {
        call!(LLVMBuildStore(self.raw, value.raw, to.raw));
    }

    /// As [`Self::store`], where `to` may be aligned to only this many bytes.
    pub fn store_aligned(&self, value: Value<'m>, to: Value<'m>, alignment: u32) {
        let store = call!(LLVMBuildStore(self.raw, value.raw, to.raw));
        call!(LLVMSetAlignment(store, alignment));
    }

    pub fn copy(&self, to: Value<'m>, from: Value<'m>, bytes: u64) {
        let len = to.module.integer_type(64).constant(bytes).raw;
        call!(LLVMBuildMemCpy(self.raw, to.raw, 1, from.raw, 1, len));
    }

    pub fn fence(&self, order: Order, scope: Scope) {
        call!(LLVMBuildFenceSyncScope(
            self.raw,
            order.raw(),
            scope.0,
            NO_NAME.as_ptr()
        ));
    }

    /// Inline assembly, which LLVM takes to read and write any memory.
    pub fn assembly(&self, text: &str) {
        let (void, none) = (self.place.module.void_type().raw, NO_NAME.as_ptr());
        let (ty, clobber) = (call!(LLVMFunctionType(void, null_mut(), 0, 0)), "~{memory}");
        let assembly = call!(LLVMGetInlineAsm(
            ty,
            text.as_ptr().cast(),
            text.len(),
            clobber.as_ptr().cast(),
            clobber.len(),
            1,
            0,
            LLVMInlineAsmDialectATT,
            0
        ));
        call!(LLVMBuildCall2(self.raw, ty, assembly, null_mut(), 0, none));
    }

    /// Passes a value through empty inline assembly with these constraints.
    pub fn through_assembly(&self, value: Value<'m>, constraints: &str) -> Value<'m> {
        self.empty_assembly(value, constraints, false)
    }

    /// A zero in a scalar register, which LLVM takes to be another number each time. For AMD only.
    pub fn fresh_zero(&self) -> Value<'m> {
        self.empty_assembly(self.place.module.integer_type(32).constant(0), "=s,0", true)
    }

    fn empty_assembly(&self, value: Value<'m>, constraints: &str, has_effects: bool) -> Value<'m> {
        let (result, none) = (value.ty().raw, NO_NAME.as_ptr());
        let ty = call!(LLVMFunctionType(result, &mut { result }, 1, 0));
        let (start, len) = (constraints.as_ptr().cast(), constraints.len());
        let assembly = call!(LLVMGetInlineAsm(
            ty,
            none,
            0,
            start,
            len,
            has_effects.into(),
            0,
            LLVMInlineAsmDialectATT,
            0
        ));
        value.other(call!(LLVMBuildCall2(
            self.raw,
            ty,
            assembly,
            &mut { value.raw },
            1,
            none
        )))
    }

    /// The same number or vector of numbers, of which the code generator then knows nothing. It
    /// stays in the kind of register that it had. For AMD only.
    pub fn hide(&self, value: Value<'m>) -> Value<'m> {
        let (module, scalar) = (value.module, value.ty().scalar());
        let (Kind::Integer(bits) | Kind::Float(bits)) = scalar.kind() else {
            unreachable!("no rewrite hides a {:?}", scalar.kind())
        };
        let word = module.integer_type(if bits > 32 { 64 } else { 32 });
        let integer = module.integer_type(bits);
        if value.is_constant() && value.ty() == word {
            return self.through_assembly(value, "=s,0");
        }
        let zero = self.convert(
            self.through_assembly(word.constant(0), "=s,0"),
            integer,
            true,
        );
        self.by_lane(value.ty(), |lane| {
            let bits = self.convert(self.lane(value, lane), integer, false);
            self.convert(self.compute(Opcode::Xor, bits, zero), scalar, false)
        })
    }

    /// Changes the width of a float or an integer, or takes the bits of one as the other.
    pub fn convert(&self, value: Value<'m>, to: Type<'m>, signed: bool) -> Value<'m> {
        let (raw, name) = (self.raw, NO_NAME.as_ptr());
        self.place.other(match (value.ty().kind(), to.kind()) {
            (Kind::Float(_), Kind::Float(_)) => {
                call!(LLVMBuildFPCast(raw, value.raw, to.raw, name))
            }
            (Kind::Integer(_), Kind::Integer(_)) => {
                let signed = signed.into();
                call!(LLVMBuildIntCast2(raw, value.raw, to.raw, signed, name))
            }
            _ => {
                assert_eq!(value.ty().size(), to.size());
                call!(LLVMBuildBitCast(raw, value.raw, to.raw, name))
            }
        })
    }

    /// One lane of a vector. A scalar stands for itself in every lane.
    pub fn lane(&self, value: Value<'m>, lane: u32) -> Value<'m> {
        let Kind::Vector(_) = value.ty().kind() else {
            return value;
        };
        let index = value.module.integer_type(32).constant(lane.into());
        value.other(call!(LLVMBuildExtractElement(
            self.raw,
            value.raw,
            index.raw,
            NO_NAME.as_ptr()
        )))
    }

    /// Makes a vector of what `make` gives for each lane, or a scalar of what it gives for lane 0.
    pub fn by_lane(&self, ty: Type<'m>, make: impl Fn(u32) -> Value<'m>) -> Value<'m> {
        match ty.kind() {
            Kind::Vector(lanes) => self.combine(ty, (0..lanes).map(make)),
            _ => make(0),
        }
    }

    /// Makes a vector, a struct or an array of its parts.
    pub fn combine(&self, ty: Type<'m>, parts: impl IntoIterator<Item = Value<'m>>) -> Value<'m> {
        let (raw, name) = (self.raw, NO_NAME.as_ptr());
        (0..).zip(parts).fold(ty.poison(), |whole, (index, part)| {
            whole.other(match ty.kind() {
                Kind::Vector(_) => {
                    assert!(ty.scalar() == part.ty());
                    let index = ty.module.integer_type(32).constant(index.into()).raw;
                    call!(LLVMBuildInsertElement(
                        raw, whole.raw, part.raw, index, name
                    ))
                }
                _ => {
                    assert!(ty.fields()[index as usize] == part.ty());
                    call!(LLVMBuildInsertValue(raw, whole.raw, part.raw, index, name))
                }
            })
        })
    }
}

impl Drop for Emitter<'_> {
    fn drop(&mut self) {
        call!(LLVMDisposeBuilder(self.raw));
    }
}
