//! A few generated kernels, and proof that the comparison can fail.

use std::time::Duration;

use wavelibc_generator::{Checker, Kernel, PROCESSORS, Problem};

fn checker(processors: &[&str]) -> Checker {
    let gpus: Vec<_> = processors.iter().map(|id| id.parse().unwrap()).collect();
    Checker::new(&gpus).unwrap()
}

#[test]
fn generated_kernels_print_what_the_cpu_prints() {
    // Without the builder's cures 7 and 32 go wrong on gfx1100, and 115 on gfx942. 32 also spills.
    let kernels = [1, 2, 3, 7, 32, 115].map(Kernel::generate);
    let summary = checker(&PROCESSORS).check(&kernels).unwrap();
    assert_eq!(summary.findings, []);
    assert!(summary.lines > 1000 * PROCESSORS.len(), "{summary:?}");
}

#[test]
fn a_wrong_line_a_hang_and_a_failed_build_are_each_found() {
    let on_gpu = r#"cfg!(target_arch = "amdgpu")"#;
    let bodies = [
        r#"println!("the same");"#.to_owned(),
        format!(
            r#"println!("first"); println!("{{}}", {on_gpu} && block() == 1 && thread() == 5);"#
        ),
        format!("while core::hint::black_box({on_gpu}) {{}}"),
        format!("const {{ assert!(!{on_gpu}) }}"),
    ];
    let kernels: Vec<_> = ((0..).zip(&bodies))
        .map(|(seed, body)| Kernel::with_body(seed, body))
        .collect();
    let checker = checker(&["gfx1100"]).timeout(Duration::from_secs(2));
    let findings = checker.check(&kernels).unwrap().findings;
    let found: Vec<_> = (findings.iter())
        .map(|finding| (&finding.seeds[..], &finding.problem))
        .collect();
    let [
        ([1], wrong),
        ([2], Problem::Launch(hang)),
        ([3], Problem::Build(_)),
    ] = found[..]
    else {
        panic!("{findings:#?}");
    };
    assert_eq!(
        *wrong,
        Problem::Output {
            block: 1,
            thread: 5,
            line: 2,
            expected: Some("false\n".into()),
            got: Some("true\n".into()),
        }
    );
    assert!(hang.contains("timed out"), "{hang}");
}
