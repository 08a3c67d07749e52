use orrery_sim::Input;

use crate::Game;

impl Game {
    /// Advances the world by 1/60 s. Sent events are delivered after each step.
    pub fn tick(&self, input: Input) {
        let step = |name, work: &dyn Fn()| {
            self.measured(name, || {
                work();
                self.deliver_sent();
            });
        };
        self.measured("tick", || {
            self.world.borrow_mut().begin_tick(input);
            self.events.borrow_mut().begin_tick();
            self.admit_newcomers();

            step("reloads", &|| self.reload());
            step("timers and tasks", &|| self.run_due_jobs());
            step("onEnterFrame", &|| self.run_frames("onEnterFrame"));
            if !self.is_paused() {
                step("orbits and bodies", &|| self.world.borrow_mut().step());
            }
            step("contacts", &|| self.run_contacts());
            step("onLateFrame", &|| self.run_frames("onLateFrame"));
            self.measured("removals", || self.remove_destroyed());
            self.measured("scene changes", || self.change_scene());
            self.measured("transforms", || self.world.borrow_mut().settle());
        });
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.world.borrow().clock.paused
    }
}
