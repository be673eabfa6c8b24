//! Keeps a test's output, or the two ends of it: one that hangs may print without end.

use std::collections::VecDeque;
use std::io::{self, Read, Write};

/// The most bytes that are kept of each end.
const KEPT: usize = 1 << 20;

#[derive(Default)]
struct Ends {
    head: Vec<u8>,
    left_out: usize,
    tail: VecDeque<u8>,
}

pub fn read(mut output: impl Read) -> io::Result<String> {
    let mut ends = Ends::default();
    io::copy(&mut output, &mut ends)?;
    let mut text = ends.head;
    if ends.left_out > 0 {
        let count = ends.left_out;
        write!(
            text,
            "\nwavelibc: {count} bytes are left out here; --nocapture shows all\n"
        )?;
    }
    text.extend(ends.tail);
    Ok(String::from_utf8_lossy(&text).into_owned())
}

impl Write for Ends {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT);
        self.tail.drain(..excess);
        self.left_out += excess;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_middle_of_a_flood_is_left_out() {
        let (head, tail) = ("h".repeat(KEPT), "t".repeat(KEPT));
        let whole = format!("{head}{tail}");
        assert!(read(whole.as_bytes()).unwrap() == whole);
        let kept = read(format!("{head}12345{tail}").as_bytes()).unwrap();
        let middle = kept.strip_prefix(&head).unwrap().strip_suffix(&tail);
        assert!(middle.unwrap().contains(" 5 bytes are left out"));
    }
}
