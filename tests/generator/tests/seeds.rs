//! A few generated cases of each kind, and proof that the comparison can fail.

use std::time::Duration;

use wavelibc_generator::{Case, Checker, Id, Kind, Language, PROCESSORS, Problem, Spread};

const LANGUAGES: [Language; 2] = [Language::C, Language::Rust];

fn checker(processors: &[&str]) -> Checker {
    let gpus: Vec<_> = processors.iter().map(|id| id.parse().unwrap()).collect();
    Checker::new(&gpus).unwrap()
}

fn assert_agree(kind: Kind, language: Language, seeds: impl IntoIterator<Item = u64>) {
    let processors = match std::env::var_os("WAVELIBC_ALL_PROCESSORS") {
        Some(_) => &PROCESSORS[..],
        None => &PROCESSORS[..2],
    };
    let generate = |seed| Case::generate(Id::new(kind, Some(language), seed));
    let cases: Vec<_> = seeds.into_iter().map(generate).collect();
    let summary = checker(processors).check(&cases).unwrap();
    let findings: Vec<_> = summary.findings.iter().map(ToString::to_string).collect();
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    assert!(summary.results >= 70 * cases.len() * processors.len());
}

/// The problems of cases that are written by hand, by their index.
fn problems(kind: Kind, language: Language, texts: &[&str]) -> Vec<(u64, Problem)> {
    let cases: Vec<_> = ((0..).zip(texts))
        .map(|(seed, text)| Case::written(Id::new(kind, Some(language), seed), text))
        .collect();
    let checker = checker(&["gfx1100"]).timeout(Duration::from_secs(1));
    let findings = checker.check(&cases).unwrap().findings.into_iter();
    findings.map(|each| (each.id.seed, each.problem)).collect()
}

#[test]
fn expressions_give_what_the_cpu_gives() {
    for language in LANGUAGES {
        assert_agree(Kind::Expressions, language, 0..256);
    }
}

#[test]
fn programs_give_what_the_cpu_gives() {
    for language in LANGUAGES {
        assert_agree(Kind::Programs, language, 0..4);
    }
}

#[test]
fn kernels_print_what_the_cpu_prints() {
    // Without the builder's cures 7 and 32 go wrong on gfx1100, and 115 on gfx942. 32 also spills.
    assert_agree(Kind::Kernels, Language::Rust, [7, 32, 115]);
}

#[test]
fn a_wrong_value_and_a_fault_are_each_blamed_on_their_own_expression() {
    let texts = [
        "a",
        "a + (ON_GPU && a == 0)",
        "ON_GPU ? *(volatile u32 *)8 : a",
    ];
    let found = problems(Kind::Expressions, Language::C, &texts);
    let [
        (1, Problem::Value { spreads, got, .. }),
        (2, Problem::Launch(_)),
    ] = &found[..]
    else {
        panic!("{found:#?}");
    };
    assert_eq!(*spreads, [Spread::Uniform, Spread::PerLane]);
    assert_eq!(got, "0x1");

    let found = problems(Kind::Expressions, Language::Rust, &["a", "ON_GPU as u32"]);
    assert!(
        matches!(found[..], [(1, Problem::Value { .. })]),
        "{found:#?}"
    );
}

#[test]
fn a_wrong_line_a_hang_and_a_failed_build_are_each_found() {
    let on_gpu = r#"cfg!(target_arch = "amdgpu")"#;
    let bodies = [
        r#"println!("the same");"#,
        &format!(
            r#"println!("first"); println!("{{}}", {on_gpu} && block() == 1 && thread() == 5);"#
        ),
        &format!("while core::hint::black_box({on_gpu}) {{}}"),
        &format!("const {{ assert!(!{on_gpu}) }}"),
    ];
    let found = problems(Kind::Kernels, Language::Rust, &bodies);
    let [
        (1, wrong),
        (2, Problem::Launch(hang)),
        (3, Problem::Build(_)),
    ] = &found[..]
    else {
        panic!("{found:#?}");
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
