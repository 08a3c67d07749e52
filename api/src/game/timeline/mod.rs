//! Going back in time. The timeline keeps each tick's input, all that was done to the game from outside, and now and
//! then a snapshot. A tick is reached by restoring the snapshot before it, and running the ticks between again.

mod exporting;
mod inputs;
mod moments;

use std::cell::RefMut;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use glam::Vec3;
use orrery_content::{Content, Diagnostic, Result, Save, Severity};
use orrery_sim::{Input, Object};

pub use self::exporting::ReplayExport;
use self::inputs::InputLog;
pub(crate) use self::moments::Moment;
use self::moments::Moments;
use super::{Game, Opening, Options};

/// Past this much input, the older half of the history is dropped. Moving the mouse all the time fills it in an hour.
const MAX_INPUT_BYTES: usize = 48 << 20;

/// Something that is done to a game from outside, between two ticks.
#[derive(Clone)]
pub(super) enum Intervention {
    Save(Save),
    Packs(Content),
    Console(String),
    Setting(String, serde_json::Value),
}

#[derive(Clone)]
struct Noted {
    /// It came just before this tick.
    tick: u64,
    intervention: Intervention,
    /// Whether it changed the packs' files, which stay changed when the game plays on from before it.
    is_edit: bool,
}

/// How the game began, for as long as the history reaches back to that.
#[derive(Clone)]
struct Beginning {
    /// The game before any script had run.
    blank: Rc<Moment>,
    content: Content,
    options: Options,
    opening: Opening,
}

pub(super) struct Timeline {
    beginning: Option<Beginning>,
    moments: Moments,
    pub inputs: InputLog,
    /// These are in the order of their ticks.
    noted: Vec<Noted>,
    /// What has been done to the game where it now stands in the past. It counts only if the game plays on from there.
    tentative: Vec<Intervention>,
    /// The last tick that has been played.
    end: u64,
    /// How many edits there have been.
    edits: u64,
    /// Whether a replay is intervening, and so will do the same again.
    pub is_replaying: bool,
}

/// Where an object would go from here with the recorded input.
#[derive(Default)]
pub struct Forecast {
    /// Where it is now, and after each tick.
    pub path: Vec<Vec3>,
    /// The errors that would be showing by the end.
    pub errors: Vec<Diagnostic>,
}

impl Timeline {
    pub fn new(game: &Game, content: &Content, options: Options, opening: &Opening) -> Result<Self> {
        let beginning =
            Beginning { blank: Rc::new(game.moment()?), content: content.clone(), options, opening: opening.clone() };
        let (moments, inputs, noted, tentative) = Default::default();
        Ok(Self {
            beginning: Some(beginning),
            moments,
            inputs,
            noted,
            tentative,
            end: 0,
            edits: 0,
            is_replaying: false,
        })
    }

    /// Makes the history of a game that a test changes between its ticks. A moment must be kept after each change.
    pub fn of_a_test() -> Self {
        let (inputs, noted, tentative) = Default::default();
        let moments = Moments { are_all_needed: true, ..Moments::default() };
        Self { beginning: None, moments, inputs, noted, tentative, end: 0, edits: 0, is_replaying: false }
    }

    fn before_tick(&self, tick: u64) -> Vec<Intervention> {
        let from = self.noted.partition_point(|noted| noted.tick < tick);
        self.noted[from..]
            .iter()
            .take_while(|noted| noted.tick == tick)
            .map(|noted| noted.intervention.clone())
            .collect()
    }

    fn edits_after(&self, tick: u64) -> Vec<Intervention> {
        self.noted
            .iter()
            .filter(|noted| noted.tick > tick && noted.is_edit)
            .map(|noted| noted.intervention.clone())
            .collect()
    }
}

impl Game {
    fn history(&self) -> Option<RefMut<'_, Timeline>> {
        self.timeline.as_ref().map(|timeline| timeline.borrow_mut())
    }

    pub(crate) fn keeps_history(&self) -> bool {
        self.timeline.is_some()
    }

    /// Returns the ticks that the game can go to, or None if it keeps no history.
    pub fn reachable_ticks(&self) -> Option<RangeInclusive<u64>> {
        self.history().and_then(|timeline| Some(*timeline.moments.by_tick.keys().next()?..=timeline.end))
    }

    /// Says whether the game stands at an earlier tick than the last that was played.
    pub fn is_in_the_past(&self) -> bool {
        self.history().is_some_and(|timeline| self.ticks_run() < timeline.end)
    }

    /// Says whether input has been recorded for the next tick.
    pub fn has_recorded_input(&self) -> bool {
        self.history().is_some_and(|timeline| self.ticks_run() < timeline.inputs.end)
    }

    /// Returns how many times a file has been saved, or the mods have changed.
    pub fn edit_count(&self) -> u64 {
        self.history().map_or(0, |timeline| timeline.edits)
    }

    /// Returns about how many bytes the history takes.
    pub fn history_bytes(&self) -> usize {
        self.history().map_or(0, |timeline| timeline.moments.bytes() + timeline.inputs.bytes)
    }

    /// Notes an intervention, and applies it. In the past, an edit waits until the game plays on.
    pub(super) fn intervene(&self, intervention: Intervention) -> Result<String> {
        let is_in_the_past = self.is_in_the_past();
        if let Some(mut timeline) = self.history() {
            let is_edit =
                matches!(intervention, Intervention::Save(_) | Intervention::Packs(_)) && !timeline.is_replaying;
            let noted = Noted { tick: timeline.end + 1, intervention: intervention.clone(), is_edit };
            timeline.edits += u64::from(is_edit);
            if is_in_the_past && !is_edit {
                timeline.tentative.push(noted.intervention)
            } else {
                timeline.noted.push(noted)
            }
            if is_in_the_past && is_edit {
                return Ok(String::new());
            }
        }
        self.apply(intervention)
    }

    /// Makes the tick at which the game stands the last that has been played. The later edits take effect at once, and
    /// the later input stays recorded.
    pub(super) fn leave_the_past(&self) {
        let now = self.ticks_run();
        let Some(mut timeline) = self.history().filter(|timeline| now < timeline.end) else { return };
        let (edits, tentative) = (timeline.edits_after(now), std::mem::take(&mut timeline.tentative));
        timeline.end = now;
        timeline.moments.by_tick.split_off(&(now + 1));
        timeline.noted.retain(|noted| noted.tick <= now);
        let noted = |is_edit| move |intervention| Noted { tick: now + 1, intervention, is_edit };
        timeline.noted.extend(tentative.into_iter().map(noted(false)).chain(edits.iter().cloned().map(noted(true))));
        drop(timeline);
        edits.into_iter().for_each(|edit| drop(self.apply(edit)));
    }

    /// Plays on for a tick with the input that was recorded for it. Returns false if there is none.
    pub fn tick_as_recorded(&self) -> bool {
        let Some(input) = self.history().and_then(|timeline| timeline.inputs.at(self.ticks_run() + 1)) else {
            return false;
        };
        self.leave_the_past();
        self.extend_timeline(input);
        true
    }

    pub(super) fn extend_timeline(&self, input: Input) {
        let now = self.ticks_run() + 1;
        self.history().into_iter().for_each(|mut timeline| timeline.end = now);
        self.run_and_keep(input);
        if let Some(mut timeline) = self.history().filter(|timeline| timeline.inputs.bytes > MAX_INPUT_BYTES) {
            let first = timeline.moments.by_tick.keys().next().copied().unwrap_or(0);
            let first = timeline.moments.at_or_before(first.midpoint(now)).map_or(first, |(tick, _)| tick);
            timeline.moments.by_tick = timeline.moments.by_tick.split_off(&first);
            timeline.inputs.forget_before(first);
            timeline.noted.retain(|noted| noted.tick > first);
            timeline.beginning = None;
        }
    }

    /// Runs a tick, and keeps the moment after it if one is due.
    fn run_and_keep(&self, input: Input) {
        if self.timeline.is_none() {
            return self.run_tick(input);
        }
        let (clock, restorations) = (&self.play.machine.host.clock, self.restorations());
        let started = clock.wall_time();
        self.run_tick(input);
        let is_due = self.history().is_some_and(|mut timeline| {
            let is_kept = timeline.moments.by_tick.contains_key(&self.ticks_run());
            timeline.moments.spent =
                if is_kept { Duration::ZERO } else { timeline.moments.spent + (clock.wall_time() - started) };
            !is_kept && (timeline.moments.is_due(self.ticks_run() < timeline.end) || self.restorations() > restorations)
        });
        if is_due {
            self.keep_moment();
        }
    }

    pub(crate) fn keep_moment(&self) {
        let (clock, now) = (&self.play.machine.host.clock, self.ticks_run());
        let started = clock.wall_time();
        let moment =
            self.timeline.as_ref().and_then(|_| self.play.machine.profiler.measure("history", || self.moment().ok()));
        if let Some((mut timeline, moment)) = self.history().zip(moment) {
            let end = timeline.end;
            timeline.moments.by_tick.insert(now, Rc::new(moment));
            timeline.moments.thin_out(now, end);
            // One that was held up by something else must not leave a long gap.
            let (cost, before) = (clock.wall_time() - started, timeline.moments.cost);
            timeline.moments.cost = if before.is_zero() { cost } else { cost.min(before + before / 8) };
            timeline.moments.spent = Duration::ZERO;
        }
    }

    /// Runs `work` so that nothing of it is printed, written or opened.
    fn unheard<T>(&self, work: impl FnOnce() -> T) -> T {
        let machine = &self.play.machine;
        let flags = [
            &self.muffler.is_silent,
            &machine.slots.is_dry,
            &machine.wants_reopening,
            &machine.wants_mods_folder_opened,
        ];
        let before = flags.map(std::cell::Cell::get);
        flags[..2].iter().for_each(|flag| flag.set(true));
        let result = work();
        flags.into_iter().zip(before).for_each(|(flag, before)| flag.set(before));
        result
    }

    /// Puts the game as it was after a tick, with the packs' files as they were then. It gives up after `patience`,
    /// and returns false; the next call then goes on from there.
    pub fn seek(&self, tick: u64, patience: Duration) -> Result<bool> {
        let Some(reachable) = self.reachable_ticks() else { return Ok(true) };
        let (tick, clock) = (tick.clamp(*reachable.start(), *reachable.end()), &self.play.machine.host.clock);
        let (started, now) = (clock.wall_time(), self.ticks_run());
        let moment = self.history().filter(|_| tick != now).and_then(|mut timeline| {
            let is_unchanged = std::mem::take(&mut timeline.tentative).is_empty();
            timeline.moments.at_or_before(tick).filter(|(kept, _)| !(is_unchanged && (*kept..tick).contains(&now)))
        });
        self.unheard(|| {
            if let Some((_, moment)) = moment {
                self.go_back_to(&moment)?;
                self.history().into_iter().for_each(|mut timeline| timeline.moments.spent = Duration::ZERO);
                self.catch_up_with_present();
            }
            while self.ticks_run() < tick {
                self.repeat_tick();
                if clock.wall_time() - started > patience {
                    break;
                }
            }
            Ok(self.ticks_run() == tick)
        })
    }

    /// Runs the next tick of the past exactly as it was run before.
    pub(crate) fn repeat_tick(&self) {
        let next = self.ticks_run() + 1;
        let Some((before, input)) = self.history().map(|it| (it.before_tick(next), it.inputs.at(next))) else { return };
        before.into_iter().for_each(|intervention| drop(self.apply(intervention)));
        self.run_and_keep(input.unwrap_or_default());
        self.catch_up_with_present();
    }

    /// Applies what was done after the last tick, if the game has come back to that.
    fn catch_up_with_present(&self) {
        let now = self.ticks_run();
        let since = self.history().filter(|timeline| timeline.end == now).map(|timeline| timeline.before_tick(now + 1));
        since.into_iter().flatten().for_each(|intervention| drop(self.apply(intervention)));
    }

    /// Opens the game again, exactly as it was opened before. Returns false if the history no longer reaches so far.
    pub(crate) fn repeat_opening(&self) -> Result<bool> {
        let Some(beginning) = self.history().and_then(|timeline| timeline.beginning.clone()) else { return Ok(false) };
        self.go_back_to(&beginning.blank)?;
        self.open(&beginning.opening)?;
        self.keep_moment();
        self.catch_up_with_present();
        Ok(true)
    }

    /// Returns the tick of the latest moment that is kept from before a tick.
    pub(crate) fn moment_before(&self, tick: u64) -> Option<u64> {
        self.history()?.moments.at_or_before(tick.checked_sub(1)?).map(|(tick, _)| tick)
    }

    /// Drops the moments from a tick on, which may no longer be what its input leads to.
    pub(crate) fn forget_moments_from(&self, tick: u64) {
        self.history().into_iter().for_each(|mut timeline| drop(timeline.moments.by_tick.split_off(&tick)));
    }

    /// Plays up to so many ticks of the recorded input with the files as they are now, and then comes back.
    pub fn forecast(&self, object: Option<Object>, ticks: u64) -> Result<Forecast> {
        let (here, now, mut forecast) = (self.moment()?, self.ticks_run(), Forecast::default());
        let place = || {
            let objects = &mut self.play.state.world.borrow_mut().objects;
            object.filter(|&object| objects.is_alive(object)).map(|object| objects.global(object).translation)
        };
        self.unheard(|| {
            let edits = self.history().map(|timeline| timeline.edits_after(now)).unwrap_or_default();
            edits.into_iter().for_each(|edit| drop(self.apply(edit)));
            forecast.path.extend(place());
            for input in (now + 1..=now + ticks).map_while(|tick| self.history()?.inputs.at(tick)) {
                self.run_tick(input);
                forecast.path.extend(place());
            }
            let errors = self.errors().into_iter().map(|(error, _)| error);
            forecast.errors = errors.filter(|error| error.severity == Severity::Error).collect();
            self.go_back_to(&here).map(|()| forecast)
        })
    }
}
