//! A debugger for scripts: breakpoints, stepping, and going backwards. It knows no protocol.
//!
//! Every line that runs is counted, so each has a [`Position`] that is the same whenever its tick is run again. To go
//! back, the tick is left to end unheard. Earlier ticks are then run again: once to find the line to go to, and once
//! more to stop there.

mod inspecting;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use mlua::{Thread, Value};
use orrery_content::{Content, Diagnostic, Result, Source, Text};
use rustc_hash::FxHashMap;

pub use self::inspecting::{Frame, Stop};
pub use self::values::Variable;
use crate::game::{Game, Observer, Observing, Options};
use crate::host::Clock;
use crate::play::Gameplay;
use crate::vm::stepping::{self, Depth, Line, LineWatcher};

/// While the game runs, its user is listened to once in so many lines.
const LINES_BETWEEN_POLLS: u64 = 4096;
/// Scripts run up to about so many times as slowly when each line is watched, and so get as much more time.
const SLOWDOWN: u32 = 10;

/// The user of a debugger.
pub trait Frontend {
    /// Takes in what the user has asked for while the game runs, such as breakpoints or a pause.
    fn poll(&self, debugger: &Debugger);

    /// Lets the user look at a game that has stopped, until they say how it is to go on.
    fn stopped(&self, debugger: &Debugger, stop: &Stop) -> Resume;

    /// Shows the message of a log point, or the error of a condition.
    fn log(&self, text: &str);
}

#[derive(Clone)]
pub enum StopReason {
    Breakpoint,
    Step,
    Pause,
    /// The game has not yet run a line, or has gone back as far as it can.
    Entry,
    Error(Diagnostic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resume {
    Continue,
    StepIn,
    StepOver,
    StepOut,
    StepBack,
    ReverseContinue,
}

#[derive(Clone)]
pub struct Breakpoint {
    pub line: u32,
    /// An expression. The breakpoint counts only where this is true.
    pub condition: Option<String>,
    /// A message to show in place of stopping. Each `{expression}` in it is replaced by its value.
    pub message: Option<String>,
}

/// The place of a line among all that have run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    tick: u64,
    /// How many lines had begun in the tick, with this one.
    lines: u64,
}

/// A way back that has been asked for.
#[derive(Clone, Copy)]
struct Journey {
    before: Position,
    /// For a step back, where on the stack it starts from. Otherwise it goes to a breakpoint.
    from: Option<Depth>,
}

#[derive(Clone)]
enum Mode {
    Running,
    /// The next line stops.
    Stopping(StopReason),
    /// The next line stops that is no deeper than this in the same thread, or in any once that thread has ended.
    Stepping(Depth, Option<Thread>),
    /// Nothing stops, and nothing is heard.
    Passing,
    Searching(Journey),
    Arriving(Position, StopReason),
}

/// Code that changed the game as it stood at a line. It is run again whenever that line is.
struct Edit {
    at: Position,
    frame: Option<usize>,
    code: String,
}

pub struct Debugger {
    frontend: Rc<dyn Frontend>,
    play: RefCell<Weak<Gameplay>>,
    /// The breakpoints at each line number, with their files' labels.
    breakpoints: RefCell<FxHashMap<u32, Vec<(Text, Breakpoint)>>>,
    pub stops_at_errors: Cell<bool>,
    /// A test's lines are counted through all its ticks, since it is run again as a whole.
    counts_ticks: bool,
    position: Cell<Position>,
    /// Where the line that was last looked at is on its stack.
    depth: Cell<Depth>,
    mode: RefCell<Mode>,
    journey: Cell<Option<Journey>>,
    /// The first line that a search has passed, and the last that it has found.
    first_passed: Cell<Option<Position>>,
    found: Cell<Option<Position>>,
    edits: RefCell<Vec<Edit>>,
    /// Why the present line is to be looked at: a reason to stop, and the breakpoint that is on it.
    due: RefCell<(Option<StopReason>, Option<Breakpoint>)>,
    /// The wall time and the processor time that have passed while the game was stopped.
    time_stopped: Rc<Cell<(Duration, Duration)>>,
}

/// A clock that stands still while the game is stopped, and that allows for the debugger's slowness.
struct DebuggedClock {
    clock: Rc<dyn Clock>,
    time_stopped: Rc<Cell<(Duration, Duration)>>,
}

impl Clock for DebuggedClock {
    fn wall_time(&self) -> Duration {
        self.clock.wall_time().saturating_sub(self.time_stopped.get().0)
    }

    fn processor_time(&self) -> Duration {
        (self.clock.processor_time() / SLOWDOWN).saturating_sub(self.time_stopped.get().1)
    }
}

/// Returns the first line from `line` on at which a script has code.
pub fn line_with_code(source: &Rc<Source>, line: u32) -> Option<u32> {
    stepping::line_with_code(source, line)
}

impl Debugger {
    /// Makes a debugger for a game, or with `is_for_test` for one test.
    pub fn new(frontend: Rc<dyn Frontend>, is_for_test: bool) -> Rc<Self> {
        let (play, breakpoints, position, journey, first_passed, found, edits, due, time_stopped) = Default::default();
        Rc::new(Self {
            frontend,
            play,
            breakpoints,
            stops_at_errors: Cell::new(true),
            counts_ticks: !is_for_test,
            position,
            depth: Cell::default(),
            mode: RefCell::new(Mode::Running),
            journey,
            first_passed,
            found,
            edits,
            due,
            time_stopped,
        })
    }

    /// Has the games that are made with these options debugged.
    pub fn attach_to(self: &Rc<Self>, options: &mut Options) {
        options.host.clock =
            Rc::new(DebuggedClock { clock: options.host.clock.clone(), time_stopped: self.time_stopped.clone() });
        (options.observer, options.keeps_history) = (Some(Observer(self.clone())), self.counts_ticks);
    }

    /// Replaces the breakpoints of a file. They hold for each version of it.
    pub fn set_breakpoints(&self, label: &Text, breakpoints: Vec<Breakpoint>) {
        let mut all = self.breakpoints.borrow_mut();
        all.values_mut().for_each(|at_line| at_line.retain(|(other, _)| other != label));
        breakpoints.into_iter().for_each(|it| all.entry(it.line).or_default().push((label.clone(), it)));
    }

    /// Returns the packs of the game that is being debugged, once there is one.
    pub fn content(&self) -> Option<Rc<Content>> {
        self.play.borrow().upgrade().map(|play| play.packs.content())
    }

    /// Has the game stop at its next line.
    pub fn stop_soon(&self, reason: StopReason) {
        if !self.is_travelling() {
            self.mode.replace(Mode::Stopping(reason));
        }
    }

    /// Has nothing stop or be heard from now on, so that the run can end.
    pub fn let_go(&self) {
        self.mode.replace(Mode::Passing);
        self.journey.take();
    }

    /// Says whether what runs now has been run before, or is to be taken back, and so should not be heard.
    pub fn is_travelling(&self) -> bool {
        matches!(*self.mode.borrow(), Mode::Passing | Mode::Searching(_) | Mode::Arriving(..))
    }

    /// Stops between two ticks, if a pause has been waiting for a whole one in which no script ran.
    pub fn stop_if_idle(&self) {
        if matches!(*self.mode.borrow(), Mode::Stopping(StopReason::Pause)) && self.position.get().lines == 0 {
            self.stop(StopReason::Pause);
        }
    }

    /// Goes back in a game, if that has been asked for. Call it after the game has started, and after each tick.
    pub fn travel_in(&self, game: &Game) -> Result<()> {
        // It runs the ticks after the moment at `start`, or with None from the game's opening, up to the tick `end`.
        let run = |start: Option<u64>, end: u64, mode: Mode| {
            self.mode.replace(Mode::Passing);
            start.map(|tick| game.seek(tick, Duration::MAX)).transpose()?;
            if matches!(mode, Mode::Arriving(..)) {
                game.forget_moments_from(end);
            }
            self.mode.replace(mode);
            if start.is_some() || game.repeat_opening()? {
                (game.ticks_run()..end).for_each(|_| game.repeat_tick());
            }
            Result::<()>::Ok(())
        };
        while let Some(journey) = self.journey.take() {
            let (mut end, mut earliest) = (journey.before.tick, journey.before);
            let mut start = end.checked_sub(1);
            loop {
                run(start, end, Mode::Searching(journey))?;
                earliest = self.first_passed.take().unwrap_or(earliest);
                let Some(tick) = start.filter(|_| self.found.get().is_none()) else { break };
                (start, end) = (game.moment_before(tick), tick);
                if start.is_none() && tick > 0 {
                    break;
                }
            }
            let (position, arriving) = self.destination(journey, earliest);
            run(position.tick.checked_sub(1), position.tick, arriving)?;
            self.end_journey();
        }
        Ok(())
    }

    /// Runs a test, and runs it again for each time that the user goes back in it. Returns the last run's result.
    pub fn travel_in_test<T>(&self, run: impl Fn() -> T) -> T {
        let mut result = run();
        while let Some(journey) = self.journey.take() {
            self.mode.replace(Mode::Searching(journey));
            run();
            self.mode.replace(self.destination(journey, self.first_passed.take().unwrap_or(journey.before)).1);
            result = run();
            self.end_journey();
        }
        result
    }

    /// Returns where a search has ended, and the mode that stops there. The edits from there on are taken back.
    fn destination(&self, journey: Journey, earliest: Position) -> (Position, Mode) {
        let reason = if journey.from.is_some() { StopReason::Step } else { StopReason::Breakpoint };
        let (position, reason) = self.found.take().map_or((earliest, StopReason::Entry), |found| (found, reason));
        self.edits.borrow_mut().retain(|edit| edit.at < position);
        (position, Mode::Arriving(position, reason))
    }

    /// Stops as soon as it can if the line to go to was never met, as when a time limit has cut a tick short.
    fn end_journey(&self) {
        if matches!(*self.mode.borrow(), Mode::Arriving(..)) {
            self.mode.replace(Mode::Stopping(StopReason::Entry));
        }
    }

    fn stop(&self, reason: StopReason) {
        let Some(play) = self.play.borrow().upgrade() else { return };
        let (clock, mut before) = (&play.machine.host.clock, self.position.get());
        let (started, is_error) = ((clock.wall_time(), clock.processor_time()), matches!(reason, StopReason::Error(_)));
        self.mode.replace(Mode::Running);
        if let Ok(mut world) = play.state.world.try_borrow_mut() {
            world.objects.update_transforms();
        }
        let stop = Stop::new(&play, reason);
        let resume = play.vm.outside_calls(|| self.frontend.stopped(self, &stop));
        self.edits.borrow_mut().extend(stop.take_edits().into_iter().map(|(frame, code)| Edit {
            at: before,
            frame,
            code,
        }));
        let passed = (clock.wall_time() - started.0, clock.processor_time() - started.1);
        self.time_stopped.update(|(wall, processor)| (wall + passed.0, processor + passed.1));
        play.vm.forget_time();

        let (depth, thread) = (self.depth.get(), Some(play.vm.lua.current_thread()));
        let thread = thread.filter(|_| depth.coroutine != 0);
        // A step back from an error goes to the start of its line.
        before.lines += u64::from(is_error && resume == Resume::StepBack);
        let mode = match resume {
            _ if self.is_travelling() => return,
            Resume::Continue => Mode::Running,
            Resume::StepIn => Mode::Stopping(StopReason::Step),
            Resume::StepOver => Mode::Stepping(Depth { calls: depth.calls.max(1), ..depth }, thread),
            Resume::StepOut => Mode::Stepping(Depth { calls: depth.calls.saturating_sub(1), ..depth }, thread),
            Resume::StepBack | Resume::ReverseContinue => {
                self.journey.set(Some(Journey { before, from: Some(depth).filter(|_| resume == Resume::StepBack) }));
                Mode::Passing
            }
        };
        self.mode.replace(mode);
    }

    fn breakpoint_at(&self, line: &Line) -> Option<Breakpoint> {
        let breakpoints = self.breakpoints.borrow();
        let found = breakpoints.get(&line.number)?.iter().find(|(label, _)| label.as_bytes() == line.label())?;
        line.is_starting().then(|| found.1.clone())
    }

    /// Says whether a breakpoint stops the game. A log point shows its message instead, and a condition that fails stops.
    fn is_hit(&self, play: &Rc<Gameplay>, Breakpoint { condition, message, .. }: &Breakpoint) -> bool {
        let (stop, is_heard) = (Stop::new(play, StopReason::Breakpoint), !self.is_travelling());
        let log = |text: String| is_heard.then(|| self.frontend.log(&text));
        let holds = condition.as_ref().map_or(Ok(true), |condition| stop.is_true(condition));
        let holds = holds
            .unwrap_or_else(|error| log(format!("the breakpoint's condition failed: {}", error.message)).is_some());
        match message.as_ref().filter(|_| holds && is_heard) {
            Some(message) => log(stop.interpolate(message)).is_none(),
            None => holds && message.is_none(),
        }
    }
}

/// Says whether a step from one place ends at a line.
fn ends_step(from: &Depth, thread: Option<&Thread>, line: &Line) -> bool {
    let here = line.depth();
    if here.thread != from.thread {
        return thread.is_some_and(|thread| thread.is_finished() || thread.is_error());
    }
    // A handler has no caller to step out to, so that goes on to the first line of the next.
    here.calls <= from.calls || (from.calls == 0 && here.is_entering)
}

impl Observing for Debugger {
    fn attach(&self, play: &Rc<Gameplay>) {
        self.play.replace(Rc::downgrade(play));
        self.position.take();
    }

    fn begin_tick(&self, tick: u64) {
        if self.counts_ticks {
            self.position.set(Position { tick, lines: 0 });
        }
        self.frontend.poll(self);
    }
}

impl LineWatcher for Debugger {
    fn wants_line(&self, line: &Line) -> bool {
        self.position.update(|position| Position { lines: position.lines + 1, ..position });
        let position = self.position.get();
        if position.lines.is_multiple_of(LINES_BETWEEN_POLLS) {
            self.frontend.poll(self);
        }
        let due = match &*self.mode.borrow() {
            Mode::Running => (None, self.breakpoint_at(line)),
            Mode::Stopping(reason) => (Some(reason.clone()), self.breakpoint_at(line)),
            Mode::Stepping(from, thread) => {
                (ends_step(from, thread.as_ref(), line).then_some(StopReason::Step), self.breakpoint_at(line))
            }
            Mode::Arriving(at, reason) if *at == position => (Some(reason.clone()), None),
            Mode::Searching(Journey { before, from }) if position < *before => {
                self.first_passed.update(|first| first.or(Some(position)));
                if from.is_some_and(|from| is_step_back_to(&from, &line.depth())) {
                    self.found.set(Some(position));
                }
                (None, self.breakpoint_at(line).filter(|_| from.is_none()))
            }
            _ => (None, None),
        };
        let is_edited = self.is_travelling() && self.edits.borrow().iter().any(|edit| edit.at == position);
        let is_wanted = due.0.is_some() || due.1.is_some() || is_edited;
        if is_wanted {
            self.due.replace(due);
            self.depth.set(line.depth());
        }
        is_wanted
    }

    fn wants_errors(&self) -> bool {
        self.stops_at_errors.get() && !self.is_travelling()
    }

    fn look(&self, thrown: Option<Value>) {
        let Some(play) = self.play.borrow().upgrade().filter(|play| !play.vm.is_unwinding()) else { return };
        if let Some(thrown) = thrown {
            self.depth.set(play.vm.depth());
            return inspecting::error_in(&play, &thrown).map_or((), |error| self.stop(StopReason::Error(error)));
        }
        let ((reason, breakpoint), position) = (self.due.take(), self.position.get());
        let (is_hit, is_travelling) = (breakpoint.is_some_and(|it| self.is_hit(&play, &it)), self.is_travelling());
        match reason.or((is_hit && !is_travelling).then_some(StopReason::Breakpoint)) {
            Some(reason) => self.stop(reason),
            None if is_hit => self.found.set(Some(position)),
            None => {}
        }
        if is_travelling && self.journey.get().is_none() && self.is_travelling() {
            for edit in self.edits.borrow().iter().filter(|edit| edit.at == position) {
                Stop::new(&play, StopReason::Step).evaluate(edit.frame, &edit.code, false).ok();
            }
        }
    }
}

/// Says whether a step back from one place may end at another. It passes over calls, and over other coroutines.
fn is_step_back_to(from: &Depth, to: &Depth) -> bool {
    if to.coroutine == from.coroutine { to.calls <= from.calls.max(1) } else { from.coroutine != 0 && from.is_entering }
}
