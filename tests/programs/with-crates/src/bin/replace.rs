//! Replaces a pattern in standard input. The status says whether it was there.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let [_, pattern, replacement] = &Vec::from_iter(env::args())[..] else {
        return Err("give a pattern and its replacement".into());
    };
    let (pattern, text) = (
        regex::Regex::new(pattern)?,
        io::read_to_string(io::stdin())?,
    );
    for found in pattern.find_iter(&text) {
        println!("{:?} {}", found.range(), found.as_str());
    }
    fs::write(
        "replaced",
        pattern.replace_all(&text, replacement).as_bytes(),
    )?;
    Ok(ExitCode::from(if pattern.is_match(&text) { 0 } else { 3 }))
}
