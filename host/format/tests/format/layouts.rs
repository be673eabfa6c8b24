//! Both layouts of varargs against the compiler's.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use fastrand::Rng;
use wavelibc_wire::varargs::{Layout, Limit, Plan, StringArg};

/// Each conversion with its C type.
fn types() -> Vec<(String, String)> {
    let scalars = [
        ("%d", "int"),
        ("%hhd", "char"),
        ("%hx", "short"),
        ("%lc", "unsigned"),
        ("%ld", "long"),
        ("%lld", "long long"),
        ("%zu", "__SIZE_TYPE__"),
        ("%td", "__PTRDIFF_TYPE__"),
        ("%jd", "__INTMAX_TYPE__"),
        ("%f", "float"),
        ("%g", "double"),
        ("%Lf", "long double"),
        ("%s", "char *"),
        ("%p", "void *"),
    ];
    let elements = [
        ("hhd", "char"),
        ("hd", "short"),
        ("hld", "int"),
        ("ld", "long"),
        ("hf", "_Float16"),
        ("hlf", "float"),
        ("lf", "double"),
    ];
    let mut types: Vec<_> = scalars
        .map(|(conversion, name)| (conversion.into(), name.into()))
        .into();
    for (conversion, element) in elements {
        types.extend([2, 3, 4, 8, 16].map(|lanes| {
            (
                format!("%v{lanes}{conversion}"),
                format!("VECTOR({element}, {lanes})"),
            )
        }));
    }
    types
}

/// `None` if the tool is missing, outside CI.
fn filter(tool: &str, args: &[&str], input: &str) -> Option<String> {
    let mut child = match Command::new(tool)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
    {
        Ok(child) => child,
        Err(error) => {
            assert!(
                std::env::var("CI").as_deref() != Ok("true"),
                "{tool}: {error}"
            );
            // Unlike `eprintln!`, this gets past the test harness's capture.
            let _ = writeln!(
                std::io::stderr(),
                "SKIPPED layouts_equal_clangs: {tool}: {error}"
            );
            return None;
        }
    };
    // Both tools read all of their input before they write.
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} failed");
    Some(String::from_utf8(output.stdout).unwrap())
}

/// For each function of `source`, the offsets at which it stores the arguments of its variadic call.
fn compiled_offsets(target: &str, source: &str) -> Option<Vec<Vec<u16>>> {
    let ir = filter(
        "clang-22",
        &[
            "-target",
            target,
            "-nogpulib",
            "-O1",
            "-S",
            "-emit-llvm",
            "-o-",
            "-xc",
            "-",
        ],
        source,
    )?;
    let passes = "-passes=expand-variadics,function(instcombine<no-verify-fixpoint>)";
    let lowered = filter(
        "opt-22",
        &["-S", passes, "-expand-variadics-override=lowering"],
        &ir,
    )?;
    let offsets = |function: &str| {
        let later = function
            .lines()
            .filter(|line| line.contains("getelementptr") && line.contains("%vararg_buffer"));
        [0].into_iter()
            .chain(later.map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()))
            .collect()
    };
    Some(lowered.split("\ndefine ").skip(1).map(offsets).collect())
}

#[test]
fn layouts_equal_clangs() {
    let types = types();
    let mut rng = Rng::with_seed(1);
    let mut source = String::from(
        "#define VECTOR(element, lanes) __typeof__(element __attribute__((ext_vector_type(lanes))))\n\
         int variadic(const char *, ...);\n",
    );
    let mut formats = Vec::new();
    for (index, first) in types.iter().cycle().take(200).enumerate() {
        let call: Vec<_> = [first]
            .into_iter()
            .chain((0..7).map(|_| &types[rng.usize(..types.len())]))
            .collect();
        let parameters: Vec<_> = call
            .iter()
            .enumerate()
            .map(|(i, (_, name))| format!("{name} *a{i}"))
            .collect();
        let arguments: Vec<_> = (0..call.len()).map(|i| format!("*a{i}")).collect();
        writeln!(
            source,
            "void f{index}({}) {{ variadic(\"\", {}); }}",
            parameters.join(","),
            arguments.join(",")
        )
        .unwrap();
        formats.push(
            call.iter()
                .map(|(conversion, _)| &conversion[..])
                .collect::<String>(),
        );
    }
    for (target, layout) in [
        ("amdgcn-amd-amdhsa", Layout::Packed),
        ("nvptx64-nvidia-cuda", Layout::Natural),
    ] {
        let Some(compiled) = compiled_offsets(target, &source) else {
            return;
        };
        assert_eq!(compiled.len(), formats.len());
        for (format, offsets) in formats.iter().zip(compiled) {
            assert_eq!(
                Plan::new(format.as_bytes(), layout).unwrap().offsets(),
                offsets,
                "{format} on {target}"
            );
        }
    }
}

#[test]
fn a_plan_lists_each_string_conversion_with_its_limit() {
    let plan = Plan::new(b"%3$.*1$s %2$f %3$.4ls %3$p %3$s", Layout::Natural).unwrap();
    let string = |wide, limit| StringArg {
        offset: 16,
        wide,
        limit,
    };
    let expected = [
        string(false, Limit::At(0)),
        string(true, Limit::Fixed(4)),
        string(false, Limit::None),
    ];
    assert_eq!(plan.strings().collect::<Vec<_>>(), expected);
    assert_eq!(plan.block_len(), 24);
}

#[test]
fn the_largest_block_keeps_its_offsets() {
    let format = "%v16lf".repeat(512);
    let plan = Plan::new(format.as_bytes(), Layout::Natural).unwrap();
    assert_eq!(
        (plan.offsets()[511], plan.block_len()),
        (511 * 128, Plan::MAX_BLOCK_LEN)
    );
}
