//! Generated calls of `vprintf`, a different one in every lane.

use wavelibc_gpu_tests::runs;

use crate::generate::{Arg, Call};
use crate::glibc;
use crate::programs::programs;

const THREADS: u32 = 64;
const BLOCKS: u32 = 4;
const RECORD: usize = 2048;

/// The kernel's `Scripted`.
fn record(call: &Call) -> Vec<u8> {
    let (format, args) = call.spell();
    let (mut pointers, mut data) = (Vec::new(), vec![0; 4]);
    for arg in &args {
        let mut string = |bytes: Option<Vec<u8>>| {
            pointers.extend(bytes.map(|bytes| (data.len(), bytes)));
            vec![0; 8]
        };
        let mut slot = match arg {
            Arg::Int(value) | Arg::Char(value) => value.to_le_bytes().into(),
            Arg::Long(value) => value.to_le_bytes().into(),
            Arg::Single(bits) => f64::from(f32::from_bits(*bits)).to_le_bytes().into(),
            Arg::Double(bits) | Arg::Pointer(bits) => bits.to_le_bytes().into(),
            Arg::String(bytes) => string(bytes.clone()),
            Arg::Wide(codes) => string(
                codes
                    .as_ref()
                    .map(|codes| codes.iter().flat_map(|code| code.to_le_bytes()).collect()),
            ),
            Arg::Vector { size, bits, .. } => bits
                .iter()
                .flat_map(|bits| bits.to_le_bytes().into_iter().take(*size))
                .collect(),
        };
        slot.resize(slot.len().next_power_of_two().max(4), 0);
        data.extend(slot);
    }
    let mut record = vec![0; 4];
    for (offset, bytes) in pointers {
        record.extend((offset as u16).to_le_bytes());
        let start = data.len().to_le_bytes();
        data[offset..offset + 8].copy_from_slice(&start);
        data.extend(bytes);
        data.resize(data.len().next_multiple_of(4) + 4, 0);
    }
    for (start, part) in [(32, format), (512, data), (RECORD, Vec::new())] {
        assert!(record.len() < start);
        record.resize(start, 0);
        record.extend(part);
    }
    record
}

#[test]
fn divergent_generated_calls_equal_glibc() {
    let threads = u64::from(BLOCKS * THREADS);
    let call = |seed| {
        let mut call = Call::random(&mut fastrand::Rng::with_seed(seed));
        call.tail.extend(format!("<{seed}>\x1e\x1f\x1e").bytes());
        call
    };
    for round in 0..runs(1) {
        let calls: Vec<_> = (round * threads..)
            .take(threads as usize)
            .map(call)
            .collect();
        let texts: Vec<_> = calls.iter().map(glibc::expected).collect();
        let buffer: Vec<_> = calls.iter().flat_map(record).collect();
        for program in programs() {
            let run = program.launch_on(&buffer, [BLOCKS, THREADS], &["scripted"]);
            let counts: Vec<_> = run
                .results()
                .concat()
                .into_iter()
                .step_by(RECORD / 4)
                .collect();
            let printed = run.output.stdout.escape_ascii().to_string();
            let mut printed: Vec<_> = printed.split_inclusive(r">\x1e\x1f\x1e").collect();
            for ((call, text), count) in calls.iter().zip(&texts).zip(counts) {
                let (format, args) = call.spell();
                let call = format!("\"{}\" {args:x?}", format.escape_ascii());
                if let Some(expected) = text.as_ref().map(|text| text.escape_ascii().to_string()) {
                    let mark = &expected[expected.rfind('<').unwrap()..];
                    let actual = printed
                        .iter()
                        .position(|text| text.ends_with(mark))
                        .map(|at| printed.swap_remove(at));
                    assert_eq!(actual, Some(&expected[..]), "{call}");
                }
                assert_eq!(
                    count,
                    text.as_ref().map_or(-1, |text| text.len() as i32),
                    "{call}"
                );
            }
            assert_eq!(printed, [""; 0]);
        }
    }
}
