//! What the macros print, return and panic with on the CPU.

use std::panic::catch_unwind;
use std::process::Command;

const CHILD: &str = "WAVELIBC_TEST_CHILD";

/// Prints with `$macros`' macros. Both expansions have one line and column, as `dbg!` needs.
macro_rules! print_with {
    ($macros:ident) => {{
        let mut calls = 0;
        $macros::print!("a{}", 1);
        $macros::println!();
        $macros::println!(
            "{1} {0} {1}",
            {
                calls += 1;
                calls
            },
            2,
        );
        $macros::eprint!("e{calls}");
        $macros::eprintln!();
        $macros::eprintln!("{:?}", "f");
        $macros::dbg!();
        let (sum, list) = $macros::dbg!(calls + 2 * 3, { [Some("{}")] });
        $macros::println!(
            "{sum} {:?}",
            $macros::dbg!(list[0].map(|text: &str| text.len()),)
        );
    }};
}

macro_rules! print_with_either {
    ($macros:expr) => {
        match $macros {
            "std" => print_with!(std),
            "wavelibc" => print_with!(wavelibc),
            _ => {
                let (): () = wavelibc::printf!("<%s %c>", "out", 0xff);
                wavelibc::fprintf!(wavelibc::stderr(), "err %d\n", 2,);
                wavelibc::fprintf!(std::ptr::dangling_mut::<u64>().cast(), "lost\n");
            }
        }
    };
}

#[test]
fn each_macro_prints_to_its_stream() {
    if let Ok(macros) = std::env::var(CHILD) {
        print_with_either!(&macros[..]);
        std::io::Write::flush(&mut std::io::stdout()).unwrap();
        std::process::exit(0);
    }
    let run = |macros| {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["--nocapture", "each_macro_prints_to_its_stream"])
            .env(CHILD, macros)
            .output()
            .unwrap()
    };
    let (expected, c) = (run("std"), run("c"));
    assert!(expected.stdout.ends_with(b"7 Some(2)\n"));
    assert_eq!(run("wavelibc"), expected);
    assert!(c.stdout.ends_with(b"<out \xff>"));
    assert_eq!(
        c.stderr,
        b"err 2\nwavelibc: on the CPU, the only streams are stdout() and stderr()\n"
    );
}

fn message(assertion: impl FnOnce() + std::panic::UnwindSafe) -> Option<String> {
    let payload = catch_unwind(assertion).err()?;
    payload
        .downcast_ref::<String>()
        .cloned()
        .or(payload.downcast_ref::<&str>().map(|text| text.to_string()))
}

#[test]
fn assertions_fail_as_stds_do() {
    macro_rules! both {
        ($($name:ident!($($arguments:tt)*) $fails:literal;)*) => {$(
            let expected = message(|| std::$name!($($arguments)*));
            assert_eq!(expected.is_some(), $fails);
            assert_eq!(message(|| wavelibc::$name!($($arguments)*)), expected);
        )*};
    }
    let (i, left, text) = (3, [1.5, 2.0], "a");
    both! {
        assert!(i < 4) false;
        assert!(i % 2 == 0 && text != "{}",) true;
        assert!(i > 4, "{i} is not above {}", 4) true;
        assert_eq!(i, 3, "{}", 1 / (i - 3)) false;
        assert_eq!(left, [1.5, 2.5]) true;
        assert_eq!(left[..1], left[1..], "{left:?} at {n}", n = i,) true;
        assert_ne!(text, "b") false;
        assert_ne!(Some(text), Some("a"),) true;
        assert_ne!(i, 3, "three") true;
    }
}
