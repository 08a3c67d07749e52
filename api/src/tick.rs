use glam::Vec2;
use orrery_content::Content;
use orrery_sim::Input;
use orrery_sim::hud::Gesture;

use crate::Game;
use crate::vm::{Allowance, Exceeded, TICK_LIMIT, adapter};

/// The actions that work the HUD's buttons.
pub(crate) const CLICK: &str = "std:menuClick";
const ACCEPT: &str = "std:menuAccept";
const STEPS: [&str; 2] = ["std:menuX", "std:menuY"];

/// Each time takes a whole collection, and so is done only in a game that has weak tables.
const TICKS_BETWEEN_WEAK_CLEARINGS: u64 = 300;

/// The limits on time as a game starts, and as it makes a scene.
pub(crate) fn for_loading(content: &Content) -> Allowance {
    let limit = Exceeded::LoadTime(content.load_limit());
    Allowance { behaviours: limit, files: limit }
}

impl Game {
    pub(crate) fn tick_allowance(&self) -> Allowance {
        Allowance { behaviours: Exceeded::Time(TICK_LIMIT), files: Exceeded::LoadTime(self.load_limit.get()) }
    }

    /// An endless loop in a save must not hold the game for long, and a file that was slow at the start still is.
    pub(crate) fn reload_allowance(&self) -> Allowance {
        let limit = Exceeded::Time(TICK_LIMIT.max(3 * self.vm.longest_load()));
        Allowance { behaviours: limit, files: limit }
    }

    /// Advances the world by 1/60 s. Sent events are delivered after each step.
    pub fn tick(&self, input: Input) {
        self.vm.begin_tick();
        self.vm.allowing(self.tick_allowance(), || self.run_steps(input));
        self.report_problems();
    }

    fn run_steps(&self, input: Input) {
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
                step("orbits and bodies", &|| self.step_world());
            }
            step("contacts", &|| self.run_contacts());
            step("onLateFrame", &|| self.run_frames("onLateFrame"));
            self.measured("effects", || self.world.borrow_mut().update_effects());
            self.measured("removals", || self.remove_destroyed());
            self.measured("scene changes", || self.change_scene());
            self.measured("transforms", || self.world.borrow_mut().settle());
            if self.world.borrow().clock.ticks.is_multiple_of(TICKS_BETWEEN_WEAK_CLEARINGS) {
                self.measured("weak tables", || adapter::clear_weak_tables(&self.vm.lua));
            }
        });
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
