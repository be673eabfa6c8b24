//! Runs tasks on helper threads, and gives them back in the order in which they came.
//!
//! The owner works too, in place of waiting. Helpers start when there is work, and end when there is none.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

/// How long a helper waits for another task.
const PATIENCE: Duration = Duration::from_millis(50);

/// How many tasks are held for each thread, so that none runs dry while the owner is busy.
const TASKS_PER_THREAD: usize = 3;

pub(crate) trait Task: Send + 'static {
    /// If it panics, the task comes back as far as it got.
    fn run(&mut self);
}

pub(crate) struct Pipeline<T> {
    shared: Arc<Shared<T>>,
    threads: usize,
    helpers: Vec<JoinHandle<()>>,
}

struct Shared<T> {
    queue: Mutex<Queue<T>>,
    arrived: Condvar,
    finished: Condvar,
}

struct Queue<T> {
    /// The tasks that have been started, oldest first; `None` while one is running.
    started: VecDeque<Option<T>>,
    /// The later ones.
    waiting: VecDeque<T>,
    /// How many have been given back.
    returned: usize,
    idle_helpers: usize,
    closed: bool,
}

impl<T: Task> Pipeline<T> {
    /// `threads` counts the owner too.
    pub(crate) fn new(threads: usize) -> Self {
        let queue = Queue {
            started: VecDeque::new(),
            waiting: VecDeque::new(),
            returned: 0,
            idle_helpers: 0,
            closed: false,
        };
        Self {
            shared: Arc::new(Shared {
                queue: Mutex::new(queue),
                arrived: Condvar::new(),
                finished: Condvar::new(),
            }),
            threads,
            helpers: Vec::new(),
        }
    }

    pub(crate) fn has_helpers(&self) -> bool {
        self.threads > 1
    }

    pub(crate) fn push(&mut self, task: T) {
        let mut queue = self.shared.lock();
        queue.waiting.push_back(task);
        let is_awaited = queue.idle_helpers > 0;
        drop(queue);
        if is_awaited {
            self.shared.arrived.notify_one();
            return;
        }
        self.helpers.retain(|helper| !helper.is_finished());
        if self.helpers.len() + 1 < self.threads {
            let shared = Arc::clone(&self.shared);
            let builder = thread::Builder::new().name("wavelibc-format".into());
            // If no thread can start, the owner does the work.
            self.helpers.extend(builder.spawn(move || shared.help()));
        }
    }

    /// The oldest task, once it has run. `None` if there is none.
    pub(crate) fn next(&mut self) -> Option<T> {
        self.shared.next(0)
    }

    /// The same, but `None` rather than wait if there is room for another.
    pub(crate) fn next_unless_room(&mut self) -> Option<T> {
        self.shared.next(TASKS_PER_THREAD * self.threads)
    }
}

impl<T> Drop for Pipeline<T> {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.arrived.notify_all();
        for helper in self.helpers.drain(..) {
            // A helper catches its tasks' panics.
            let _ = helper.join();
        }
    }
}

impl<T> Shared<T> {
    fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock()
    }
}

impl<T: Task> Shared<T> {
    /// Works or waits for as long as more than `allowed` tasks are held.
    fn next(&self, allowed: usize) -> Option<T> {
        let mut queue = self.lock();
        loop {
            if let Some(task) = queue.started.pop_front_if(|task| task.is_some()) {
                queue.returned += 1;
                return task;
            }
            if queue.started.len() + queue.waiting.len() <= allowed {
                return None;
            }
            match queue.waiting.is_empty() {
                true => self.finished.wait(&mut queue),
                false => queue = self.run_one(queue),
            }
        }
    }

    fn help(&self) {
        let mut queue = self.lock();
        loop {
            queue.idle_helpers += 1;
            let is_idle = |queue: &mut Queue<T>| queue.waiting.is_empty() && !queue.closed;
            self.arrived.wait_while_for(&mut queue, is_idle, PATIENCE);
            queue.idle_helpers -= 1;
            if queue.waiting.is_empty() || queue.closed {
                return;
            }
            queue = self.run_one(queue);
            self.finished.notify_one();
        }
    }

    fn run_one<'a>(&'a self, mut queue: MutexGuard<'a, Queue<T>>) -> MutexGuard<'a, Queue<T>> {
        let mut task = queue.waiting.pop_front().expect("the caller has seen one");
        let number = queue.returned + queue.started.len();
        queue.started.push_back(None);
        drop(queue);
        // The panic has been printed, and the owner must not wait for ever.
        let _ = catch_unwind(AssertUnwindSafe(|| task.run()));
        let mut queue = self.lock();
        let index = number - queue.returned;
        queue.started[index] = Some(task);
        queue
    }
}
