//! Files and standard input, against glibc.

use std::io::{Seek, Write};
use std::os::unix::fs::symlink;

use super::*;

const GRANTS: &str = "--allow-read ../data --allow-read out --allow-read ../more --allow-dir out --allow-dir ../more";

/// Makes the folders in `$0`, runs the command there, and then shows all that is left.
const SESSION: &str = r#"
    cd "$0" && mkdir -p data more work/out/sub && seq 900 >data/a && seq 5 >work/out/b && cd work
    ln -s out to_out; ln -s ../../more out/to_more; ln -s "$0/more" out/whole_to_more; ln -s ../data ../more/to_data
    ln -s ../../more/c out/link; ln -s loop out/loop
    (trap '' XFSZ; ulimit -f "$LIMIT"; exec "$@" "$0") | cat
    test -f /dev/stdin && cat
    cd .. && find . ! -type f | sort && find . -type f | sort | xargs cksum"#;

#[derive(Clone, Copy, PartialEq)]
enum Disk {
    Roomy,
    /// No file can pass a size.
    Limited,
    /// A small one of its own.
    Filling,
}

fn session(command: &Command, disk: Disk, is_pipe: bool) -> (String, String) {
    let input: String = (0..3000).map(|at| format!("{at}\n")).collect();
    let (dir, mut shell) = (folder(&[]), Command::new("env"));
    let mut script = SESSION.to_owned();
    if disk == Disk::Filling {
        shell.args(["unshare", "--map-root-user", "--mount"]);
        script.insert_str(0, r#"mount -t tmpfs -o size=40k none "$0" || exit"#);
    }
    let limit = if disk == Disk::Limited {
        "12"
    } else {
        "unlimited"
    };
    shell
        .env("LIMIT", limit)
        .args(["bash", "-c", &script])
        .arg(dir.path());
    shell.arg(command.get_program()).args(command.get_args());
    if is_pipe {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(input.as_bytes()).unwrap();
        shell.stdin(reader);
    } else {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes())
            .and_then(|()| file.rewind())
            .unwrap();
        shell.stdin(file);
    }
    let Finished { stdout, stderr, .. } = shell.ends_with(0);
    (stdout, stderr)
}

/// `run` gives the command up to its flags. Each of `errors` must come up.
fn assert_sequences_agree(run: impl Fn(&str) -> Command, disks: &[Disk], errors: &[i32]) {
    let (program, mut all) = (
        Program::build("file_sequences.c", "gfx1100", &[]),
        String::new(),
    );
    for (seed, &disk) in seeds().flat_map(|seed| disks.iter().map(move |disk| (seed.clone(), disk)))
    {
        for is_pipe in [false, true] {
            let seed = format!("{seed}{}{}", disk as u8, u8::from(is_pipe));
            let mut on_gpu = run(&format!("{GRANTS} --timeout 600"));
            on_gpu
                .arg(program.dir.path().join("on-gpu"))
                .args(["--", &seed]);
            let (expected, _) = session(&program.on_cpu(&[&seed]), disk, is_pipe);
            let (got, stderr) = session(&on_gpu, disk, is_pipe);
            let same = (expected.lines().zip(got.lines()))
                .take_while(|(cpu, gpu)| cpu == gpu)
                .count();
            let around = |text: &str| {
                Vec::from_iter(text.lines().skip(same.saturating_sub(6)).take(8)).join("\n")
            };
            assert!(
                expected == got,
                "seed {seed}\nCPU:\n{}\nGPU:\n{}\n{stderr}",
                around(&expected),
                around(&got)
            );
            all += &expected;
        }
    }
    for error in errors {
        assert!(all.contains(&format!("errno {error}\n")), "no {error}");
    }
}

#[test]
fn random_file_operations_are_glibcs() {
    if has_clang("random_file_operations_are_glibcs") {
        let run = |flags: &str| wavelibc(&format!("run --backend emulator {flags}"));
        let errors = [
            libc::EFBIG,
            libc::ESPIPE,
            libc::ENOENT,
            libc::ENOTDIR,
            libc::ELOOP,
            libc::EEXIST,
        ];
        assert_sequences_agree(run, &[Disk::Roomy, Disk::Limited], &errors);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn they_are_on_a_disk_that_fills_and_through_rocr_too() {
    let test = "they_are_on_a_disk_that_fills_and_through_rocr_too";
    if has_clang(test) && has_rocm(test) {
        for backend in ["emulator", "hsa"] {
            let run =
                |flags: &str| with_rocm("gfx1100", &format!("run --backend {backend} {flags}"));
            assert_sequences_agree(run, &[Disk::Filling], &[libc::ENOSPC]);
        }
    }
}

#[test]
fn a_grant_only_says_yes_or_no() {
    if !has_clang("a_grant_only_says_yes_or_no") {
        return;
    }
    let source = r#"#include <errno.h>
        #include <stdio.h>
        int main(int argc, char **argv) {
            for (char **word = argv + 1; *word; word += 2) {
                errno = 0;
                if (**word == '-') remove(word[1]); else fopen(word[1], *word);
                printf("%d ", errno);
            }
        }"#;
    let cases = [
        ("r x", 0),
        ("- x", libc::EACCES),
        ("w y", libc::EACCES),
        ("w out/y", 0),
        ("r out/absent", libc::ENOENT),
        ("w out/../x", libc::EACCES),
        ("w out/up", libc::EACCES),
        ("- out", libc::EACCES),
        ("- out/..", libc::ENOTEMPTY),
        // Whether a folder outside exists makes no difference.
        ("r /usr/../..$HERE/x", libc::EACCES),
        ("r /absent/../..$HERE/x", libc::EACCES),
        ("r /..$HERE/x", 0),
    ];
    let (dir, mut run) = run_c(source, "--allow-read . --allow-dir out --");
    let at = |name: &str| dir.path().join(name);
    fs::create_dir(at("out")).unwrap();
    symlink("../x", at("out/up")).unwrap();
    ["x", "out/x"]
        .iter()
        .for_each(|name| fs::write(at(name), name).unwrap());
    let words = cases.iter().flat_map(|(words, _)| words.split(' '));
    run.args(words.map(|word| word.replace("$HERE", dir.path().to_str().unwrap())));
    assert_eq!(
        run.prints(),
        cases.map(|(_, error)| format!("{error} ")).concat()
    );
    for name in ["x", "out/x"] {
        assert_eq!(fs::read_to_string(at(name)).unwrap(), name);
    }
    assert!(at("out/y").exists());
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn what_is_read_ahead_is_given_back() {
    if !has_clang("what_is_read_ahead_is_given_back") {
        return;
    }
    let reads = "int n; scanf(\"%d\", &n); while (getchar() != '\\n') {} ungetc(getchar(), stdin);";
    let sources = [
        format!("int main(void) {{ {reads} }}"),
        format!("int main(void) {{ {reads} exit(0); }}"),
        format!("__attribute__((amdgpu_kernel)) void k(void) {{ {reads} }}"),
    ];
    for source in sources {
        let (dir, run) = run_c(
            &format!("#include <stdio.h>\n#include <stdlib.h>\n{source}"),
            "",
        );
        for script in ["seq 11 14 | twice", "seq 11 14 >input; twice <input"] {
            let mut shell = Command::new("bash");
            shell.args([
                "-c",
                &format!(
                    r#"run=("$@"); twice() {{ "${{run[@]}}" && "${{run[@]}}" && cat; }}; {script}"#
                ),
                "-",
            ]);
            shell.arg(run.get_program()).args(run.get_args());
            assert_eq!(
                shell.current_dir(&dir).prints(),
                "13\n14\n",
                "{source}: {script}"
            );
        }
    }
}

#[test]
fn getc_stays_cheap_with_every_stream_open_and_fflush_drops_its_bytes() {
    if !has_clang("getc_stays_cheap_with_every_stream_open_and_fflush_drops_its_bytes") {
        return;
    }
    let source = r#"#include <stdio.h>
        int main(void) {
            static FILE *all[255];
            FILE *out = fopen("both", "w");
            int sum = 0;
            fprintf(out, "%0150d", 0), fflush(out);
            for (int at = 0; at < 255; at++) fclose(fopen("both", "r")), all[at] = fopen("both", "r");
            for (int round = 0; round < 100; round++) for (int at = 0; at < 255; at++) sum += getc(all[at]);
            fseek(out, 100, SEEK_SET), fputs("ab", out), fflush(out), fflush(all[7]);
            printf("%d %c", sum, getc(all[7]));
            ungetc('Z', all[7]), fflush(all[7]), putchar(getc(all[7]));
        }"#;
    let (dir, mut run) = run_c(source, "--allow-read . --allow-dir . --stats stats");
    assert_eq!(run.prints(), format!("{} aa", 255 * 100 * u32::from(b'0')));
    let stats: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path().join("stats")).unwrap()).unwrap();
    assert!(stats["round_trips"].as_u64().unwrap() < 5 * 255, "{stats}");
}

#[test]
fn every_loss_shows_in_its_stream_and_in_the_status() {
    if !has_clang("every_loss_shows_in_its_stream_and_in_the_status") {
        return;
    }
    let source = r#"#include <errno.h>
        #include <stdio.h>
        static void report(FILE *file) {
            int failed = !!ferror(file), flushed = fflush(file), first = errno, closed = (errno = 0, fclose(file));
            fprintf(stderr, "[%d %d %d %d %d]", failed, flushed, first, closed, errno);
        }
        int main(int argc, char **argv) {
            FILE *small = tmpfile(), *large = tmpfile();
            puts("lost"), report(stdout);
            fputs("kept", small), fseek(large, (1 << 30) - 4, SEEK_SET), fputs("x", large), report(large);
            int count = 0;
            while (argc > 1 && ungetc('x', small) != EOF) count++;
            fprintf(stderr, "%d.", count);
        }"#;
    let (_dir, mut run) = run_c(source, "-- ungetc");
    let stderr = run
        .stdout(fs::File::create("/dev/full").unwrap())
        .ends_with(1)
        .stderr;
    let full = format!("[1 -1 {0} -1 {0}]", libc::ENOSPC);
    assert_holds(
        &stderr,
        &[&full.repeat(2), "65536.", "2 calls were dropped"],
    );
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn fwrite_and_fputs_take_any_length_and_printf_says_that_it_does_not() {
    if !has_clang("fwrite_and_fputs_take_any_length_and_printf_says_that_it_does_not") {
        return;
    }
    let source = r#"#include <stdio.h>
        static long text[(129 << 20) / 8 + 1];
        int main(int argc, char **argv) {
            for (int at = 0; at < (129 << 20) / 8; at++) text[at] = 0x4141414141414141;
            FILE *file = fopen("large", "w");
            fwrite(text, 1 << 20, 129, file);
            printf("%d", fputs((char *)text, file));
            printf(" %ld %d", ftell(file), fprintf(file, argv[1], text));
            printf(" %d", fclose(file));
        }"#;
    let (_dir, mut run) = run_c(source, "--allow-dir . -- %s");
    let finished = run.ends_with(1);
    assert_eq!(finished.stdout, format!("1 {} -1 -1", 258 << 20));
    assert_holds(&finished.stderr, &["at most 128 MiB"]);
}
