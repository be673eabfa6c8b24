//! Code objects and mappings, good and bad.

use wavelibc_emulator::{Config, Dispatch, Error, Gpu, MemoryKind};

use crate::bench::{Bench, code, scale};

#[test]
fn refusals_name_their_cause() {
    let gpu = Gpu::new(Config::new("gfx1100")).unwrap();
    let refusal = |bytes: &[u8]| gpu.load(bytes).unwrap_err().to_string();
    assert!(refusal(b"").ends_with("not a 64-bit ELF file"));
    assert!(
        refusal(&std::fs::read(std::env::current_exe().unwrap()).unwrap())
            .ends_with("not for amdgcn")
    );
    assert!(refusal(code("gfx942")).ends_with("it is for gfx942, and the GPU is a gfx1100"));
    assert_eq!(
        Gpu::new(Config::new("gfx906")).unwrap_err(),
        Error::Processor("gfx906".into())
    );
    assert_eq!(gpu.allocate(usize::MAX), Err(Error::OutOfMemory(u64::MAX)));
}

#[test]
fn a_file_loads_from_any_alignment() {
    let gpu = Gpu::new(Config::new("gfx1100")).unwrap();
    let shifted = [&[0], code("gfx1100")].concat();
    assert_eq!(
        gpu.load(&shifted[1..])
            .unwrap()
            .symbol("scan.kd")
            .unwrap()
            .size,
        64
    );
}

#[test]
fn damaged_files_load_or_are_refused() {
    let gpu = Gpu::new(Config::new("gfx1100")).unwrap();
    let (good, mut rng) = (code("gfx1100"), fastrand::Rng::with_seed(5));
    let mut refused = 0;
    for _ in 0..1000 * scale() {
        let mut bytes = good.to_vec();
        for _ in 0..rng.usize(1..20) {
            // The headers are at the start, and the section table is at the end.
            let near = rng.usize(..1024);
            let at = [near, good.len() - 1 - near, rng.usize(..good.len())][rng.usize(..3)];
            bytes[at] = [0, 0xff, rng.u8(..)][rng.usize(..3)];
        }
        if rng.u8(..8) == 0 {
            bytes.truncate(rng.usize(..good.len()));
        }
        match gpu.load(&bytes) {
            Ok(image) => gpu.unmap(image.base()).unwrap(),
            Err(error) => {
                assert_eq!(error.to_string().lines().count(), 1);
                refused += 1;
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn mappings_do_not_overlap() {
    let gpu = Gpu::new(Config::new("gfx1100")).unwrap();
    let memory = vec![0u8; 4096].leak().as_mut_ptr();
    // SAFETY: the memory is leaked, and no reference to it is left.
    let map = |address| unsafe { gpu.map(Some(address), memory, 4096, MemoryKind::Device) };
    assert_eq!(
        [map(0x2000), map(0x3000), map(0x1000)],
        [Ok(0x2000), Ok(0x3000), Ok(0x1000)]
    );
    for address in [0, 0x800, 0x2000, 0x3fff, u64::MAX - 5] {
        assert_eq!(map(address), Err(Error::NotFree { address, len: 4096 }));
    }
    gpu.unmap(0x2000).unwrap();
    assert!(gpu.read(0x2000, &mut [0]).is_err() && gpu.unmap(0x2000).is_err());
    assert_eq!(map(0x2000), Ok(0x2000));
}

/// As a runtime does it: the code is copied to memory that the runtime manages, the launch is a
/// packet, and later other code takes the same address.
#[test]
fn a_packet_runs_whatever_code_is_at_its_address_now() {
    let bench = Bench::new("gfx1100");
    let (place, words) = (
        bench.zeroed(4096),
        bench.upload([7u32, 0].map(u32::to_le_bytes)),
    );
    for (kernel, expected) in [("copy_word", [7, 7]), ("add_one", [12, 7])] {
        let (mut descriptor, function) = ([0; 64], bench.image.symbol(kernel).unwrap());
        let mut instructions = vec![0; function.size as usize];
        let template = bench.dispatch(kernel, 1, 1, &[words, words + 4]);
        bench.gpu.read(template.kernel, &mut descriptor).unwrap();
        bench.gpu.read(function.address, &mut instructions).unwrap();
        descriptor[16..24].copy_from_slice(&256u64.to_le_bytes());
        bench.gpu.write(place, &descriptor).unwrap();
        bench.gpu.write(place + 256, &instructions).unwrap();

        let sizes = [0x0001_1402u32, 0x0001_0004, 1, 5, 1, 1, 0, 0].map(u32::to_le_bytes);
        let addresses = [place, template.kernarg, 0, 0].map(u64::to_le_bytes);
        let packet = [sizes.as_flattened(), addresses.as_flattened()].concat();
        let outcome = bench.start(&Dispatch::from_packet(&packet.try_into().unwrap()));
        assert_eq!((outcome.result, outcome.statistics.waves), (Ok(()), 2));
        assert_eq!(bench.u32s(words, 2), expected);
    }
}
