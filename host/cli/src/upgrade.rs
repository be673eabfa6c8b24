//! `wavelibc upgrade`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;

use crate::error::{Error, Result};
use crate::new::VENDOR;
use crate::{note, vendor};

#[derive(Args)]
#[command(after_help = "Example:\n  wavelibc upgrade hello")]
pub struct Upgrade {
    /// A project that `wavelibc new` has made
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Upgrade {
    pub fn execute(self) -> Result {
        let copy = self.dir.join(VENDOR);
        if !copy.join("device/Cargo.toml").is_file() {
            return Err(Error::wrong(format!(
                "{} is no project from `wavelibc new`: it has no {VENDOR}",
                self.dir.display()
            )));
        }
        let kept =
            replace(&copy, &self.dir.join("target")).map_err(Error::cannot("replace", &copy))?;
        note(&format!(
            "{} is now this release's; the earlier copy is in {}",
            copy.display(),
            kept.display()
        ));
        Ok(())
    }
}

/// The user may have changed the old copy, so it moves to a new folder in `attic`, which is returned.
fn replace(copy: &Path, attic: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(attic)?;
    let work = tempfile::Builder::new()
        .prefix("upgrade-")
        .tempdir_in(attic)?;
    vendor::write(&work.path().join("new"))?;
    let work = work.keep();
    fs::rename(copy, work.join("wavelibc"))?;
    fs::rename(work.join("new"), copy)?;
    Ok(work.join("wavelibc"))
}
