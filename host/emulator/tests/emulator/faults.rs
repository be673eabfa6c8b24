//! A kernel that goes wrong stops with a report.

use std::sync::atomic::{AtomicBool, Ordering};

use wavelibc_emulator::{Config, Fault, FaultKind};

use crate::bench::{Bench, GROUP, LANES, PROCESSORS, code, patched, scale};

fn fault(bench: &Bench, kernel: &str, arguments: &[u64]) -> Fault {
    bench.try_run(kernel, 1, 1, arguments).result.unwrap_err()
}

#[test]
fn a_trap_names_its_wave_and_function() {
    for (bench, wave) in PROCESSORS
        .map(Bench::new)
        .into_iter()
        .zip(LANES.map(|lanes| 70 / lanes))
    {
        bench.run("trap_in", 3, GROUP, &[1000]);
        let fault = bench
            .try_run("trap_in", 3, GROUP, &[96 + 70])
            .result
            .unwrap_err();
        assert_eq!(fault.kind, FaultKind::Trap(2));
        let line = fault.to_string();
        assert!(
            line.starts_with(&format!("trap 2 in wave {wave} of workgroup (1, 0, 0) at ")),
            "{line}"
        );
        assert!(
            line.contains("+0x") && line.ends_with("(`s_trap 2`)"),
            "{line}"
        );
    }
}

#[test]
fn wild_accesses_fault() {
    for bench in PROCESSORS.map(Bench::new) {
        let (word, freed, pointer) = (bench.zeroed(4), bench.zeroed(4), bench.zeroed(8));
        bench.gpu.unmap(freed).unwrap();
        let on_the_cpu = std::ptr::from_ref(&word) as u64;
        for address in [0, word + 4, word - 4, freed, on_the_cpu, u64::MAX - 3] {
            let memory = |write| FaultKind::Memory { address, write };
            assert_eq!(
                fault(&bench, "copy_word", &[address, word]).kind,
                memory(false)
            );
            assert_eq!(
                fault(&bench, "copy_word", &[word, address]).kind,
                memory(true)
            );
            assert_eq!(fault(&bench, "add_one", &[address]).kind, memory(true));
            assert_eq!(fault(&bench, "call", &[address]).kind, memory(false));
        }
        assert_eq!(
            fault(&bench, "copy_word", &[word, word + 2]).kind,
            FaultKind::Memory {
                address: word + 4,
                write: true
            }
        );
        assert_eq!(
            fault(&bench, "add_one", &[pointer + 2]).kind,
            FaultKind::MisalignedAtomic(pointer + 2)
        );

        bench.run("locate_constant", 1, 1, &[pointer]);
        let address = bench.u64s(pointer, 1)[0];
        assert_eq!(bench.u32s(address, 1), [5]);
        assert_eq!(
            fault(&bench, "copy_word", &[word, address]).kind,
            FaultKind::Memory {
                address,
                write: true
            }
        );
    }
}

#[test]
fn new_memory_is_not_zero() {
    let bench = Bench::new("gfx1100");
    assert!(
        !bench
            .u32s(bench.gpu.allocate(4096).unwrap(), 1024)
            .contains(&0)
    );
}

#[test]
fn a_frame_beyond_the_stack_is_an_overflow() {
    for bench in PROCESSORS.map(Bench::new) {
        let result = bench.zeroed(8);
        bench.run("recurse", 1, 1, &[100, result]);
        assert_eq!(bench.u64s(result, 1), [100]);
        // The builder's own check would come first, so its packet promises a huge stack.
        let mut dispatch = bench.dispatch("recurse", 1, 1, &[100_000, result]);
        dispatch.packet = Some(bench.upload([[0x7f; 64]]));
        let kind = bench.start(&dispatch).result.unwrap_err().kind;
        assert!(matches!(kind, FaultKind::StackOverflow { .. }), "{kind}");
    }
}

#[test]
fn atomics_on_host_memory_need_the_switch() {
    for processor in PROCESSORS {
        let bench = Bench::new(processor);
        let (_, address) = bench.host_page();
        assert_eq!(
            fault(&bench, "add_one", &[address]).kind,
            FaultKind::HostAtomic(address)
        );

        let mut config = Config::new(processor);
        config.pcie_atomics = true;
        let bench = Bench::with(config, code(processor));
        let (words, address) = bench.host_page();
        bench.run("add_one", 2, GROUP, &[address]);
        assert_eq!(words[0].load(Ordering::Relaxed), 2 * GROUP);
    }
}

#[test]
fn an_unknown_instruction_is_named() {
    const S_CBRANCH_CDBGSYS: u32 = 0xbfa7_0000;
    for (word, why) in [
        (u32::MAX, "0xffffffff is not a valid encoding"),
        (S_CBRANCH_CDBGSYS, "s_cbranch_cdbgsys is not emulated"),
    ] {
        let code = patched("gfx1100", "add_one", word, |text| text == "s_endpgm");
        let bench = Bench::with(Config::new("gfx1100"), &code);
        assert_eq!(
            fault(&bench, "add_one", &[bench.zeroed(4)]).kind,
            FaultKind::UnknownInstruction(why.into())
        );
    }
}

#[test]
fn a_spinning_kernel_can_be_cancelled_or_lose_its_memory() {
    for unmap in [false, true] {
        let mut config = Config::new("gfx1100");
        config.weak_memory = true;
        let bench = Bench::with(config, code("gfx1100"));
        let ((started, flag), never) = (bench.host_page(), bench.zeroed(4));
        let cancel = AtomicBool::new(false);
        let kind = std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                bench
                    .gpu
                    .run(&bench.dispatch("spin", 4, GROUP, &[flag, never]), &cancel)
            });
            while started[0].load(Ordering::Relaxed) == 0 && !running.is_finished() {
                std::thread::yield_now();
            }
            if unmap {
                bench.gpu.unmap(never).unwrap()
            } else {
                cancel.store(true, Ordering::Relaxed)
            }
            running.join().unwrap().result.unwrap_err().kind
        });
        assert_eq!(
            kind,
            if unmap {
                FaultKind::Memory {
                    address: never,
                    write: false,
                }
            } else {
                FaultKind::Cancelled
            }
        );
    }
}

#[test]
fn an_impossible_dispatch_is_refused() {
    let bench = Bench::new("gfx1100");
    let refusal = |change: fn(&mut wavelibc_emulator::Dispatch)| {
        let mut dispatch = bench.dispatch("trap_in", 1, 1, &[9]);
        change(&mut dispatch);
        bench.start(&dispatch).result.unwrap_err().to_string()
    };
    assert!(refusal(|dispatch| dispatch.group = [0, 1, 1]).contains("a workgroup of 0 work-items"));
    assert!(
        refusal(|dispatch| dispatch.group = [32, 32, 2]).contains("a workgroup of 2048 work-items")
    );
    assert!(refusal(|dispatch| dispatch.group_size = 65537).contains("65537 bytes of LDS"));
    assert!(refusal(|dispatch| dispatch.private_size = u32::MAX).contains("bytes of scratch"));
    assert!(refusal(|dispatch| dispatch.kernel = 64).contains("descriptor at 0x40 is not mapped"));
}

/// Each kernel is one real instruction with some bits flipped, followed by invalid ones.
#[test]
fn random_code_never_crashes_the_process() {
    let mut rng = fastrand::Rng::with_seed(4);
    for processor in PROCESSORS {
        let bench = Bench::new(processor);
        let listing = wavelibc_emulator::disassemble(code(processor)).unwrap();
        let mut dispatch = bench.dispatch("trap_in", 1, 64, &[]);
        let mut descriptor = bench.u64s(dispatch.kernel, 8);
        descriptor[2] = 64;
        dispatch.kernel = bench.upload(
            descriptor
                .iter()
                .chain(&[0; 2])
                .map(|word| word.to_le_bytes()),
        );
        let mut executed = 0;
        for _ in 0..5000 * scale() {
            let model = &listing[rng.usize(..listing.len())];
            let mut bytes = [0xff; 16];
            bytes[..model.len].copy_from_slice(&code(processor)[model.offset..][..model.len]);
            for _ in 0..rng.usize(1..16) {
                bytes[rng.usize(..model.len)] ^= 1 << rng.u32(..8);
            }
            // A scalar branch to itself would never end.
            if bytes[3] != 0xbf || bytes[1] != 0xff {
                bench.gpu.write(dispatch.kernel + 64, &bytes).unwrap();
                executed += bench.start(&dispatch).statistics.wave_instructions;
            }
        }
        assert!(executed > 1000, "{executed}");
    }
}
