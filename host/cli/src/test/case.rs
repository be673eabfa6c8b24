//! The tests in a code object. `device/src/testing.rs` describes those that are kernels, and
//! `host/build/std/test.rs` lists the plain ones.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use wavelibc_host::output::Site;
use wavelibc_host::{CodeObject, Launch};
use wavelibc_wire::process::MAIN_KERNEL;

use crate::error::{Error, Result};

const HEADING: &[u8] = b"wavelibc-test kernel=";
const LIST_HEADING: &str = "wavelibc-tests\0";

/// One test.
#[derive(Clone, Deserialize, Serialize)]
pub struct Case {
    /// Its path within the crate.
    pub name: String,
    /// Which of its suite's code objects has it.
    pub code: usize,
    kernel: String,
    /// For the `main` of plain tests.
    pub arguments: Vec<String>,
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

/// The tests of a program that has printed this.
pub fn plain(list: &str) -> Vec<Case> {
    let Some(list) = list.strip_prefix(LIST_HEADING) else {
        // With `harness = false`, the program is the test.
        return vec![Case::of_main("main", "", Vec::new())];
    };
    let fields = Vec::from_iter(list.split('\0'));
    let case = |(number, [name, place, ignore, should_panic]): (usize, &[&str; 4])| Case {
        ignore: ignore.strip_prefix('+').map(String::from),
        should_panic: should_panic.strip_prefix('+').map(String::from),
        ..Case::of_main(name, place, vec![number.to_string()])
    };
    fields.as_chunks().0.iter().enumerate().map(case).collect()
}

/// Every `#[wavelibc::test]`. They run from the code object of this number.
pub fn kernels(code: &CodeObject, number: usize) -> Result<Vec<Case>> {
    let read = |site: &Site| {
        Case::read(site, number).ok_or_else(|| {
            Error::wrong(format!(
                "cannot read the test at {}:{}: the crate's wavelibc may be newer than this command",
                site.file(),
                site.line()
            ))
        })
    };
    let sites = (code.sites().iter()).filter(|site| site.format().starts_with(HEADING));
    sites.map(read).collect()
}

impl Case {
    fn of_main(name: &str, place: &str, arguments: Vec<String>) -> Case {
        Case {
            name: name.to_owned(),
            code: 0,
            kernel: MAIN_KERNEL.to_owned(),
            arguments,
            place: place.to_owned(),
            ignore: None,
            should_panic: None,
            grid: [1; 3],
            block: [1; 3],
            dynamic_lds: 0,
            stack: None,
        }
    }

    fn read(site: &Site, code: usize) -> Option<Case> {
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
            code,
            kernel: kernel?,
            arguments: Vec::new(),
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
