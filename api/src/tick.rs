use orrery_sim::Input;

use crate::Game;

impl Game {
    /// Advances the world by 1/60 s. Sent events are delivered after each step.
    pub fn tick(&self, input: Input) {
        self.world.borrow_mut().begin_tick(input);
        self.events.borrow_mut().begin_tick();
        self.admit_newcomers();

        self.reload();
        self.deliver_sent();

        self.run_due_jobs();
        self.deliver_sent();

        self.run_frames("onEnterFrame");
        self.deliver_sent();

        if !self.is_paused() {
            self.world.borrow_mut().step();
        }

        self.run_contacts();
        self.deliver_sent();

        self.run_frames("onLateFrame");
        self.deliver_sent();

        self.remove_destroyed();
        self.change_scene();

        self.world.borrow_mut().settle();
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.world.borrow().clock.paused
    }
}
