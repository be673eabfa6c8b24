//! Which C calls the builder rewrites, so that they do not wait.

use std::fs;

use tempfile::TempDir;
use wavelibc_host::CodeObject;

use crate::support::*;

/// Runs in `dir`, and gives the result and the round trips.
fn counted(dir: &TempDir, arguments: &str) -> (Finished, u64) {
    let mut command = wavelibc(&format!("run {arguments} --backend emulator --stats stats"));
    let finished = command.current_dir(dir).ends_with(0);
    let stats: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path().join("stats")).unwrap()).unwrap();
    (finished, stats["round_trips"].as_u64().unwrap())
}

fn c_kernel(body: &str) -> TempDir {
    let source = format!(
        "#include <stdio.h>\ntypedef short short3 __attribute__((ext_vector_type(3)));\n\
         __attribute__((amdgpu_kernel)) void k(int n) {{\n{body}\n}}"
    );
    folder(&[("k.c", source.as_bytes())])
}

#[test]
fn a_literal_is_found_however_c_spells_it() {
    if !has_tools("a_literal_is_found_however_c_spells_it", &["clang-22"]) {
        return;
    }
    let many: String = (0..40)
        .map(|line| format!("printf(\"{line}:%d \", n);"))
        .collect();
    let dir = c_kernel(&format!(
        r#"static const char array[99] = "array %d\n"; const char *pointer = "pointer %d\n";
        printf(array, n); (void)printf(pointer, n); int unused = fprintf(stdout, "%2$s %1$d\n", n, "second");
        printf("%v3hd %c 100%%\n", (short3){{1, -2, n}}, 'x', "surplus"); printf("cut\n\0%d", n);
        for (int turn = 0; turn < n; turn++) {{ {many} }}"#
    ));
    let line: String = (0..40).map(|line| format!("{line}:7 ")).collect();
    let expected = format!(
        "array 7\npointer 7\nsecond 7\n1,-2,7 x 100%\ncut\n{}",
        line.repeat(7)
    );
    for kind in ["hostcall", "buffered"] {
        let (finished, trips) = counted(&dir, &format!("k.c --arg i32:7 --printf-kind {kind}"));
        assert_eq!((finished.stdout, trips), (expected.clone(), 0));
    }
}

#[test]
fn a_literal_whose_result_is_used_needs_no_plan_from_the_host() {
    if !has_tools(
        "a_literal_whose_result_is_used_needs_no_plan",
        &["clang-22"],
    ) {
        return;
    }
    // A short one, one with strings, and one that is too long for a wave's record to be one piece.
    let long = "-".repeat(200);
    let dir = c_kernel(&format!(
        r#"int counts[] = {{printf("%c %5.1f\n", 'a', n / 2.0), fprintf(stdout, "%.*s|%s|%ld\n", 2, "abc", "", 1L << 40),
        printf("{long}%d\n", n)}}; printf("%d %d %d\n", counts[0], counts[1], counts[2]);"#
    ));
    let text = format!("a   3.5\nab||1099511627776\n{long}7\n");
    for (kind, counts, trips) in [("hostcall", "8 18 202\n", 3), ("buffered", "0 0 0\n", 0)] {
        let (finished, found) = counted(&dir, &format!("k.c --arg i32:7 --printf-kind {kind}"));
        assert_eq!((finished.stdout, found), (text.clone() + counts, trips));
    }
}

#[test]
fn a_few_strings_of_any_length_are_sent_from_the_call_itself() {
    if !has_tools("a_few_strings_of_any_length_are_sent", &["clang-22"]) {
        return;
    }
    // In the later rounds the lanes' strings no longer fit one piece.
    let dir = c_kernel(
        r#"char text[300]; int lane = __builtin_amdgcn_workitem_id_x();
        for (int at = 0; at < 300; at++) text[at] = at < 299 ? 'a' + at % 26 : 0;
        for (int round = 0; round < n; round++)
            printf("%s|%.*s|%s|%ls\n", text + 299 - lane * round, lane % 9, text + lane, lane % 2 ? "" : NULL, L"\xe9");"#,
    );
    let text = String::from_iter((0..299u32).map(|at| char::from(b'a' + (at % 26) as u8)));
    let line = |lane: usize, round: usize| {
        let (tail, part) = (&text[299 - lane * round..], &text[lane..][..lane % 9]);
        format!("{tail}|{part}|{}|é\n", ["(null)", ""][lane % 2])
    };
    let lines = (0..40).flat_map(|lane| (0..8).map(move |round| (lane, round)));
    let expected = String::from_iter(lines.map(|(lane, round)| line(lane, round)));
    for gpu in processors() {
        let (finished, trips) = counted(
            &dir,
            &format!("k.c --arg i32:8 --block 40 --sort --gpu {gpu}"),
        );
        assert_eq!((&finished.stdout, trips), (&expected, 0), "{gpu}");
    }
}

#[test]
fn a_bad_format_a_mismatch_or_a_format_that_can_change_still_asks_the_host() {
    if !has_tools("a_bad_format_a_mismatch_or_a_format", &["clang-22"]) {
        return;
    }
    let dir = c_kernel(
        r#"static char format[] = "%d\n"; format[1] = n ? 'x' : 'd';
        printf(format, 255); printf("%d\n", n * 0x1p-1074);
        printf("%y\n");"#,
    );
    let (finished, trips) = counted(&dir, "k.c --arg i32:7");
    assert_eq!((&*finished.stdout, trips), ("ff\n7\n", 2 + 2 + 1));
    assert_holds(
        &finished.stderr,
        &["warning: bad format", "wavelibc: bad format"],
    );
}

#[test]
fn without_the_c_symbols_only_the_librarys_own_functions_are_rewritten() {
    let source = r#"#[unsafe(no_mangle)]
        pub extern "C" fn puts(_: *const u8) -> i32 { wavelibc::println!("own"); 0 }
        #[unsafe(no_mangle)]
        pub unsafe extern "gpu-kernel" fn k() { unsafe {
            unsafe extern "C" { #[link_name = "puts"] fn plain(text: *const u8) -> i32; }
            plain(c"plain".as_ptr().cast());
            wavelibc::puts(c"ours".as_ptr());
            wavelibc::putchar(33);
            wavelibc::printf(c"%d\n".as_ptr(), 5);
        } }"#;
    let more = "wavelibc.default-features = false\nwavelibc.features = ['panic-handler']";
    let (finished, trips) = counted(&outside_crate(source, more), ".");
    assert_eq!((&*finished.stdout, trips), ("own\nours\n!5\n", 0));
}

#[test]
fn the_reference_call_from_c_is_as_small_as_from_rust() {
    if !has_tools("the_reference_call_from_c_is_as_small", &["clang-22"]) {
        return;
    }
    let dir = folder(&[]);
    for gpu in ["gfx1100", "gfx942"] {
        let mut build = wavelibc(&format!("build --gpu {gpu} -o k.elf"));
        let source = repository("kernels/workloads/workloads.c");
        build.arg(source).current_dir(&dir).prints();
        let code = CodeObject::read(dir.path().join("k.elf")).unwrap();
        assert_eq!(code.kernels().len(), 2);
        for kernel in code.kernels() {
            let small = kernel.vgprs <= 12 && kernel.code_size <= 1000 && kernel.scratch == 0;
            assert!(small, "{gpu}: {kernel:?}");
        }
    }
}

#[test]
fn a_failed_write_shows_in_ferror_and_fflush() {
    if !has_tools("a_failed_write_shows_in_ferror_and_fflush", &["clang-22"]) {
        return;
    }
    let dir = c_kernel(
        r#"FILE *file = tmpfile(); fseek(file, __LONG_MAX__, SEEK_SET); fprintf(file, "beyond any file's end");
        int failed = ferror(file), flushed = fflush(file), all = fflush(NULL);
        clearerr(file); printf("%d %d %d, then %d\n", failed, flushed, all, ferror(file));"#,
    );
    let mut command = wavelibc("run k.c --backend emulator --arg i32:0");
    let finished = command.current_dir(&dir).ends_with(1);
    assert_eq!(finished.stdout, "1 -1 -1, then 0\n");
    assert_holds(&finished.stderr, &["could not be written"]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_program_that_reads_errno_learns_why_a_write_failed() {
    if !has_tools("a_program_that_reads_errno_learns_why", &["clang-22"]) {
        return;
    }
    for write in [r#"fputs("x", stdin)"#, r#"fprintf(stdin, "%d", n)"#] {
        let dir = c_kernel(&format!(r#"{write}; perror("write");"#));
        let (finished, _) = counted(&dir, "k.c --arg i32:0");
        assert_holds(&finished.stderr, &["write: Bad file descriptor\n"]);
    }
}
