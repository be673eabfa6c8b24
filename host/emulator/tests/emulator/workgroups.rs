//! Threads that work together, under every schedule.

use fastrand::Rng;
use wavelibc_emulator::{Config, Schedule};

use crate::bench::{Bench, GROUP, LANES, PROCESSORS, code};

const SCHEDULES: [Schedule; 3] = [
    Schedule::Random,
    Schedule::OldestFirst,
    Schedule::FreezeAfterAdd,
];

fn bench(processor: &str, schedule: Schedule, seed: u64, resident_waves: usize) -> Bench {
    let mut config = Config::new(processor);
    (config.schedule, config.seed, config.resident_waves) = (schedule, seed, resident_waves);
    Bench::with(config, code(processor))
}

fn every_bench() -> impl Iterator<Item = Bench> {
    PROCESSORS
        .into_iter()
        .flat_map(|processor| SCHEDULES.map(|schedule| bench(processor, schedule, 1, 8)))
}

#[test]
fn ids_cover_a_grid_with_partial_workgroups() {
    for bench in PROCESSORS.map(Bench::new) {
        let outputs = bench.zeroed(20 * 12 * 7 * 24);
        let mut dispatch = bench.dispatch("ids", 1, 1, &[outputs]);
        (dispatch.grid, dispatch.group) = ([20, 12, 7], [8, 5, 3]);
        bench.start(&dispatch).result.unwrap();
        let expected = (0..20 * 12 * 7).flat_map(|at| {
            let [x, y, z] = [at % 20, at / 20 % 12, at / 240];
            [x % 8, y % 5, z % 3, x / 8, y / 5, z / 3]
        });
        assert_eq!(
            bench.u32s(outputs, 20 * 12 * 7 * 6),
            expected.collect::<Vec<_>>()
        );
    }
}

#[test]
fn barriers_keep_a_scan_in_step() {
    let mut rng = Rng::with_seed(1);
    let values: Vec<u32> = (0..10 * GROUP).map(|_| rng.u32(..1 << 20)).collect();
    let sums = |group: &[u32]| {
        (1..=group.len())
            .map(|len| group[..len].iter().sum())
            .collect::<Vec<u32>>()
    };
    let expected: Vec<_> = values.chunks(GROUP as usize).flat_map(sums).collect();
    for bench in every_bench() {
        let buffer = bench.upload(values.iter().map(|value| value.to_le_bytes()));
        bench.run("scan", 10, GROUP, &[buffer]);
        assert_eq!(bench.u32s(buffer, values.len()), expected);
    }
}

#[test]
fn atomics_lose_nothing_between_two_dispatches_at_once() {
    let mut rng = Rng::with_seed(2);
    let values: Vec<u64> = (0..8 * GROUP).map(|_| rng.u64(..)).collect();
    let words = || values.iter().map(|&value| value as u32);
    let byte_sum = |first| {
        words()
            .skip(first)
            .step_by(4)
            .fold(0u8, |sum, word| sum.wrapping_add(word as u8))
    };
    for bench in every_bench() {
        let totals = bench.upload([0u32, 0, 0, 0, 1, 0, 0, 0].map(u32::to_le_bytes));
        std::thread::scope(|scope| {
            for half in values.chunks(values.len() / 2) {
                let (bench, half) = (
                    &bench,
                    bench.upload(half.iter().map(|value| value.to_le_bytes())),
                );
                scope.spawn(move || bench.run("totals", 4, GROUP, &[half, totals]));
            }
        });
        let wide = [u64::wrapping_add, |a, b| a ^ b]
            .map(|combine| values.iter().copied().fold(0, combine));
        assert_eq!(bench.u64s(totals, 2), wide);
        let narrow = [
            words().fold(1u32, |product, word| product.wrapping_mul(word | 1)),
            words().map(|word| word as i32).min().unwrap() as u32,
            words().max().unwrap(),
            u32::from_le_bytes([0, 1, 2, 3].map(byte_sum)),
        ];
        assert_eq!(bench.u32s(totals + 16, 4), narrow);
    }
}

#[test]
fn lanes_see_one_another() {
    let mut rng = Rng::with_seed(3);
    let values: Vec<u32> = (0..GROUP).map(|_| rng.u32(..)).collect();
    for (processor, lanes) in PROCESSORS.into_iter().zip(LANES) {
        let bench = Bench::new(processor);
        let outputs = bench.zeroed(values.len() * 40);
        bench.run(
            "across_lanes",
            1,
            GROUP,
            &[
                bench.upload(values.iter().map(|value| value.to_le_bytes())),
                outputs,
            ],
        );
        let mut expected = Vec::new();
        for wave in values.chunks(lanes) {
            let odd = wave
                .iter()
                .rev()
                .fold(0, |mask, &value| mask << 1 | u64::from(value % 2));
            for lane in 0..wave.len() {
                let shifted = if lane % 16 < 3 { 7 } else { wave[lane - 3] };
                expected.extend([
                    lane as u64,
                    odd,
                    wave[0].into(),
                    wave[lane ^ 5].into(),
                    shifted.into(),
                ]);
            }
        }
        assert_eq!(bench.u64s(outputs, expected.len()), expected, "{processor}");
    }
}

#[test]
fn a_seed_decides_the_order() {
    let order = |schedule, seed| {
        let bench = bench("gfx1100", schedule, seed, 16);
        let order = bench.zeroed(4 * 200);
        bench.run("arrivals", 100, 1, &[bench.zeroed(4), order]);
        bench.u32s(order, 200)
    };
    assert_eq!(order(Schedule::Random, 5), order(Schedule::Random, 5));
    assert_ne!(order(Schedule::Random, 5), order(Schedule::Random, 6));
    assert_eq!(
        order(Schedule::OldestFirst, 5),
        (0..200).map(|at| at / 2).collect::<Vec<_>>()
    );
}

#[test]
fn a_ticket_holder_freezes_while_many_others_pass() {
    let longest_gap = |schedule| {
        let bench = bench("gfx1100", schedule, 0, 4);
        let gaps = bench.zeroed(4 * 2000);
        bench.run("ticket_gaps", 2000, 1, &[bench.zeroed(4), gaps]);
        bench.u32s(gaps, 2000).into_iter().max().unwrap()
    };
    assert!(longest_gap(Schedule::Random) < 100);
    assert!(longest_gap(Schedule::FreezeAfterAdd) > 1000);
}

#[test]
fn sleepers_let_the_next_wave_on_and_no_more_are_resident_than_allowed() {
    for (schedule, resident) in SCHEDULES
        .into_iter()
        .flat_map(|schedule| [(schedule, 5), (schedule, 1000)])
    {
        let bench = bench("gfx1100", schedule, 0, resident);
        let counters = bench.zeroed(12);
        bench.run("queue", 1500, 1, &[counters]);
        let [tickets, served, longest] = bench.u32s(counters, 3)[..] else {
            unreachable!()
        };
        assert_eq!((tickets, served), (1500, 1500));
        assert!(
            longest as usize <= resident,
            "{longest} waves with {schedule:?}"
        );
        if schedule == Schedule::FreezeAfterAdd {
            assert!(longest as usize >= resident - 1, "{longest} waves");
        }
    }
}
