//! The tick, step by step.

use glam::Vec2;
use orrery_sim::hud::HudInput;
use orrery_sim::{Input, InputSource};

use super::Game;
use crate::vm::{Limit, TICK_LIMIT, TimeLimits, raw};

/// The actions that work the HUD's buttons.
pub(crate) const CLICK: &str = "std:menuClick";
const ACCEPT: &str = "std:menuAccept";
const STEPS: [&str; 2] = ["std:menuX", "std:menuY"];
const WHEEL: &str = "std:menuWheel";
const SCROLL: &str = "std:menuScroll";

/// Clearing weak tables takes a whole collection, so it is done seldom, and only in a game that has some.
const TICKS_BETWEEN_WEAK_CLEARINGS: u64 = 300;

impl Game {
    /// Advances the world by 1/60 s. A game that has gone back in time plays on from there.
    pub fn tick(&self, input: Input) {
        self.leave_the_past();
        self.timeline
            .iter()
            .for_each(|timeline| timeline.borrow_mut().inputs.replace_from(self.ticks_run() + 1, &input));
        self.extend_timeline(input);
    }

    pub(super) fn run_tick(&self, input: Input) {
        let play = &self.play;
        self.set_ticks_run(self.ticks_run() + 1);
        self.observer.iter().for_each(|observer| observer.0.begin_tick(self.ticks_run()));
        play.vm.begin_tick();
        let run = || play.machine.profiler.measure("tick", || self.guard_loaded_game(|| self.run_steps(input)));
        play.vm.with_limits(self.tick_limits(), run);
        self.save_as_requested();
        self.load_as_requested();
        play.report_asset_errors();
    }

    pub(super) fn set_ticks_run(&self, ticks: u64) {
        self.ticks_run.set(ticks);
        self.play.report.borrow_mut().tick = ticks;
    }

    fn run_steps(&self, input: Input) {
        let (play, world, profiler) = (&self.play, &self.play.state.world, &self.play.machine.profiler);
        // The events that a step sends are delivered before the next one.
        let step = |name, work: &dyn Fn()| {
            profiler.measure(name, || {
                work();
                play.events.deliver_sent();
            });
        };
        self.begin_tick(input);
        step("reloads", &|| self.reload());
        step("timers and tasks", &|| play.scheduler.run_due_jobs());
        step("onEnterFrame", &|| play.calls.run_frames("onEnterFrame"));
        if !world.borrow().clock.paused {
            step("orbits and bodies", &|| {
                play.crowding.step_world();
                let ended = world.borrow_mut().objects.take_ended_clips();
                ended.into_iter().for_each(|(object, name)| play.events.tell(object, "onAnimationEnd", &name));
                let broken = world.borrow_mut().physics.take_broken_joints();
                broken.into_iter().for_each(|(object, name)| play.events.tell(object, "onJointBroken", &name));
            });
        }
        step("contacts", &|| play.contacts.run_contacts());
        step("onLateFrame", &|| play.calls.run_frames("onLateFrame"));
        play.state.touch_screen.borrow().draw(self.content().actions(), &mut world.borrow_mut().hud);
        profiler.measure("effects", || world.borrow_mut().update_effects());
        profiler.measure("removals", || play.spawner.remove_destroyed());
        profiler.measure("scene changes", || play.scenes.change_scene());
        profiler.measure("transforms", || world.borrow_mut().objects.update_transforms());
        if world.borrow().clock.ticks.is_multiple_of(TICKS_BETWEEN_WEAK_CLEARINGS) {
            profiler.measure("weak tables", || raw::clear_weak_tables(&play.vm.lua));
        }
    }

    /// Takes in the tick's input, and starts afresh all that is counted or shown for one tick.
    pub(crate) fn begin_tick(&self, input: Input) {
        let state = &self.play.state;
        state.event_queue.borrow_mut().begin_tick();
        state.hud_counts.borrow_mut().clear();
        state.behaviours.begin_tick(&self.play.vm);
        let world = &mut *state.world.borrow_mut();
        let input = state.touch_screen.borrow_mut().resolve(input, self.content().actions(), &world.hud);
        world.begin_tick(input);
        let (input, anyone) = (&world.input, InputSource::Anyone);
        world.hud.begin_tick(&HudInput {
            step: Vec2::new(input.nudge(STEPS[0]), -input.nudge(STEPS[1])),
            lean: -input.value(STEPS[1], anyone),
            wheel: -input.value(WHEEL, anyone),
            scroll: -input.value(SCROLL, anyone),
            accepts: input.was_pressed(ACCEPT, anyone),
            clicks: input.was_pressed(CLICK, anyone),
            holds: input.is_down(CLICK, anyone),
            pointer: input.now.pointer,
            has_pointer_moved: input.has_pointer_moved(),
            aspect: input.now.aspect,
        });
    }

    fn reload(&self) {
        if self.reloader.has_work() {
            // An endless loop in a save must not hold the game for long, but a file that was slow at the start still is.
            let limit = Limit::Time(TICK_LIMIT.max(3 * self.play.vm.longest_load()));
            self.play.vm.with_limits(TimeLimits { behaviours: limit, files: limit }, || self.reloader.apply_changes());
            self.load_limit.set(self.content().load_limit());
        }
    }

    pub(super) fn tick_limits(&self) -> TimeLimits {
        TimeLimits { behaviours: Limit::Time(TICK_LIMIT), files: Limit::LoadTime(self.load_limit.get()) }
    }
}
