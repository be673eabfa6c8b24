//! Says what a long build is doing. A short one stays silent.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const SILENCE: Duration = Duration::from_secs(2);

pub struct Progress(Option<(Sender<String>, JoinHandle<()>)>);

impl Progress {
    pub fn new(shown: bool) -> Progress {
        Progress(shown.then(|| {
            let (sender, lines) = mpsc::channel();
            (sender, thread::spawn(move || print_after_silence(&lines)))
        }))
    }

    pub fn show(&self, line: String) {
        if let Some((sender, _)) = &self.0 {
            // Progress that cannot be shown is no reason to stop.
            let _ = sender.send(line);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, printer)) = self.0.take() {
            drop(sender);
            let _ = printer.join();
        }
    }
}

fn print_after_silence(lines: &Receiver<String>) {
    let end = Instant::now() + SILENCE;
    let mut held = Vec::new();
    loop {
        match lines.recv_timeout(end.saturating_duration_since(Instant::now())) {
            Ok(line) => held.push(line),
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
    let _ = held
        .into_iter()
        .chain(lines)
        .try_for_each(|line| writeln!(io::stderr(), "{line}"));
}
