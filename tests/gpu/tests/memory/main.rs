//! Launches run in constant memory. This is a process of its own, since it measures the whole heap.

use std::io;
use std::time::Duration;

use wavelibc_gpu_tests::{Variant, build, gpu, runs};
use wavelibc_host::output::{View, Writer};
use wavelibc_host::{Launch, Options};

/// Caches and queues have their full size by then.
const WARM_UP: u64 = 1000;

/// The bytes that `malloc` has given out, to the runtimes too.
fn heap_in_use() -> i64 {
    // SAFETY: the call has no preconditions.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) as i64
}

#[test]
fn launches_leave_nothing_behind() {
    let gpu = gpu();
    let view = View::new().sort().limit(1 << 20).collapse().prefix();
    let options = Options::new().sink(view.to(Writer::new(io::sink())));
    let mut module = gpu.load(&build(Variant::DEFAULT), options).unwrap();
    let mut heap_after = |launches| {
        for _ in 0..launches {
            let results = gpu.buffer::<i32>(1).unwrap();
            let launch = Launch::kernel("print_and_store").arg(1u32).arg(&results);
            let outcome = module.launch(&launch.timeout(Duration::from_secs(60)));
            assert_eq!(outcome.unwrap().report.calls, 2);
        }
        heap_in_use()
    };
    let (before, launches) = (heap_after(WARM_UP), runs(2000));
    let growth = heap_after(launches) - before;
    println!("{launches} launches: the heap grew by {growth} bytes");
    assert!(growth < 32 << 10, "{growth} bytes");
}
