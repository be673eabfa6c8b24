//! A tour of `std`. The first argument says how it ends.

use std::cell::RefCell;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, IsTerminal, Read, Seek, SeekFrom, Write};
use std::process::{self, ExitCode};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, RwLock, mpsc};
use std::time::{Duration, Instant, SystemTime};
use std::{env, panic, thread};

struct Farewell(Vec<usize>);

impl Drop for Farewell {
    fn drop(&mut self) {
        println!("the thread kept {:?}", self.0);
    }
}

thread_local!(static KEPT: RefCell<Farewell> = const { RefCell::new(Farewell(Vec::new())) });

fn collections() -> io::Result<()> {
    let mut counts = HashMap::<String, usize>::new();
    for line in io::stdin().lock().lines() {
        for word in line?.split_whitespace() {
            *counts.entry(word.to_uppercase()).or_default() += 1;
        }
    }
    println!("{:?}", BTreeMap::from_iter(&counts));
    let mut queue = VecDeque::from(BinaryHeap::from_iter(counts.into_values()).into_sorted_vec());
    queue.rotate_left(queue.len() / 2);
    writeln!(
        io::stdout().lock(),
        "{queue:?} {}",
        io::stdout().is_terminal()
    )
}

fn files() -> io::Result<()> {
    fs::create_dir_all("a/b/c")?;
    fs::write("a/b/one", "first\n")?;
    OpenOptions::new()
        .append(true)
        .open("a/b/one")?
        .write_all(b"second\n")?;
    println!("{}", fs::copy("a/b/one", "a/two")?);
    fs::rename("a/two", "kept")?;
    let mut file = File::options().read(true).write(true).open("kept")?;
    file.seek(SeekFrom::End(-4))?;
    let mut text = String::new();
    file.try_clone()?.read_to_string(&mut text)?;
    file.set_len(8)?;
    file.set_modified(SystemTime::UNIX_EPOCH - Duration::from_millis(1500))?;
    let status = fs::metadata("kept")?;
    let place = file.stream_position()?;
    println!(
        "{text:?} {place} {} {:?} {}",
        status.len(),
        status.modified()?,
        status.permissions().readonly()
    );
    let describe = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        Ok((entry.path(), entry.file_type()?.is_dir()))
    };
    println!(
        "{:?}",
        fs::read_dir("a/b")?
            .map(describe)
            .collect::<io::Result<BTreeMap<_, _>>>()?
    );
    println!(
        "{}",
        fs::canonicalize("a/b/../b")? == env::current_dir()?.join("a/b")
    );
    for error in [
        File::open("absent").map(drop),
        File::create_new("kept").map(drop),
        fs::remove_dir("a"),
        fs::read("a").map(drop),
        fs::read_link("kept").map(drop),
    ] {
        println!("{error:?}");
    }
    fs::remove_dir_all("a")?;
    println!("{}", fs::exists("a")?);
    Ok(())
}

fn others(count: usize) {
    static ONCE: OnceLock<usize> = OnceLock::new();
    static LAZY: LazyLock<RwLock<String>> = LazyLock::new(|| RwLock::new("lazy".into()));
    // SAFETY: there is no other thread.
    unsafe { env::set_var("ADDED", "a=b") };
    println!(
        "{:?} {:?}",
        BTreeMap::from_iter(env::vars()),
        env::var("ABSENT")
    );
    let start = Instant::now();
    thread::sleep(Duration::from_millis(2));
    println!(
        "{} {:?}",
        start.elapsed().as_micros() >= 2000,
        thread::current().name()
    );
    let (shared, (sender, receiver)) = (Arc::new(Mutex::new(count)), mpsc::channel());
    *shared.lock().unwrap() += ONCE.get_or_init(|| count);
    LAZY.write().unwrap().push('!');
    sender.send(shared).unwrap();
    println!("{:?} {}", receiver.recv().unwrap(), LAZY.read().unwrap());
    let x = count as f64 / 3.0;
    println!(
        "{:.9?}",
        [
            x.sin(),
            x.tan(),
            x.powf(1.5),
            x.cbrt(),
            x.ln_1p(),
            x.atan2(2.0),
            (x as f32).round().into()
        ]
    );
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    println!("{arguments:?}");
    collections()?;
    files()?;
    others(arguments.len());
    // A panic on a GPU does not unwind, so it runs no destructor.
    if !["panic", "hook"].contains(&&*arguments[0]) {
        KEPT.with_borrow_mut(|kept| kept.0.push(arguments.len()));
    }
    match &*arguments[0] {
        "error" => Err(arguments[1].parse::<u8>().unwrap_err().into()),
        "exit" => {
            print!("no newline");
            process::exit(arguments.len() as i32)
        }
        "panic" => panic!("{} {arguments:?}", "long ".repeat(arguments.len() * 150)),
        "hook" => {
            panic::set_hook(Box::new(|panic| {
                println!("hook: {:?}", panic.payload_as_str())
            }));
            Ok(ExitCode::from(arguments[9].len() as u8))
        }
        _ => Ok(ExitCode::from(arguments.len() as u8 - 1)),
    }
}
