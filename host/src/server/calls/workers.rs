//! Runs the calls that may block, so that the serving thread never does.
//!
//! A worker touches no shared memory: it hands its replies back to the serving thread. So one that
//! never returns can be left behind when a launch ends.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Thread};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use wavelibc_wire::call::errno;

use super::reply::{Job, Refusal, Reply};
use crate::server::ring::mailboxes::Slot;

/// A worker with nothing to do ends after this long.
const IDLE_LIFE: Duration = Duration::from_millis(200);

/// The most memory that posted calls may hold before the ring is left unread.
const MAX_BACKLOG: usize = 16 << 20;

/// What a queued job costs beyond its own bytes.
const JOB_COST: usize = 128;

/// The calls of a wave that waits. They run one after another.
pub(crate) struct Waiting<T> {
    pub(crate) lanes: Vec<(Slot, T)>,
    pub(crate) mailbox: u32,
    /// Where its record ends.
    pub(crate) end: u64,
}

pub(crate) enum Finished {
    Wave(Waiting<Result<Reply, Refusal>>),
    FailedPost(Refusal),
}

#[derive(Default)]
pub(crate) struct Workers(Arc<Pool>);

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    changed: Condvar,
    /// Spares the serving thread the lock. The mutex orders the data.
    has_news: AtomicBool,
    is_backlogged: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Calls that nobody waits for. They run one at a time, in order.
    posts: VecDeque<Job>,
    posted: u64,
    posts_done: u64,
    backlog: usize,
    /// Each with the number of posts that came before it, and so must finish first.
    waves: VecDeque<(u64, Waiting<Job>)>,
    idle: usize,
    finished: Vec<Finished>,
    /// Woken when something has finished.
    collector: Option<Thread>,
    abandoned: bool,
}

impl Workers {
    pub(crate) fn post(&self, job: Job) {
        let mut state = self.0.state();
        state.posted += 1;
        state.backlog += job.bytes + JOB_COST;
        state.posts.push_back(job);
        self.0
            .is_backlogged
            .store(state.backlog > MAX_BACKLOG, Relaxed);
        self.0.submitted(state);
    }

    pub(crate) fn call(&self, wave: Waiting<Job>) {
        let mut state = self.0.state();
        let posted = state.posted;
        state.waves.push_back((posted, wave));
        self.0.submitted(state);
    }

    pub(crate) fn is_backlogged(&self) -> bool {
        self.0.is_backlogged.load(Relaxed)
    }

    pub(crate) fn collect(&self) -> Vec<Finished> {
        if !self.0.has_news.load(Relaxed) {
            return Vec::new();
        }
        let mut state = self.0.state();
        self.0.has_news.store(false, Relaxed);
        mem::take(&mut state.finished)
    }

    /// Ends a launch: waits for the posts until `give_up` says so, and leaves behind what is still
    /// running. Returns the posts' failures, how many posts never ran, and whether one is running.
    pub(crate) fn finish(&mut self, give_up: &dyn Fn() -> bool) -> (Vec<Finished>, u64, bool) {
        if self.0.state().collector.is_none() {
            return (Vec::new(), 0, false);
        }
        let pool = mem::take(&mut self.0);
        let mut state = pool.state();
        // Their waves have died.
        state.waves.clear();
        while state.posts_done < state.posted && !give_up() {
            pool.changed.wait_for(&mut state, Duration::from_millis(10));
        }
        state.abandoned = true;
        pool.changed.notify_all();
        let is_running = state.is_running_a_post();
        let never_ran = mem::take(&mut state.posts).len() as u64;
        (mem::take(&mut state.finished), never_ran, is_running)
    }
}

impl State {
    fn is_running_a_post(&self) -> bool {
        self.posts_done + (self.posts.len() as u64) < self.posted
    }

    fn can_start_a_post(&self) -> bool {
        !self.posts.is_empty() && !self.is_running_a_post()
    }

    fn ready_waves(&self) -> usize {
        (self.waves).partition_point(|(earlier_posts, _)| *earlier_posts <= self.posts_done)
    }
}

impl Pool {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    fn submitted(self: &Arc<Self>, mut state: MutexGuard<State>) {
        state.collector = Some(thread::current());
        self.staff(&mut state);
    }

    /// Sees that all work that can start has a thread. Mailboxes bound the number of waves.
    fn staff(self: &Arc<Self>, state: &mut State) {
        while state.idle < state.ready_waves() + usize::from(state.can_start_a_post()) {
            let pool = Arc::clone(self);
            let builder = thread::Builder::new().name("wavelibc-worker".into());
            match builder.spawn(move || pool.work()) {
                Ok(_) => state.idle += 1,
                Err(error) => self.refuse_next(
                    state,
                    &format!("cannot start a thread for a host function: {error}"),
                ),
            }
        }
        self.changed.notify_all();
    }

    fn refuse_next(&self, state: &mut State, why: &str) {
        let refusal = || Refusal::new(errno::ENOSYS, why);
        let finished = if state.ready_waves() > 0 {
            let (_, wave) = state.waves.pop_front().expect("one is ready");
            Finished::Wave(wave.map(|_| Err(refusal())))
        } else {
            self.take_post(state);
            state.posts_done += 1;
            Finished::FailedPost(refusal())
        };
        self.hand_back(state, finished);
    }

    fn take_post(&self, state: &mut State) -> Job {
        let job = state.posts.pop_front().expect("one can start");
        state.backlog -= job.bytes + JOB_COST;
        if state.backlog <= MAX_BACKLOG / 2 && self.is_backlogged.swap(false, Relaxed) {
            state.collector.iter().for_each(Thread::unpark);
        }
        job
    }

    fn hand_back(&self, state: &mut State, finished: Finished) {
        state.finished.push(finished);
        self.has_news.store(true, Relaxed);
        state.collector.iter().for_each(Thread::unpark);
    }

    fn work(self: Arc<Self>) {
        let mut state = self.state();
        loop {
            let has_no_work = |state: &mut State| {
                !state.abandoned && state.ready_waves() == 0 && !state.can_start_a_post()
            };
            self.changed
                .wait_while_for(&mut state, has_no_work, IDLE_LIFE);
            state.idle -= 1;
            if has_no_work(&mut state) || state.abandoned {
                return;
            }
            if state.can_start_a_post() {
                let job = self.take_post(&mut state);
                drop(state);
                let result = (job.run)();
                state = self.state();
                state.posts_done += 1;
                if let Err(refusal) = result {
                    self.hand_back(&mut state, Finished::FailedPost(refusal));
                }
            } else {
                let (_, wave) = state.waves.pop_front().expect("one is ready");
                drop(state);
                let wave = wave.map(|job| match self.is_abandoned() {
                    true => Ok(Reply::failed(errno::ENOTCONN)),
                    false => (job.run)(),
                });
                state = self.state();
                self.hand_back(&mut state, Finished::Wave(wave));
            }
            state.idle += 1;
            self.staff(&mut state);
        }
    }

    fn is_abandoned(&self) -> bool {
        self.state().abandoned
    }
}

impl<T> Waiting<T> {
    fn map<U>(self, mut each: impl FnMut(T) -> U) -> Waiting<U> {
        Waiting {
            lanes: (self.lanes.into_iter())
                .map(|(slot, lane)| (slot, each(lane)))
                .collect(),
            mailbox: self.mailbox,
            end: self.end,
        }
    }
}
