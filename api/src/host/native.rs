//! The operating system's clocks and threads.

use std::sync::Once;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use super::{Clock, Threads};

pub(super) struct OperatingSystem {
    started: Instant,
}

impl OperatingSystem {
    pub fn new() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for OperatingSystem {
    fn wall_time(&self) -> Duration {
        self.started.elapsed()
    }

    fn processor_time(&self) -> Duration {
        ThreadTime::now().as_duration()
    }
}

impl Threads for OperatingSystem {
    fn start_heartbeat(&self, interval: Duration, beat: fn()) -> bool {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| {
            std::thread::spawn(move || {
                loop {
                    std::thread::sleep(interval);
                    beat();
                }
            });
        });
        true
    }

    fn run_with_stack(&self, bytes: usize, work: &mut (dyn FnMut() + Send)) {
        std::thread::scope(|scope| {
            if let Ok(thread) = std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work) {
                thread.join().ok();
            }
        });
    }
}
