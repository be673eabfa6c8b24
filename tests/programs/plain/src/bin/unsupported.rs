//! What a GPU cannot do.

use std::net::TcpListener;
use std::process::Command;
use std::thread;

fn main() {
    let results = [
        thread::Builder::new().spawn(|| ()).map(drop),
        TcpListener::bind("127.0.0.1:0").map(drop),
        Command::new("true").status().map(drop),
    ];
    println!(
        "{:?}",
        results.map(|result| result.map_err(|error| error.kind()))
    );
}
