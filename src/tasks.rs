//! Background tasks. One that panics ends the process, which is better than a controller that is half alive.

use std::{panic::AssertUnwindSafe, time::Duration};

use futures::FutureExt;
use tokio::{
    runtime::{Handle, RuntimeFlavor},
    sync::Semaphore,
    task::JoinSet,
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// Stops when dropped.
pub type Task = AbortOnDropHandle<()>;

#[derive(Clone, Default)]
pub struct Tasks {
    died: CancellationToken,
}

impl Tasks {
    /// A task always has room for the largest future that it awaits. Each of a group's hundreds of kinds has three
    /// tasks, so they box the calls that they seldom make.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) -> Task {
        let died = self.died.clone();
        // Unboxed, the block below would have room for it twice.
        let work = Box::pin(work);
        AbortOnDropHandle::new(tokio::spawn(async move {
            if AssertUnwindSafe(work).catch_unwind().await.is_err() {
                died.cancel();
            }
        }))
    }

    pub async fn until_one_dies(&self) {
        self.died.cancelled().await;
    }
}

/// Limits how many of some calls are under way in the whole process. Each takes a connection, and memory for its answer.
pub struct Turns(Semaphore);

impl Turns {
    /// A call that hangs, as on a broken conversion webhook, must not hold up the other kinds for longer.
    const LONGEST: Duration = Duration::from_secs(2);

    pub const fn new(at_once: usize) -> Self {
        Self(Semaphore::const_new(at_once))
    }

    pub fn are_all_taken(&self) -> bool {
        self.0.available_permits() == 0
    }

    pub async fn in_turn<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = Box::pin(work);
        let turn = self.0.acquire().await;
        if let Ok(result) = tokio::time::timeout(Self::LONGEST, &mut work).await {
            return result;
        }
        drop(turn);
        work.await
    }
}

/// For a large future that is spawned again and again. tokio aligns a task, and glibc cannot put one aligned block
/// where another of its size was. Unboxed, 10,000 writes would leave 9 MiB of holes.
pub fn spawn_boxed(set: &mut JoinSet<()>, work: impl Future<Output = ()> + Send + 'static) {
    set.spawn(Box::pin(work));
}

/// Runs work that may take long, such as a user's expression, and hands this thread's other tasks to another. So the
/// webhook, the Lease and the other targets never wait for it.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        // A command has one thread, and nothing else that could not wait.
        RuntimeFlavor::CurrentThread => work(),
        _ => tokio::task::block_in_place(work),
    }
}

/// To hand the other tasks over wakes another thread, which costs more than quick work does.
pub fn blocking_unless<T>(is_quick: bool, work: impl FnOnce() -> T) -> T {
    if is_quick { work() } else { blocking(work) }
}
