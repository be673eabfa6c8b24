//! Puts wavelibc's platform layer, the folder `std`, into a copy of the user's own source of `std`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use self::Change::{Append, Edit, Replace};
use super::Toolchain;
use crate::{Error, files};

/// The minor version of Rust that the layer is written for.
const FITS: u32 = 95;

enum Change {
    /// With this file of the layer.
    Replace(&'static str),
    /// Adds this file of the layer, which then sees the private items.
    Append(&'static str),
    /// The first text, which must be there once, becomes the second.
    Edit(&'static str, &'static str),
}

#[rustfmt::skip]
const CHANGES: &[(&str, Change)] = &[
    ("sys/pal/unsupported/mod.rs", Replace("pal.rs")),
    ("sys/pal/unsupported/c.rs", Replace("c.rs")),
    ("sys/pal/unsupported/os.rs", Replace("os.rs")),
    ("sys/alloc/mod.rs", Replace("heap.rs")),
    ("sys/args/mod.rs", Replace("arguments.rs")),
    ("sys/env/mod.rs", Replace("variables.rs")),
    ("sys/exit.rs", Replace("exit.rs")),
    ("sys/fs/unsupported.rs", Replace("paths.rs")),
    ("sys/fs/unsupported/files.rs", Replace("files.rs")),
    ("sys/fs/unsupported/metadata.rs", Replace("metadata.rs")),
    ("sys/io/error/mod.rs", Replace("errors.rs")),
    ("sys/io/is_terminal/unsupported.rs", Replace("terminals.rs")),
    ("sys/random/mod.rs", Replace("random.rs")),
    ("sys/stdio/mod.rs", Replace("console.rs")),
    ("sys/sync/mod.rs", Replace("locks.rs")),
    ("sys/thread/mod.rs", Replace("threads.rs")),
    ("sys/thread_local/mod.rs", Replace("thread_locals.rs")),
    ("sys/time/unsupported.rs", Replace("time.rs")),

    ("alloc.rs", Edit("fn default_alloc_error_hook(", "fn replaced_hook(")),
    ("alloc.rs", Append("out_of_memory.rs")),

    ("rt.rs", Edit("#[lang = \"start\"]", "")),
    ("rt.rs", Edit("fn cleanup(", "fn replaced_cleanup(")),
    ("rt.rs", Append("start.rs")),

    // It would keep the way of a panic in every kernel.
    ("panicking.rs", Edit("#[used(compiler)]", "")),
    ("panicking.rs", Edit("#[panic_handler]", "")),
    ("panicking.rs", Edit("fn default_hook(", "fn replaced_hook(")),
    ("panicking.rs", Edit("fn panic_with_hook(", "fn replaced_panic(")),
    ("panicking.rs", Edit("#[cfg(not(panic = \"immediate-abort\"))]\nfn rust_panic(", "#[cfg(false)] fn rust_panic(")),
    ("panicking.rs", Edit("drop(HOOK.replace(", "c::__wavelibc_uses_panic_hook(); drop(HOOK.replace(")),
    ("panicking.rs", Append("panics.rs")),

    // The panic of a lock that cannot be waited for names the caller's line.
    ("sync/poison/mutex.rs", Edit("pub fn lock(", "#[track_caller] pub fn lock(")),
    ("sync/poison/rwlock.rs", Edit("pub fn read(", "#[track_caller] pub fn read(")),
    ("sync/poison/rwlock.rs", Edit("pub fn write(", "#[track_caller] pub fn write(")),

    ("io/stdio.rs", Edit("LineWriter, Lines", "Lines")),
    ("io/stdio.rs", Edit(", ReentrantLock, ReentrantLockGuard}", "}")),
    ("io/stdio.rs", Edit("print_to(args, stdout, \"stdout\")", "stdio::Stdout::print(args)")),
    ("io/stdio.rs", Edit("print_to(args, stderr, \"stderr\")", "stdio::Stderr::print(args)")),
    ("io/stdio.rs", Edit("Write for StdoutLock<'_> {", "Write for StdoutLock<'_> { whole_formats!();")),
    ("io/stdio.rs", Edit("Write for StderrLock<'_> {", "Write for StderrLock<'_> { whole_formats!();")),
    ("io/stdio.rs", Append("streams.rs")),
];

/// A file of the layer.
pub fn file(name: &str) -> &'static [u8] {
    let (_, folder) = (crate::SOURCE
        .folders
        .iter()
        .find(|(name, _)| *name == "std"))
    .expect("it is embedded");
    folder.get_file(name).expect("the layer has it").contents()
}

/// All that decides what [`write`] makes of a toolchain's source.
pub fn identity() -> impl std::hash::Hash {
    let mut contents = crate::SOURCE.contents();
    contents.retain(|(path, _)| path.starts_with("std") || path.ends_with("std_layer.rs"));
    contents
}

pub fn check(toolchain: &Toolchain) -> Result<(), Error> {
    match toolchain.minor() == Some(FITS) {
        true => Ok(()),
        false => Err(misfit(toolchain, "it is another release")),
    }
}

fn misfit(toolchain: &Toolchain, why: &str) -> Error {
    Error::Toolchain(format!(
        "`std` on a GPU needs the rust-src of Rust 1.{FITS}, and wavelibc's layer does not fit that of {}: {why}. \
         Choose 1.{FITS} in rust-toolchain.toml, or make the crate `#![no_std]`",
        toolchain.version
    ))
}

/// Makes `to` a `library` folder like rust-src's. All but `std` are links.
pub fn write(toolchain: &Toolchain, to: &Path) -> Result<(), Error> {
    fs::create_dir_all(to).map_err(Error::io(to))?;
    for from in children(&toolchain.library)? {
        let place = to.join(from.file_name().unwrap_or_default());
        match from.ends_with("std") {
            true => copy(&from, &place)?,
            false => symlink(&from, &place).map_err(Error::io(&place))?,
        }
    }
    for (name, change) in CHANGES {
        let path = to.join("std/src").join(name);
        let old = || {
            fs::read_to_string(&path).map_err(|_| misfit(toolchain, &format!("it has no {name}")))
        };
        let new = match *change {
            Replace(ours) => file(ours).to_vec(),
            Append(ours) => [old()?.as_bytes(), file(ours)].concat(),
            Edit(from, to) if old()?.matches(from).count() == 1 => old()?.replace(from, to).into(),
            Edit(..) => return Err(misfit(toolchain, &format!("its {name} differs"))),
        };
        files::write(&path, &new)?;
    }
    Ok(())
}

fn children(folder: &Path) -> Result<Vec<std::path::PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    entries.map_err(Error::io(folder))
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    if !from.is_dir() {
        return files::write(to, &fs::read(from).map_err(Error::io(from))?);
    }
    (children(from)?.iter())
        .try_for_each(|each| copy(each, &to.join(each.file_name().unwrap_or_default())))
}
