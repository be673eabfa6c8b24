//! A GPU without coherent host memory.

use wavelibc_gpu_tests::{Variant, run_on};
use wavelibc_host::{Launch, Options, PrintfKind};

use crate::{build, emulated};

#[test]
fn auto_falls_back_to_buffered_and_says_so() {
    let gpu = emulated("gfx1100", |gpu| gpu.coherent_memory = false);
    let options = Options::new().kind(PrintfKind::Auto);
    let finished = run_on(
        &gpu,
        &build(Variant::DEFAULT, "gfx1100"),
        options,
        Launch::kernel("numbered").arg(2u32),
    );
    assert_eq!(finished.output.stdout(), "0\n1\n");
    assert!(
        matches!(&finished.output.reports()[..], [only] if only.contains("no coherent host memory"))
    );
}

#[test]
fn impossible_options_are_refused_by_name() {
    let gpu = emulated("gfx1100", |gpu| gpu.coherent_memory = false);
    let buffered = || Options::new().kind(PrintfKind::Buffered);
    for (options, cause) in [
        (Options::new(), "needs coherent host memory"),
        (buffered().sync(true), "sync needs the hostcall kind"),
        (buffered().buffer(4095), "from 4096 to 1073741824"),
        (buffered().buffer((1 << 30) + 1), "from 4096 to 1073741824"),
        (
            buffered().allow_dir("no-such-folder"),
            "cannot allow the folder no-such-folder",
        ),
    ] {
        let error = gpu
            .load(&build(Variant::DEFAULT, "gfx1100"), options)
            .unwrap_err();
        assert!(
            error.to_string().contains(cause) && error.exit_status() == 2,
            "{error}"
        );
    }
}
