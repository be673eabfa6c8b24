//! What the functions on bytes cost, and that they read no further than they may.

use wavelibc_gpu_tests::strings::{NAMES, for_each_byte, instructions};
use wavelibc_gpu_tests::{Variant, load, processors};
use wavelibc_host::{Launch, Options};

use crate::{build, emulated};

const KERNELS: Variant = Variant {
    folder: "libc-workloads",
    features: &["strings"],
};

#[test]
fn none_costs_more_than_the_benchmark_found() {
    let mut rows = include_str!("../../../../bench/results/strings.tsv").lines();
    let columns = Vec::from_iter(rows.next().unwrap().split('\t'));
    let ours = Vec::from_iter(rows.filter(|row| row.contains("\twavelibc\t")));
    assert_eq!(ours.len(), 2 * NAMES.len());
    for row in ours {
        let cells = Vec::from_iter(row.split('\t'));
        let (name, processor) = (cells[0], cells[1]);
        let gpu = emulated(processor, |settings| settings.weak_memory = false);
        let code = build(KERNELS, processor);
        for (column, found) in columns.iter().zip(&cells) {
            if let Some(len) = column.strip_suffix(" bytes") {
                let count = instructions(&gpu, &code, name, len.parse().unwrap());
                assert!(
                    count <= found.parse().unwrap(),
                    "{row}: now {count} for {column}"
                );
            }
        }
        let (each, found) = (for_each_byte(&gpu, &code, name), cells[cells.len() - 1]);
        assert!(
            each <= found.parse::<f64>().unwrap() + 0.005,
            "{row}: now {each}"
        );
    }
}

/// Each lane takes another length. The buffer is one page, and no memory follows it.
#[test]
fn no_search_leaves_the_page_that_ends_its_string() {
    const PAGE: u32 = 4096;
    const LANES: u32 = 200;
    for processor in processors() {
        let gpu = emulated(processor, |_| {});
        let (mut module, _) = load(&gpu, &build(KERNELS, processor), Options::new());
        // The strings end with a NUL, unless the function has a limit.
        for (name, last, expected) in [
            ("strlen", 0, (|len| len - 1) as fn(u32) -> u32),
            ("strchr", 0, |_| u32::MAX),
            ("strcmp", 0, |_| 0),
            ("strnlen", b'a', |len| len),
            ("memchr", b'a', |_| u32::MAX),
            ("strncmp", b'a', |_| 0),
            ("memcmp", b'a', |_| 0),
        ] {
            for (shift, is_first) in (0..16).flat_map(|shift| [(shift, true), (shift, false)]) {
                let mut bytes = vec![b'a'; PAGE as usize];
                // The other side ends earlier, at each alignment.
                let ends = [PAGE, PAGE / 2 + shift];
                ends.iter().for_each(|&end| bytes[end as usize - 1] = last);
                let [first, second] = if is_first { ends } else { [ends[1], ends[0]] };
                let calls = Vec::from_iter((1..=LANES).map(|len| [first - len, second - len, len]));
                let buffers = (
                    gpu.buffer_from(&bytes).unwrap(),
                    gpu.buffer_from(&calls).unwrap(),
                );
                let launch = Launch::kernel(format!("use_{name}")).block(LANES);
                module
                    .launch(&launch.arg(&buffers.0).arg(&buffers.1))
                    .unwrap();
                let results = buffers.1.to_vec().unwrap().into_iter().map(|call| call[2]);
                assert!(
                    results.eq((1..=LANES).map(expected)),
                    "{name} on {processor}, {shift}"
                );
            }
        }
    }
}
