//! Keeps a finished code object until something that went into it changes.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use crate::finish::{Finished, Job};
use crate::rustc::Rustc;
use crate::{Error, artifact, files};

/// The result of `job`, which is saved at `path`. The file beside it holds the fingerprint of the
/// job and its result, then the warnings.
pub fn finished(job: &Job, rustc: &Rustc, path: &Path) -> Result<Finished, Error> {
    let _lock = files::lock(&path.with_extension("lock"), rustc.progress)?;
    let record = path.with_extension("record");
    let fingerprint = |code: &[u8]| {
        let all = (env!("WAVELIBC_BUILDER_SOURCE"), job, code);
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
    if job.library_of.is_empty() {
        artifact::check_target(&finished.code, job.gpu)?;
    }
    files::write(path, &finished.code)?;
    let text = fingerprint(&finished.code) + &finished.warnings;
    files::write(&record, text.as_bytes())?;
    Ok(finished)
}
