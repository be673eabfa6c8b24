//! Compares a program's run on the GPU with one on the CPU.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::folder;

/// All that a run leaves behind.
#[derive(PartialEq)]
pub struct Remains {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub files: BTreeMap<OsString, Vec<u8>>,
}

/// Runs in a new folder with these files. The one called `input` is also piped in.
pub fn remains(mut command: Command, files: &[(&str, &[u8])]) -> (Remains, String) {
    let dir = folder(files);
    fs::create_dir(dir.path().join("empty")).unwrap();
    let input = fs::File::open(dir.path().join("input")).map_or(Stdio::null(), Stdio::from);
    let output = command.current_dir(&dir).stdin(input).output().unwrap();
    let contents = |path: &Path| {
        (
            path.file_name().unwrap().to_owned(),
            fs::read(path).unwrap_or_default(),
        )
    };
    let entries = fs::read_dir(&dir).unwrap();
    let remains = Remains {
        status: output.status.code(),
        stdout: output.stdout,
        files: entries
            .map(|entry| contents(&entry.unwrap().path()))
            .collect(),
    };
    (remains, String::from_utf8_lossy(&output.stderr).into())
}

#[track_caller]
pub fn assert_same(on_cpu: Command, on_gpu: Command, files: &[(&str, &[u8])]) {
    let call = format!("{on_gpu:?}");
    let ((expected, _), (got, stderr)) = (remains(on_cpu, files), remains(on_gpu, files));
    let lines = |text: &[u8]| -> Vec<String> {
        (text.split(|&byte| byte == b'\n'))
            .map(|line| format!("{:.300}", line.escape_ascii().to_string()))
            .collect()
    };
    let pairs = (1..).zip(lines(&expected.stdout).into_iter().zip(lines(&got.stdout)));
    let wrong: String = (pairs.filter(|(_, (cpu, gpu))| cpu != gpu).take(8))
        .map(|(line, (cpu, gpu))| format!("{line}: CPU: {cpu}\n{line}: GPU: {gpu}\n"))
        .collect();
    assert!(
        wrong.is_empty() && expected.status == got.status,
        "{call}\n{:?}\n{wrong}{stderr}",
        got.status
    );
    assert!(expected.stdout == got.stdout, "{call}: the output differs");
    assert!(
        expected.files == got.files,
        "{call}: the files differ\n{stderr}"
    );
}
