//! The tests in a code object. `device/src/testing.rs` writes their descriptions.

use std::collections::HashMap;

use wavelibc_host::output::Site;
use wavelibc_host::{CodeObject, Launch};

use crate::error::{Error, Result};

const HEADING: &[u8] = b"wavelibc-test kernel=";

/// One `#[wavelibc::test]`.
pub struct Case {
    /// Its path within the crate.
    pub name: String,
    pub kernel: String,
    /// `file:line`.
    pub place: String,
    /// The reason, which may be empty.
    pub ignore: Option<String>,
    /// What the message must contain, which may be empty.
    pub should_panic: Option<String>,
    grid: [u32; 3],
    block: [u32; 3],
    dynamic_lds: u32,
    stack: Option<u32>,
}

/// Every test, ordered by name.
pub fn all(code: &CodeObject) -> Result<Vec<Case>> {
    let read = |site: &Site| {
        Case::read(site).ok_or_else(|| {
            Error::wrong(format!(
                "cannot read the test at {}:{}: the crate's wavelibc may be newer than this command",
                site.file(),
                site.line()
            ))
        })
    };
    let sites = (code.sites().iter()).filter(|site| site.format().starts_with(HEADING));
    let mut cases = sites.map(read).collect::<Result<Vec<_>>>()?;
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

impl Case {
    fn read(site: &Site) -> Option<Case> {
        let fields = str::from_utf8(site.format()).ok()?.split(' ').skip(1);
        let fields = fields.map(|field| {
            let (key, digits) = field.split_once('=')?;
            Some((key, from_hexadecimal(digits)?))
        });
        let mut fields: HashMap<&str, Vec<u8>> = fields.collect::<Option<_>>()?;
        let [kernel, path, ignore, should_panic] = ["kernel", "path", "ignore", "should_panic"]
            .map(|key| Some(String::from_utf8_lossy(&fields.remove(key)?).into_owned()));
        let [grid, block, dynamic_lds, stack] =
            ["grid", "block", "dynamic_lds", "stack"].map(|key| fields.remove(key).map(numbers));
        let extent =
            |axes: Option<Vec<u32>>| axes.map_or(Some([1; 3]), |axes| axes.try_into().ok());
        let case = Case {
            name: path?.split_once("::")?.1.to_owned(),
            kernel: kernel?,
            place: format!("{}:{}", site.file(), site.line()),
            ignore,
            should_panic,
            grid: extent(grid)?,
            block: extent(block)?,
            dynamic_lds: dynamic_lds.and_then(|mut bytes| bytes.pop()).unwrap_or(0),
            stack: stack.and_then(|mut bytes| bytes.pop()),
        };
        // To pass over an option would be to run another test than the one that was written.
        fields.is_empty().then_some(case)
    }

    pub fn launch(&self) -> Launch<'static> {
        let launch = Launch::kernel(&self.kernel)
            .grid(self.grid)
            .block(self.block)
            .dynamic_lds(self.dynamic_lds);
        self.stack.into_iter().fold(launch, Launch::stack)
    }
}

fn from_hexadecimal(digits: &str) -> Option<Vec<u8>> {
    let byte = |start| u8::from_str_radix(digits.get(start..start + 2)?, 16).ok();
    (0..digits.len()).step_by(2).map(byte).collect()
}

fn numbers(bytes: Vec<u8>) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u32::from_le_bytes).collect()
}
