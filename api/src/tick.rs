use glam::Vec2;
use orrery_sim::Input;
use orrery_sim::hud::Gesture;

use crate::Game;

/// The actions that work the HUD's buttons.
pub(crate) const CLICK: &str = "std:menuClick";
const ACCEPT: &str = "std:menuAccept";
const STEPS: [&str; 2] = ["std:menuX", "std:menuY"];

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
            self.begin_hud();
            self.admit_newcomers();

            step("reloads", &|| self.reload());
            step("timers and tasks", &|| self.run_due_jobs());
            step("onEnterFrame", &|| self.run_frames("onEnterFrame"));
            if !self.is_paused() {
                step("orbits and bodies", &|| self.world.borrow_mut().step());
            }
            step("contacts", &|| self.run_contacts());
            step("onLateFrame", &|| self.run_frames("onLateFrame"));
            self.measured("effects", || self.world.borrow_mut().update_effects());
            self.measured("removals", || self.remove_destroyed());
            self.measured("scene changes", || self.change_scene());
            self.measured("transforms", || self.world.borrow_mut().settle());
        });
        self.report_problems();
    }

    pub(crate) fn begin_hud(&self) {
        self.hud_counts.borrow_mut().clear();
        let world = &mut *self.world.borrow_mut();
        let (input, clicks) = (&world.input, world.input.was_pressed(CLICK));
        world.hud.begin_tick(&Gesture {
            step: Vec2::new(input.nudge(STEPS[0]), -input.nudge(STEPS[1])),
            accepts: input.was_pressed(ACCEPT),
            clicks,
            pointer: (clicks || input.has_pointer_moved()).then_some(input.now.pointer),
            aspect: input.now.aspect,
        });
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.world.borrow().clock.paused
    }
}
