//! The fences in the machine code: that they are there, and that the tests would miss them.

use std::time::Duration;

use wavelibc_emulator::{Listed, disassemble};
use wavelibc_gpu_tests::{Variant, all_processors, load};
use wavelibc_host::{CodeObject, Launch, Options};
use wavelibc_wire::target::TargetId;

use crate::{WORKLOADS, build, emulated, processors};

/// Pieces of text that one instruction must all have.
type Step = &'static [&'static str];

/// A family's system-scope sequences, from "Memory Model" in LLVM's AMDGPUUsage.
struct Family {
    /// How its processors' names start. The first family that matches counts.
    prefixes: &'static [&'static str],
    /// The one that is checked.
    example: &'static str,
    release: &'static [Step],
    /// The scope bits of the store that publishes.
    store: &'static str,
    /// The scope bits of the load that polls.
    poll: &'static str,
    acquire: &'static [Step],
}

const WAIT_FOR_VMCNT: Step = &["s_waitcnt", "vmcnt(0)"];

const FAMILIES: [Family; 6] = [
    Family {
        prefixes: &["gfx90a"],
        example: "gfx90a",
        release: &[&["buffer_wbl2"], WAIT_FOR_VMCNT],
        store: "",
        poll: "glc",
        acquire: &[&["buffer_invl2"], &["buffer_wbinvl1_vol"]],
    },
    Family {
        prefixes: &["gfx942", "gfx950", "gfx9-4-"],
        example: "gfx942",
        release: &[&["buffer_wbl2 sc0 sc1"], WAIT_FOR_VMCNT],
        store: "sc0 sc1",
        poll: "sc0 sc1",
        acquire: &[&["buffer_inv sc0 sc1"]],
    },
    Family {
        prefixes: &["gfx90", "gfx9-"],
        example: "gfx906",
        release: &[WAIT_FOR_VMCNT],
        store: "",
        poll: "glc",
        acquire: &[&["buffer_wbinvl1_vol"]],
    },
    Family {
        prefixes: &["gfx10"],
        example: "gfx1030",
        release: &[&["s_waitcnt_vscnt null, 0x0"]],
        store: "",
        poll: "glc dlc",
        acquire: &[&["buffer_gl1_inv"], &["buffer_gl0_inv"]],
    },
    Family {
        prefixes: &["gfx11"],
        example: "gfx1100",
        release: &[&["s_waitcnt_vscnt null, 0x0"]],
        store: "",
        poll: "glc",
        acquire: &[&["buffer_gl1_inv"], &["buffer_gl0_inv"]],
    },
    Family {
        prefixes: &["gfx12"],
        example: "gfx1201",
        release: &[&["global_wb scope:SCOPE_SYS"], &["s_wait_storecnt", "0x0"]],
        store: "scope:SCOPE_SYS",
        poll: "scope:SCOPE_SYS",
        acquire: &[&["global_inv scope:SCOPE_SYS"]],
    },
];

fn family(processor: &str) -> &'static Family {
    let includes = |family: &&Family| {
        family
            .prefixes
            .iter()
            .any(|prefix| processor.starts_with(prefix))
    };
    let found = FAMILIES.iter().find(includes);
    found.unwrap_or_else(|| panic!("the sequences of {processor} are not known"))
}

fn is(step: Step, text: &str) -> bool {
    step.iter().all(|piece| text.contains(piece))
}

fn is_store(text: &str) -> bool {
    text.starts_with("flat_store") || text.starts_with("global_store")
}

fn workloads(processor: &str) -> Vec<Listed> {
    disassemble(build(WORKLOADS, processor).bytes()).unwrap()
}

/// Says what is wrong with the listing of the workloads.
fn check_sequences(family: &Family, listing: &[Listed]) -> Result<(), String> {
    let require = |holds: bool, otherwise: String| holds.then_some(()).ok_or(otherwise);
    let of = |name: &str| -> Vec<&str> {
        let lines = listing.iter().filter(|line| line.function.contains(name));
        lines.map(|line| &*line.text).collect()
    };

    // The header's two halves are the only stores of 16 bytes, and the next store is the stamp.
    let print = of("one_lane");
    let is_wide = |text: &&str| is_store(text) && (text.contains("x4 ") || text.contains("b128 "));
    let header = print
        .iter()
        .rposition(is_wide)
        .ok_or("a print has no header")?;
    let stamp = (header + 1..print.len()).find(|&index| is_store(print[index]));
    let stamp = stamp.ok_or("a print has no stamp")?;
    let mut between = print[header + 1..stamp].iter();
    require(
        family
            .release
            .iter()
            .all(|step| between.any(|text| is(step, text))),
        format!("no release before the stamp: {:#?}", &print[header..=stamp]),
    )?;
    require(
        print[stamp].contains(family.store),
        format!("the stamp is `{}`", print[stamp]),
    )?;
    let mut loads = print.iter().filter(|text| text.starts_with("global_load"));
    require(
        loads.any(|text| text.contains(family.poll)),
        format!("no poll has `{}`", family.poll),
    )?;

    // LLVM 22 drops the wait when no other access is outstanding, so look at every write-back.
    if let [write_back, wait] = family.release {
        for (index, line) in listing.iter().enumerate() {
            let mut before_a_store = listing[index..]
                .iter()
                .take_while(|line| !is_store(&line.text));
            if is(write_back, &line.text) && !before_a_store.any(|line| is(wait, &line.text)) {
                return Err(format!("nothing waits for {line:?}"));
            }
        }
    }

    // In a call one acquire takes the mailbox, and one the answer. A print needs none.
    let call = of("conversation5print");
    for step in family.acquire {
        let count = |texts: &[&str]| texts.iter().filter(|text| is(step, text)).count();
        require(count(&call) >= 2, format!("a call lacks {step:?}"))?;
        require(count(&print) == 0, format!("a print has {step:?}"))?;
    }
    Ok(())
}

/// Each processor takes a build.
fn families() -> impl Iterator<Item = &'static Family> {
    (FAMILIES.iter()).filter(|family| all_processors() || processors().contains(&family.example))
}

/// `WAVELIBC_EVERY_TARGET` checks every member of each family.
#[test]
fn every_family_builds_with_its_sequences() {
    let mut checked: Vec<String> = families().map(|family| family.example.into()).collect();
    // The device crate goes by the name to add the wait that LLVM drops, so try a generic one.
    checked.extend(all_processors().then(|| "gfx9-4-generic".into()));
    if std::env::var_os("WAVELIBC_EVERY_TARGET").is_some() {
        checked = TargetId::amd_processors()
            .map(|id| id.to_string())
            .collect();
    }
    for processor in checked {
        let result = check_sequences(family(&processor), &workloads(&processor));
        result.unwrap_or_else(|wrong| panic!("{processor}: {wrong}"));
    }
}

#[test]
fn the_listing_check_notices_each_missing_step_and_scope_bit() {
    for family in families() {
        let passes_after = |edit: &dyn Fn(&mut String)| {
            let mut listing = workloads(family.example);
            listing.iter_mut().for_each(|line| edit(&mut line.text));
            check_sequences(family, &listing).is_ok()
        };
        assert!(passes_after(&|_| {}), "{}", family.example);
        for step in family.release.iter().chain(family.acquire) {
            let remove = |text: &mut String| {
                if is(step, text) {
                    text.clear();
                }
            };
            assert!(
                !passes_after(&remove),
                "{} without {step:?}",
                family.example
            );
        }
        for (access, bits) in [("global_store", family.store), ("global_load", family.poll)] {
            for bit in bits.split_whitespace() {
                let remove = |text: &mut String| {
                    if text.starts_with(access) {
                        *text = text.replace(bit, "");
                    }
                };
                assert!(
                    !passes_after(&remove),
                    "{}: {access} without {bit}",
                    family.example
                );
            }
        }
    }
}

/// The code object with the chosen instructions replaced by `s_nop`.
fn patched(code: &CodeObject, choose: impl Fn(&Listed) -> bool) -> CodeObject {
    const NOP: [u8; 4] = 0xbf80_0000_u32.to_le_bytes();
    let listing = disassemble(code.bytes()).unwrap();
    let mut bytes = code.bytes().to_vec();
    for line in listing.iter().filter(|line| choose(line)) {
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

/// Takes the steps out one at a time, on each family that the emulator runs.
fn needs_each_step(kernel: &str, steps: fn(&Family) -> &'static [Step]) {
    for &processor in processors() {
        let code = build(Variant::DEFAULT, processor);
        assert!(counts_correctly(processor, &code, kernel), "{processor}");
        for step in steps(family(processor)) {
            let broken = patched(&code, |line| is(step, &line.text));
            assert!(
                !counts_correctly(processor, &broken, kernel),
                "{processor} without {step:?}"
            );
        }
    }
}

#[test]
fn the_emulator_catches_each_missing_step_of_a_release() {
    needs_each_step("numbered", |family| family.release);
}

#[test]
fn the_emulator_catches_each_missing_step_of_an_acquire() {
    needs_each_step("numbered_by_c", |family| family.acquire);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_heap_needs_its_write_backs_where_the_l2_is_split() {
    let churns = |code: &CodeObject| {
        let gpu = emulated("gfx942", |_| {});
        let (mut module, output) = load(&gpu, code, Options::new());
        let kept = gpu.buffer_from(&[0u8; 8192]).unwrap();
        let launch = |round: u32| {
            Launch::kernel("churn")
                .grid(32)
                .block(256)
                .arg(round)
                .arg(&kept)
                .arg(round)
        };
        let result = (0..2).try_for_each(|round| module.launch(&launch(round)).map(drop));
        result.map_err(|_| output.reports().concat())
    };
    let code = build(Variant::LIBC, "gfx942");
    assert_eq!(churns(&code), Ok(()));
    // The report of a panic keeps its own.
    let broken = patched(&code, |line| {
        line.text.starts_with("buffer_wbl2") && !line.function.contains("panic")
    });
    assert!(churns(&broken).is_err_and(|reports| reports.contains("overlap")));
}
