//! The fences in the machine code: that they are there, and that the tests would miss them.

use std::time::Duration;

use wavelibc_emulator::disassemble;
use wavelibc_gpu_tests::{Variant, load};
use wavelibc_host::{CodeObject, Launch, Options};
use wavelibc_wire::target::TargetId;

use crate::{EMULATED, WORKLOADS, build, emulated};

/// A family's system-scope sequences, from "Memory Model" in LLVM's AMDGPUUsage.
struct Family {
    /// Each step of the release is a set of words that one instruction must have.
    release: &'static [&'static [&'static str]],
    /// The scope bits of the store that publishes.
    store: &'static str,
    acquire: &'static [&'static str],
}

fn family(processor: &str) -> Family {
    let (release, store, acquire): (&[&[&str]], _, &[&str]) = match processor {
        "gfx90a" => (
            &[&["buffer_wbl2"], &["s_waitcnt", "vmcnt(0)"]],
            "",
            &["buffer_invl2", "buffer_wbinvl1_vol"],
        ),
        "gfx942" | "gfx950" | "gfx9-4-generic" => (
            &[&["buffer_wbl2 sc0 sc1"], &["s_waitcnt", "vmcnt(0)"]],
            "sc0 sc1",
            &["buffer_inv sc0 sc1"],
        ),
        name if name.starts_with("gfx9") => {
            (&[&["s_waitcnt", "vmcnt(0)"]], "", &["buffer_wbinvl1_vol"])
        }
        name if name.starts_with("gfx12") => (
            &[&["global_wb scope:SCOPE_SYS"], &["s_wait_storecnt", "0x0"]],
            "scope:SCOPE_SYS",
            &["global_inv scope:SCOPE_SYS"],
        ),
        _ => (
            &[&["s_waitcnt_vscnt null, 0x0"]],
            "",
            &["buffer_gl1_inv", "buffer_gl0_inv"],
        ),
    };
    Family {
        release,
        store,
        acquire,
    }
}

fn is_store(text: &str) -> bool {
    text.starts_with("flat_store") || text.starts_with("global_store")
}

fn check_sequences(processor: &str) {
    let Family {
        release,
        store,
        acquire,
    } = family(processor);
    let listing = disassemble(build(WORKLOADS, processor).bytes()).unwrap();
    let of = |name: &str| -> Vec<&str> {
        listing
            .iter()
            .filter(|line| line.function.contains(name))
            .map(|line| &*line.text)
            .collect()
    };
    let has = |text: &str, words: &[&str]| words.iter().all(|word| text.contains(word));

    // Only the ring takes flat stores. The last is the stamp, and the release comes just before it.
    let print = of("one_lane");
    let mut ring_stores = (0..print.len()).filter(|&index| print[index].starts_with("flat_store"));
    let (stamp, header) = (
        ring_stores.next_back().unwrap(),
        ring_stores.next_back().unwrap(),
    );
    let (after, stamp) = (&print[header + 1..], stamp - header - 1);
    let mut between = after[..stamp].iter();
    assert!(
        release
            .iter()
            .all(|step| between.any(|text| has(text, step))),
        "{processor}: {:#?}",
        &after[..=stamp]
    );
    assert!(
        after[stamp].contains(store),
        "{processor}: {}",
        after[stamp]
    );
    assert!(
        !print
            .iter()
            .any(|text| acquire.iter().any(|step| text.starts_with(step))),
        "{processor}"
    );

    // LLVM 22 drops the wait when no other access is outstanding, so look at every write-back.
    if let [write_back, wait] = release {
        for (index, line) in listing
            .iter()
            .enumerate()
            .filter(|(_, line)| has(&line.text, write_back))
        {
            let mut before_a_store = listing[index..]
                .iter()
                .take_while(|line| !is_store(&line.text));
            assert!(
                before_a_store.any(|line| has(&line.text, wait)),
                "{processor}: {line:?}"
            );
        }
    }

    // One acquire takes the mailbox, and one the answer.
    let call = of("conversation5print");
    for step in acquire {
        assert!(
            call.iter().filter(|text| text.starts_with(step)).count() >= 2,
            "{processor}: {step}"
        );
    }
}

#[test]
fn each_family_has_its_release_and_its_acquire() {
    EMULATED
        .into_iter()
        .chain(["gfx906", "gfx90a", "gfx1030"])
        .for_each(check_sequences);
}

/// Each processor takes a build of `core`, so the other members of the families are opt-in.
#[test]
fn every_processor_builds_with_its_sequences() {
    if std::env::var_os("WAVELIBC_ALL_PROCESSORS").is_none() {
        return check_sequences("gfx9-4-generic");
    }
    let generics = TargetId::amd_processors()
        .map(|id| id.to_string())
        .filter(|name| name.ends_with("generic"));
    generics
        .chain(["gfx908", "gfx950", "gfx1151"].map(String::from))
        .for_each(|name| check_sequences(&name));
}

/// The code object with the chosen instructions replaced by `s_nop`.
fn patched(code: &CodeObject, choose: impl Fn(&str) -> bool) -> CodeObject {
    const NOP: [u8; 4] = 0xbf80_0000_u32.to_le_bytes();
    let listing = disassemble(code.bytes()).unwrap();
    let mut bytes = code.bytes().to_vec();
    for line in listing.iter().filter(|line| choose(&line.text)) {
        bytes[line.offset..][..line.len].as_chunks_mut().0.fill(NOP);
    }
    CodeObject::parse(bytes).unwrap()
}

/// Whether `kernel` prints the numbers below 640, each once, under each of a few seeds.
fn counts_correctly(processor: &str, code: &CodeObject, kernel: &str) -> bool {
    (0..4).all(|seed| {
        let gpu = emulated(processor, |gpu| gpu.seed = seed);
        let (mut module, output) = load(&gpu, code, Options::new().buffer(4096));
        let launch = Launch::kernel(kernel)
            .block(64)
            .arg(10u32)
            .timeout(Duration::from_secs(20));
        let result = module.launch(&launch);
        let mut numbers: Vec<_> = output
            .stdout()
            .lines()
            .map(|line| line.parse().ok())
            .collect();
        numbers.sort_unstable();
        result.is_ok() && numbers == (0..640).map(Some).collect::<Vec<Option<u32>>>()
    })
}

#[test]
fn the_emulator_catches_a_missing_release() {
    for processor in EMULATED {
        let code = build(Variant::DEFAULT, processor);
        assert!(
            counts_correctly(processor, &code, "numbered"),
            "{processor}"
        );
        let first_step = family(processor).release[0][0];
        let broken = patched(&code, |text| text.starts_with(first_step));
        assert!(
            !counts_correctly(processor, &broken, "numbered"),
            "{processor}"
        );
    }
}

#[test]
fn the_emulator_catches_a_missing_acquire() {
    for processor in EMULATED {
        let code = build(Variant::DEFAULT, processor);
        assert!(
            counts_correctly(processor, &code, "numbered_by_c"),
            "{processor}"
        );
        let acquire = family(processor).acquire;
        let broken = patched(&code, |text| {
            acquire.iter().any(|step| text.starts_with(step))
        });
        assert!(
            !counts_correctly(processor, &broken, "numbered_by_c"),
            "{processor}"
        );
    }
}
