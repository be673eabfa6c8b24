//! Keeps a finished code object until something that went into it changes.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::LazyLock;

use crate::link::{Finished, Job};
use crate::toolchain::rustc::Rustc;
use crate::{Error, files};

/// A hash of the builder's own source, so that a new builder never trusts an old one's results.
static BUILDER: LazyLock<u64> = LazyLock::new(|| {
    let sources = [&crate::SOURCE, &wavelibc_intrinsics::SOURCE].map(|source| source.contents());
    BuildHasherDefault::<DefaultHasher>::new().hash_one(sources)
});

/// The result of `job`, which is saved at `path`. The file beside it holds the fingerprint of the
/// job and its result, then the warnings.
pub fn finished(job: &Job, rustc: &Rustc, path: &Path) -> Result<Finished, Error> {
    let _lock = files::lock(&path.with_extension("lock"), rustc.progress)?;
    let record = path.with_extension("record");
    let fingerprint = |code: &[u8]| {
        let all = (*BUILDER, job, code);
        format!(
            "{:016x}\n",
            BuildHasherDefault::<DefaultHasher>::new().hash_one(all)
        )
    };
    if let (Ok(code), Ok(text)) = (fs::read(path), fs::read_to_string(&record))
        && let Some(warnings) = text.strip_prefix(&fingerprint(&code))
    {
        let warnings = warnings.to_owned();
        return Ok(Finished { code, warnings });
    }
    let finished = job.run(rustc)?;
    files::write(path, &finished.code)?;
    let text = fingerprint(&finished.code) + &finished.warnings;
    files::write(&record, text.as_bytes())?;
    Ok(finished)
}
