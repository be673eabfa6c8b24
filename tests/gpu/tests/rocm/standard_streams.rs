//! A host program and its kernels share the process's standard streams.

use std::io::{self, Write};
use std::thread;

use wavelibc_host::{BackendKind, Launch, Options};

use crate::machine::{Machine, assert_lines};

const EMULATOR: &[BackendKind] = &[BackendKind::Emulator];

fn lines(tag: u32, count: u32) -> Launch<'static> {
    Launch::kernel("lines").arg(tag).arg(count)
}

#[test]
fn a_launch_returns_while_its_caller_holds_the_streams() {
    for exit in Machine::with("gfx1100").run(EMULATOR, |child| {
        let options = Options::new().buffer(4096);
        let mut module = child.gpu().load(child.code(), options).unwrap();
        let (mut stdout, _stderr) = (io::stdout().lock(), io::stderr().lock());
        module.launch(&lines(1, 50).block(64)).unwrap();
        module
            .launch(&Launch::kernel("print_then_panic").arg(2u32))
            .unwrap_err();
        writeln!(stdout, "done").unwrap();
    }) {
        assert!(exit.status.success() && exit.stderr.contains("panicked at rocm/src/lib.rs"));
        assert_lines(&exit.stdout, "first 1", 64, 50);
        assert!(exit.stdout.ends_with("first 2 0 0\ndone\n"));
    }
}

#[test]
fn the_hosts_text_keeps_its_place_and_its_lines() {
    for exit in Machine::with("gfx1100").run(EMULATOR, |child| {
        let mut module = child.gpu().load(child.code(), Options::new()).unwrap();
        for tag in 0..20 {
            print!("unfinished: ");
            module.launch(&lines(tag, 1)).unwrap();
        }
        thread::scope(|scope| {
            let flood = scope.spawn(|| module.launch(&lines(99, 200).block(256)).unwrap());
            while !flood.is_finished() {
                // Two writes under one lock, between which a kernel's text must not land.
                let mut stdout = io::stdout().lock();
                write!(stdout, "host ")
                    .and_then(|()| stdout.flush())
                    .unwrap();
                writeln!(stdout, "line").unwrap();
                drop(stdout);
                thread::yield_now();
            }
        });
    }) {
        let start: String = (0..20)
            .map(|tag| format!("unfinished: first {tag} 0 0\n"))
            .collect();
        let rest = exit.stdout.strip_prefix(&start).expect("the order is kept");
        assert_lines(rest, "first 99", 256, 200);
        assert!(
            rest.lines()
                .all(|line| line == "host line" || line.starts_with("first 99 "))
        );
    }
}
