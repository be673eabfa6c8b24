//! Has C++'s local statics initialised once, however many threads come.
//!
//! `__cxa_guard_acquire` would make the losers wait, and a lane that waits holds up the winner in
//! its own wave. So here it only says who won. All threads wait where the two ways meet again, which
//! a wave reaches after its winner has finished.

use crate::llvm::{Call, Emitter, Instruction, Module, Opcode, Value};

const ACQUIRE: &str = "__cxa_guard_acquire";
const RELEASE: &str = "__cxa_guard_release";
/// Functions of the libc.
const CLAIM: &str = "__cxa_guard_claim";
const AWAIT: &str = "__cxa_guard_await";

/// A call of any other shape stays, and is reported as an undefined symbol.
pub fn apply(module: &mut Module) {
    module.delete(|module| {
        let calls = module.function(ACQUIRE).map(|each| each.calls());
        let replace = |call: Call<'_>| {
            let meeting = meeting_place(call)?;
            let guard = call.operands();
            call.replace_with(Emitter::before(*call).call(CLAIM, &guard, call.ty()));
            Emitter::before(meeting).call(AWAIT, &guard, module.void_type());
            Some(())
        };
        let calls = calls.into_iter().flatten();
        (calls.filter(|&call| replace(call).is_some()))
            .map(|call| **call)
            .collect()
    });
}

/// Where the losers go at once, and the winner after it has released the guard.
fn meeting_place<'m>(acquire: Call<'m>) -> Option<Instruction<'m>> {
    let only_user = |value: Value<'m>, opcode| match value.users()[..] {
        [user] => user.as_instruction().filter(|each| each.opcode() == opcode),
        _ => None,
    };
    let test = only_user(**acquire, Opcode::Compare)?;
    let branch = only_user(*test, Opcode::Branch)?;
    let mut meeting = branch.successors()[usize::from(!test.tests_equality())];
    let guard = acquire.operands();
    let is_its_release = |release: Call<'m>| {
        release.operands() == guard && release.terminator().successors() == [meeting]
    };
    let calls = acquire.function().instructions();
    let mut releases = calls.filter(|each| each.calls_intrinsic(&[RELEASE]));
    releases.find_map(|each| each.as_call().filter(|&call| is_its_release(call)))?;
    while meeting.opcode() == Opcode::Phi {
        meeting = meeting.next()?;
    }
    Some(meeting)
}
