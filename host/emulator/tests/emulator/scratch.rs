//! Every lane has a stack of its own. On older processors the kernel has to find it first.

use wavelibc_emulator::{Config, FaultKind};

use crate::bench::{Bench, GROUP, PROCESSORS, S_NOP, edited, patched};

const KERNEL: &str = "sum_of_stack";

fn fault(processor: &str, code: &[u8]) -> Option<FaultKind> {
    let bench = Bench::with(Config::new(processor), code);
    let outcome = bench.try_run(KERNEL, 1, GROUP, &[bench.zeroed(4 * GROUP as usize)]);
    outcome.result.err().map(|fault| fault.kind)
}

#[test]
fn each_lane_reads_back_its_own_stack() {
    let threads = 5 * GROUP;
    let expected: Vec<u32> = (0..threads)
        .map(|thread| thread * (0..40).sum::<u32>() + 1000)
        .collect();
    for bench in PROCESSORS.map(Bench::new) {
        let outputs = bench.zeroed(4 * expected.len());
        bench.run(KERNEL, 5, GROUP, &[outputs]);
        assert_eq!(
            bench.u32s(outputs, expected.len()),
            expected,
            "{:?}",
            bench.gpu
        );
    }
}

#[test]
fn each_missing_step_of_the_set_up_shows() {
    let steps = [
        ("gfx90a", "s_add_u32 flat_scratch_lo,"),
        ("gfx90a", "s_addc_u32 flat_scratch_hi,"),
        ("gfx90a", "s_add_u32 s0, s0,"),
        ("gfx90a", "s_addc_u32 s1, s1,"),
        ("gfx1030", "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO)"),
        ("gfx1030", "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI)"),
        ("gfx1030", "s_add_u32 s0, s0,"),
        ("gfx1030", "s_addc_u32 s1, s1,"),
    ];
    for (processor, step) in steps {
        let code = patched(processor, KERNEL, S_NOP, |text| text.starts_with(step));
        assert_eq!(
            fault(processor, &code),
            Some(FaultKind::ScratchNotSetUp),
            "{processor} without {step}"
        );
    }
}

#[test]
fn other_uses_of_buffer_instructions_are_refused() {
    const INDEXED: u8 = 1 << 5;
    const CONSTANT_4: u8 = 128 + 4;
    type Edit = fn(&mut [u8]);
    let edits: [(Edit, &str); 3] = [
        (|bytes| bytes[1] |= INDEXED, "`idxen` is not emulated"),
        // The resource is in s[4:7], and no longer in s[0:3].
        (|bytes| bytes[6] += 1, "a buffer other than scratch"),
        (|bytes| bytes[7] = CONSTANT_4, "another lane's scratch"),
    ];
    for processor in ["gfx90a", "gfx1030"] {
        for (edit, why) in edits {
            let code = edited(
                processor,
                KERNEL,
                |text| text.starts_with("buffer_store"),
                edit,
            );
            let kind = fault(processor, &code);
            assert!(
                matches!(&kind, Some(FaultKind::UnknownInstruction(text)) if text.contains(why)),
                "{processor}: {kind:?}"
            );
        }
    }
}
