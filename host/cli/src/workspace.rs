//! Keeps a new kernel crate out of a cargo workspace that would take it for a member.
//!
//! As a member it would be built for the CPU with the rest, and two kernel crates' copies of the
//! library would collide in the one lock file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use toml_edit::{Array, DocumentMut, Item};

use crate::save::save;

/// Adds `dir`, a canonical path, to the `exclude` list of each workspace whose `members` match it.
/// Returns the manifests that it changed.
pub fn exclude(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut changed = Vec::new();
    for root in dir.ancestors().skip(1) {
        let manifest = root.join("Cargo.toml");
        // Whatever is wrong with somebody else's manifest, cargo says it better.
        let document = (fs::read_to_string(&manifest).ok()).and_then(|text| text.parse().ok());
        if let Some(document) = document.and_then(|document| without(document, root, dir)) {
            save(&manifest, document.to_string().as_bytes())?;
            changed.push(manifest);
        }
    }
    Ok(changed)
}

/// `None` if `dir` is no member anyway.
fn without(mut document: DocumentMut, root: &Path, dir: &Path) -> Option<DocumentMut> {
    let workspace = document.get_mut("workspace")?.as_table_like_mut()?;
    let paths = |list: Option<&Item>| -> Vec<PathBuf> {
        let entries = list.and_then(Item::as_array).into_iter().flatten();
        (entries.filter_map(|entry| Some(root.join(entry.as_str()?)))).collect()
    };
    let matches = |pattern: &PathBuf| {
        let pattern = pattern.strip_prefix(root).unwrap_or(pattern);
        let pattern = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(pattern);
        let mut found = glob::glob(&pattern.to_string_lossy()).into_iter().flatten();
        found.any(|path| path.is_ok_and(|path| path == dir))
    };
    let members = paths(workspace.get("members"));
    let is_excluded = (paths(workspace.get("exclude")).iter()).any(|path| dir.starts_with(path));
    let is_named = members.iter().any(|member| member == dir);
    if !is_named && (is_excluded || !members.iter().any(matches)) {
        return None;
    }
    // A member that is named outranks the exclusion.
    for list in ["members", "default-members"] {
        if let Some(list) = workspace.get_mut(list).and_then(Item::as_array_mut) {
            list.retain(|entry| entry.as_str().is_none_or(|path| root.join(path) != dir));
        }
    }
    let excluded = workspace.entry("exclude").or_insert(Array::new().into());
    excluded
        .as_array_mut()?
        .push(dir.strip_prefix(root).ok()?.to_str()?);
    Some(document)
}
