//! A kernel that gets its work from the host program, and hands its results back.

use std::sync::{Mutex, mpsc};

use host_call_functions::{Task, finished, next_task};
use wavelibc_host::{CodeObject, Error, Gpu, Launch, Options};

/// How many steps the Collatz sequence of each number takes to reach 1.
fn collatz_steps(starts: &[u64]) -> Result<Vec<u32>, Error> {
    let tasks = (0..)
        .zip(starts.to_vec())
        .map(|(index, start)| Task { index, start });
    let tasks = Mutex::new(tasks);
    let (send, results) = mpsc::channel();
    let options = Options::new()
        .function(next_task::serve(move || tasks.lock().unwrap().next()))
        .function(finished::serve(move |index, steps| {
            send.send((index, steps)).unwrap()
        }));

    let code = CodeObject::parse(include_bytes!(env!("KERNELS")))?;
    let mut module = Gpu::open_for(&code)?.load(&code, options)?;
    module.launch(&Launch::new().grid(2).block(64))?;

    let mut all = vec![0; starts.len()];
    for (index, steps) in results.try_iter() {
        all[index as usize] = steps;
    }
    Ok(all)
}

fn main() -> Result<(), Error> {
    let starts = Vec::from_iter(1..=1000);
    let (steps, start) = collatz_steps(&starts)?
        .into_iter()
        .zip(starts)
        .max()
        .unwrap();
    println!("{start} takes {steps} steps");
    Ok(())
}

/// The values are those of OEIS A006577.
#[test]
fn every_task_is_done() -> Result<(), Error> {
    let starts = [2, 3, 6, 7, 27, 871].repeat(50);
    assert_eq!(collatz_steps(&starts)?, [1, 7, 8, 16, 111, 178].repeat(50));
    Ok(())
}
