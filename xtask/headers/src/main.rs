//! Rewrites the files that are derived from the libc's source.

fn main() -> std::io::Result<()> {
    for (path, text) in wavelibc_headers::outdated() {
        println!("writing {}", path.display());
        std::fs::write(path, text)?;
    }
    Ok(())
}
