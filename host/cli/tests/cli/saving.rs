//! The files that a run writes.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::*;

#[test]
fn a_save_that_fails_keeps_the_input_and_the_other_outputs() {
    let input = vec![1; 1 << 20];
    let dir = folder(&[("data.bin", &input)]);
    let inner = run("add --arg inout:data.bin --arg out:4:small.bin");
    let finished = Command::new("sh")
        .args(["-c", r#"ulimit -f 64; exec "$@""#, "sh"])
        .arg(inner.get_program())
        .args(inner.get_args())
        .current_dir(&dir)
        .ends_with(1);
    assert_holds(&finished.stderr, &["cannot write data.bin", "too large"]);
    assert!(fs::read(dir.path().join("data.bin")).unwrap() == input);
    assert_eq!(
        fs::read(dir.path().join("small.bin")).unwrap(),
        [2, 1, 1, 1]
    );
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
}

#[test]
fn a_saved_file_keeps_its_links_and_permissions() {
    let dir = folder(&[("real/data.bin", &[5, 0, 0, 0])]);
    let (real, link) = (dir.path().join("real/data.bin"), dir.path().join("link"));
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    run("add --arg buf:4 --arg inout:link")
        .current_dir(&dir)
        .prints();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&real).unwrap(), [6, 0, 0, 0]);
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_buffer_can_go_to_standard_output() {
    let dir = folder(&[]);
    let path = dir.path().join("captured");
    let captured = File::create(&path).unwrap();
    let mut command = run("add --arg buf:4 --arg out:4:/dev/stdout");
    assert_eq!(command.prints(), "\x01\0\0\0");
    command.stdout(captured.try_clone().unwrap()).prints();
    assert_eq!(captured.metadata().unwrap().len(), 4);
}

#[test]
fn every_exit_with_a_status_of_0_saves() {
    for status in [0, 256] {
        let dir = folder(&[]);
        let flags = format!("store_then_exit --arg out:4:out.bin --arg i32:{status}");
        run(&flags).current_dir(&dir).prints();
        assert_eq!(fs::read(dir.path().join("out.bin")).unwrap(), [7, 0, 0, 0]);
    }
}
