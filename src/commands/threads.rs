//! Running many games at once. A game cannot leave its thread, so each thread opens the packs for itself.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// A thread's stack is no smaller than a main thread's, since Lua and Rust call each other deeply.
const STACK_BYTES: usize = 16 << 20;

/// The work of so many numbered jobs, and how many threads may share it. By default there is one for each core.
pub struct Jobs {
    pub count: usize,
    pub threads: Option<u16>,
}

impl Jobs {
    /// Does `work` for each job, with `own` on this thread and with what `open` gives on each other one. `report` gets
    /// the results in order, each as soon as this thread is between jobs. Returns what `close` makes of each worker.
    pub fn run<Worker, Output: Send, Summary: Send>(
        &self,
        (own, open): (Worker, impl Fn() -> Option<Worker> + Sync),
        work: impl Fn(&mut Worker, usize) -> Output + Sync,
        mut report: impl FnMut(usize, Output),
        close: impl Fn(Worker) -> Summary + Sync,
    ) -> Vec<Summary> {
        let threads =
            self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let (next, (sender, outputs)) = (AtomicUsize::new(0), mpsc::channel());
        let take_turns = |mut worker: Worker, done: &mut dyn FnMut(usize, Output)| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            indices.take_while(|&index| index < self.count).for_each(|index| done(index, work(&mut worker, index)));
            close(worker)
        };
        let (mut waiting, mut reported) = (BTreeMap::new(), 0);
        let mut take = |(index, output): (usize, Output)| {
            waiting.insert(index, output);
            while let Some(output) = waiting.remove(&reported) {
                report(reported, output);
                reported += 1;
            }
        };
        std::thread::scope(|scope| {
            let (open, take_turns) = (&open, &take_turns);
            // A thread that cannot start, or cannot open the packs, leaves its share to the others.
            let spawn = |sender: mpsc::Sender<_>| {
                let help = move || Some(take_turns(open()?, &mut |index, output| drop(sender.send((index, output)))));
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> =
                std::iter::repeat_n(sender, threads.min(self.count).saturating_sub(1)).filter_map(spawn).collect();
            let own =
                take_turns(own, &mut |index, output| outputs.try_iter().chain([(index, output)]).for_each(&mut take));
            outputs.iter().for_each(take);
            let others =
                helpers.into_iter().filter_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            others.chain([own]).collect()
        })
    }
}
