//! A table of results, which is printed and saved as it grows.

use std::fs::File;
use std::io::Write;

use anyhow::Result;

/// A file of tab-separated values in `bench/results`.
pub struct Table(File);

impl Table {
    pub fn new(name: &str, columns: &[&str]) -> Result<Table> {
        let path = format!("bench/results/{name}.tsv");
        println!("\n{path}");
        let table = Table(File::create(crate::root().join(path))?);
        table.row(columns.join("\t"))?;
        Ok(table)
    }

    /// `cells` has a tab between each two.
    pub fn row(&self, cells: String) -> Result<()> {
        println!("{cells}");
        Ok(writeln!(&self.0, "{cells}")?)
    }
}
