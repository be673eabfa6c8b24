//! Every line arrives once, whole and in order, however small the ring.

use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, Mutex};

use wavelibc_gpu_tests::{
    Variant, assert_ordered, assert_same_lines, build, gpu, load, long_strings, run, run_on,
};
use wavelibc_host::output::{Call, Callback};
use wavelibc_host::{Launch, Options};
use wavelibc_wire::client::{Client, SYMBOL};

fn small_ring() -> Options {
    Options::new().buffer(4096)
}

#[test]
fn divergent_lanes_print_through_both_kinds_of_call() {
    let gpu = gpu();
    let lengths = gpu.buffer::<i32>(4 * 96).unwrap();
    let launch = Launch::kernel("divergent").grid(4).block(96).arg(&lengths);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), Options::new(), launch);

    let by_macro = |id: usize| match id % 3 {
        0 => format!("macro zero {id}"),
        1 => format!("macro one {id} {:.1}", id as f32 / 2.0),
        _ => format!("macro two {} {id}", &"abcdefg"[..id % 7]),
    };
    let by_c = |id: usize| match id % 2 {
        0 => format!("c even {id}"),
        _ => format!("c odd {} {id:width$}", &"abcde"[id % 5..], width = id % 9),
    };
    assert_same_lines(
        &finished.output.stdout(),
        (0..384).flat_map(|id| [by_macro(id), by_c(id)]),
    );
    let expected: Vec<_> = (0..384).map(|id| by_c(id).len() as i32 + 1).collect();
    assert_eq!(lengths.to_vec().unwrap(), expected);
    assert_eq!((finished.report.calls, finished.report.dropped), (768, 0));
}

#[test]
fn a_hundred_thousand_lines_pass_through_the_smallest_ring() {
    let finished = run(
        small_ring(),
        Launch::kernel("numbered").grid(40).block(250).arg(10u32),
    );
    assert_same_lines(
        &finished.output.stdout(),
        (0..100_000).map(|line| line.to_string()),
    );
    assert_eq!(finished.report.round_trips, 0);
}

#[test]
fn more_waves_than_mailboxes_make_c_calls() {
    let gpu = wavelibc_gpu_tests::gpu_with(|gpu| gpu.resident_waves = 256);
    let launch = Launch::kernel("numbered_by_c").grid(200).block(3).arg(2u32);
    let finished = run_on(&gpu, &build(Variant::DEFAULT), small_ring(), launch);
    assert_same_lines(
        &finished.output.stdout(),
        (0..1200).map(|line| line.to_string()),
    );
}

#[test]
fn a_c_call_takes_two_round_trips_and_then_one() {
    let finished = run(Options::new(), Launch::kernel("numbered_by_c").arg(10u32));
    assert_eq!(finished.report.round_trips, 2 + 9);
}

#[test]
fn a_line_appears_while_the_kernel_runs() {
    let gpu = gpu();
    let flag = Arc::new(gpu.host_buffer(1).unwrap());
    let set_flag = Arc::clone(&flag);
    // The kernel's acquire is in `wait_for`.
    let sink = Callback::new(move |call: &Call| {
        set_flag[0].store((call.text == b"waiting\n").into(), Release)
    });
    let mut module = gpu
        .load(&build(Variant::DEFAULT), Options::new().sink(sink))
        .unwrap();
    let launch = Launch::kernel("print_then_spin")
        .arg(&*flag)
        .timeout(std::time::Duration::from_secs(60));
    assert_eq!(module.launch(&launch).unwrap().report.calls, 1);
}

#[test]
fn lines_keep_the_order_of_their_thread_and_of_barriers() {
    let finished = run(small_ring(), Launch::kernel("ordered").grid(24).block(160));
    assert_ordered(&finished.output.stdout(), 24, 160);
}

#[test]
fn the_host_knows_each_thread_in_three_dimensions() {
    for block in [[70, 1, 1], [5, 7, 3], [1, 1, 64], [64, 3, 1], [1, 130, 1]] {
        let wrong = Arc::new(Mutex::new(Vec::new()));
        let found = Arc::clone(&wrong);
        let sink = Callback::new(move |call: &Call| {
            if format!("{}\n", call.origin).as_bytes() != call.text {
                found
                    .lock()
                    .unwrap()
                    .push((call.origin, call.text.escape_ascii().to_string()));
            }
        });
        let mut module = gpu()
            .load(&build(Variant::DEFAULT), Options::new().sink(sink))
            .unwrap();
        let report = module
            .launch(&Launch::kernel("places").grid([2, 3, 2]).block(block))
            .unwrap()
            .report;
        let [x, y, z] = block;
        let printing =
            (0..x * y * z).filter(|index| (index % x + index / x % y + index / x / y) % 3 != 1);
        assert_eq!(report.calls, 12 * printing.count() as u64);
        assert_eq!(*wrong.lock().unwrap(), []);
    }
}

#[test]
fn lanes_of_one_call_may_name_different_streams() {
    let finished = run(Options::new(), Launch::kernel("stream_by_lane").block(100));
    let lines = |to_stderr: bool| {
        let ids = (0..100).filter(move |id| (id % 3 == 0) == to_stderr);
        ids.flat_map(|id| [format!("macro {id}"), format!("c {id}")])
    };
    assert_same_lines(&finished.output.stdout(), lines(false));
    assert_same_lines(&finished.output.stderr(), lines(true));
}

#[test]
fn fixed_records_may_be_larger_than_the_ring() {
    let finished = run(small_ring(), Launch::kernel("wide_records").block(150));
    let join = |values: Vec<u64>| {
        values
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(",")
    };
    let lines = |id: u64| {
        [
            join((id..id + 8).collect()),
            join((0..16).map(|index| id * index).collect()),
        ]
    };
    assert_same_lines(&finished.output.stdout(), (0..150).flat_map(lines));
}

#[test]
fn megabyte_strings_from_several_waves_come_through_whole() {
    long_strings(1 << 20, 2, small_ring());
}

#[test]
fn a_second_launch_crosses_the_wrap_and_repeats_nothing() {
    let (mut module, output) = load(&gpu(), &build(Variant::DEFAULT), small_ring());
    let mut heads = Vec::new();
    for lines in [1, 100, 2] {
        output.clear();
        module
            .launch(&Launch::kernel("numbered").block(5).arg(lines))
            .unwrap();
        assert_same_lines(
            &output.stdout(),
            (0..5 * lines).map(|line: u32| line.to_string()),
        );
        let mut client = [0; Client::SIZE];
        module.read_global(SYMBOL, &mut client).unwrap();
        heads.push(bytemuck::pod_read_unaligned::<Client>(&client).ring.head);
    }
    assert!(
        heads[0] > u64::MAX - 4096 && heads[1] < heads[2] && heads[2] < 1 << 20,
        "{heads:?}"
    );
}

#[test]
fn lanes_with_the_same_values_each_get_their_line() {
    let finished = run(Options::new(), Launch::kernel("repeats").block(100));
    let line = |run: usize| {
        " ".repeat(if run == 2 {
            69_999
        } else {
            run.saturating_sub(run.to_string().len())
        }) + &run.to_string()
    };
    assert_same_lines(&finished.output.stdout(), (0..100).map(|id| line(id / 7)));
    assert_eq!(finished.report.calls, 100);
}
