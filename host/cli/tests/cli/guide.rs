//! Follows the guide as a newcomer would: its code, its edits and its commands.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::*;

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn every_step_gives_what_the_page_shows() {
    let page = fs::read_to_string(repository("docs/guide.md")).unwrap();
    let home = folder(&[]);
    let mut reader = Reader {
        dir: home.path().to_owned(),
        commands: 0,
    };
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", lines) => lines.split("$ ").skip(1).for_each(|step| reader.run(step)),
            ("rust", code) if code.starts_with("#![no_std]") => reader.edit(|_| code.to_owned()),
            ("rust", code) => reader.edit(|source| format!("{source}\n{code}")),
            ("diff", lines) => reader.edit(|source| patched(source, lines)),
            (language, _) => panic!("no reader knows what to do with a block of {language}"),
        }
    }
    assert_eq!(reader.commands, page.matches("\n$ ").count());
}

struct Reader {
    dir: PathBuf,
    commands: usize,
}

impl Reader {
    fn edit(&self, change: impl FnOnce(&str) -> String) {
        let path = self.dir.join("src/lib.rs");
        fs::write(&path, change(&fs::read_to_string(&path).unwrap())).unwrap();
    }

    /// A command, then some of the lines that it prints.
    fn run(&mut self, step: &str) {
        let (command, shown) = step.split_once('\n').unwrap();
        self.commands += 1;
        if let Some(dir) = command.strip_prefix("cd ") {
            return self.dir.push(dir);
        }
        let programs = Path::new(env!("CARGO_BIN_EXE_wavelibc")).parent().unwrap();
        let fails = shown.contains("the kernel ") || shown.contains("FAILED");
        let printed = share_builds(&mut Command::new("sh"))
            .args(["-c", &format!("{command} 2>&1")])
            .env(
                "PATH",
                format!("{}:{}", programs.display(), env::var("PATH").unwrap()),
            )
            .current_dir(&self.dir)
            .ends_with(fails.into())
            .stdout;
        assert!(!printed.contains("warning"), "{command}\n{printed}");
        let mut lines = printed.lines();
        for line in shown.lines() {
            assert!(
                lines.any(|printed| fits(printed, line)),
                "{command} did not print {line:?}:\n{printed}"
            );
        }
    }
}

/// The page leaves out runs of spaces, and puts `...` against text that it has cut.
fn fits(printed: &str, shown: &str) -> bool {
    let [printed, shown] =
        [printed, shown].map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut rest = Some(&*printed);
    for part in shown.split("...") {
        rest = rest.and_then(|rest| Some(rest.split_once(part)?.1));
    }
    printed == shown || shown.ends_with("...") && rest.is_some()
}

fn patched(source: &str, diff: &str) -> String {
    let without = |sign| -> String {
        let kept = diff
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(sign));
        kept.map(|line| &line[1..]).collect()
    };
    let (before, after) = (without('+'), without('-'));
    assert_eq!(source.matches(&before).count(), 1, "{before}");
    source.replace(&before, &after)
}
