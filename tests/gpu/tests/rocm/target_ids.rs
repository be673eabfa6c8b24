//! Our verdict on a code object, beside that of ROCr's loader.

use std::ffi::c_void;
use std::ptr;

use wavelibc_host::{BackendKind, CodeObject, Error, Gpu};

use crate::machine::{Machine, ROCM};
use hip_attach::{call, hip::Hip as Library};

const E_FLAGS: usize = 48;
const INCOMPATIBLE_ARGUMENTS: &str = "error 4109";

fn with_flags(code: &CodeObject, change: impl Fn(u32) -> u32) -> Vec<u8> {
    let mut bytes = code.bytes().to_vec();
    let flags = change(u32::from_le_bytes(
        bytes[E_FLAGS..][..4].try_into().unwrap(),
    ));
    bytes[E_FLAGS..][..4].copy_from_slice(&flags.to_le_bytes());
    bytes
}

/// Asks ROCr directly, since the back end never shows it an object that it expects to fail.
fn rocr_loads(elf: &[u8], gpu: usize) -> bool {
    type Visit = extern "C" fn(u64, &mut Vec<u64>) -> i32;
    extern "C" fn collect(agent: u64, agents: &mut Vec<u64>) -> i32 {
        agents.push(agent);
        0
    }
    let (mut agents, mut reader, mut executable) = (Vec::new(), 0, 0);
    let null = ptr::null::<c_void>();
    // SAFETY: the types are those of hsa.h, and the bytes outlive the executable.
    let loaded = unsafe {
        let rocr = Library(Box::leak(Box::new(
            libloading::Library::new("libhsa-runtime64.so.1").unwrap(),
        )));
        call!(rocr, hsa_iterate_agents(collect => Visit, &mut agents => &mut Vec<u64>)).unwrap();
        call!(rocr, hsa_code_object_reader_create_from_memory(
            elf.as_ptr() => *const u8, elf.len() => usize, &mut reader => &mut u64
        ))
        .unwrap();
        call!(rocr, hsa_executable_create_alt(1 => u32, 0 => u32, null => *const c_void, &mut executable => &mut u64)).unwrap();
        // The CPU is the first agent.
        let loaded = call!(rocr, hsa_executable_load_agent_code_object(
            executable => u64, agents[gpu + 1] => u64, reader => u64, null => *const c_void, null => *const c_void
        ));
        call!(rocr, hsa_executable_destroy(executable => u64)).unwrap();
        loaded
    };
    loaded
        .inspect_err(|error| assert!(error.ends_with(INCOMPATIBLE_ARGUMENTS), "{error}"))
        .is_ok()
}

#[test]
fn our_verdict_equals_the_loaders_on_every_combination() {
    for gpus in [
        "gfx942:sramecc+:xnack-,gfx942:sramecc-:xnack-",
        "gfx942:sramecc+:xnack+,gfx942:sramecc-:xnack+",
    ] {
        Machine::with(gpus)
            .and_object("gfx1100", None)
            .check(&[BackendKind::Hsa], |child| {
                let presented = std::env::var("WAVELIBC_MOCK_GPUS").unwrap();
                for (index, id) in presented.split(',').enumerate() {
                    let gpu = Gpu::builder()
                        .backend(child.backend)
                        .device(index)
                        .open()
                        .unwrap();
                    assert_eq!(gpu.info().target.to_string(), id);
                    // Two bits for each feature: unsupported, any, off, on.
                    let modes = (0..16)
                        .map(|modes| with_flags(child.code(), |flags| flags & !0xf00 | modes << 8));
                    let mut accepted = 0;
                    for elf in modes.chain([child.objects[1].bytes().to_vec()]) {
                        let code = CodeObject::parse(&elf).unwrap();
                        let ours = gpu.load_detached(&code);
                        assert_eq!(
                            ours.is_ok(),
                            rocr_loads(&elf, index),
                            "{} on {id}: {:?}",
                            code.target(),
                            ours.as_ref().err()
                        );
                        match ours {
                            Ok(_) => accepted += 1,
                            Err(error) => {
                                let text = error.to_string();
                                assert!(
                                    text.contains(&code.target().to_string())
                                        && text.contains(&format!("is {id}: build it for gfx942")),
                                    "{text}"
                                );
                            }
                        }
                    }
                    assert_eq!(accepted, 3 * 3);
                }
            });
    }
}

#[test]
fn a_generic_target_that_rocm_predates_is_named_as_the_cause() {
    const GFX9_4_GENERIC: u32 = 1 << 24 | 0x5f;
    let predating = Machine::with("gfx942").variable("WAVELIBC_MOCK_ROCM", "6.3.3");
    predating.check(&ROCM, |child| {
        let code = CodeObject::parse(with_flags(child.code(), |flags| {
            flags & !0xff | GFX9_4_GENERIC
        }))
        .unwrap();
        let error = child.gpu().load_detached(&code).unwrap_err();
        assert!(
            matches!(&error, Error::CodeObject(text) if text.contains("generic targets")),
            "{error:?}"
        );
    });
}
