//! A kernel that writes over wavelibc's memory is reported, and the next one prints.

use std::time::Duration;

use wavelibc_gpu_tests::{Variant, build, gpu, load};
use wavelibc_host::{Launch, Options};
use wavelibc_wire::ring::{Capacity, FIRST_UNIT, PIECE};

fn assert_reported_and_mended(launch: Launch) {
    let (mut module, output) = load(
        &gpu(),
        &build(Variant::DEFAULT),
        Options::new().buffer(4096),
    );
    let report = module
        .launch(&launch.timeout(Duration::from_secs(120)))
        .unwrap()
        .report;
    assert!(
        report.damaged && output.reports()[0].contains("written over"),
        "{report:?}"
    );
    assert!(output.stdout().starts_with("before\n"));

    output.clear();
    module
        .launch(&Launch::kernel("numbered").arg(300u32))
        .unwrap();
    assert_eq!(
        output.stdout(),
        (0..300).map(|line| format!("{line}\n")).collect::<String>()
    );
    assert_eq!(output.reports(), [""; 0]);
}

fn scribble_on_ring(offset: u32, bytes: u32, lines: u32) -> Launch<'static> {
    Launch::kernel("scribble_on_ring")
        .arg(offset)
        .arg(bytes / 8)
        .arg(lines)
}

#[test]
fn noise_over_the_whole_ring() {
    let footprint = Capacity(4096).footprint() as u32;
    assert_reported_and_mended(scribble_on_ring(0, footprint, 0));
}

#[test]
fn noise_over_the_stamps_of_a_kernel_that_goes_on_printing() {
    assert_reported_and_mended(scribble_on_ring(FIRST_UNIT + 4096 + PIECE, 1024, 500));
}

#[test]
fn noise_in_the_client() {
    // The version, the mailboxes, the ring's address, size, first limit and head, and a claim.
    for word in [0u32, 2, 4, 5, 7, 8, 16] {
        assert_reported_and_mended(
            Launch::kernel("scribble_on_client")
                .arg(word)
                .arg(0x5a5a_5a5a_5a5a_5a40_u64),
        );
    }
}
