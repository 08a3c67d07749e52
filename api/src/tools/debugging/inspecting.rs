//! A game that has stopped: its stack, and running code in one of its frames.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use mlua::{Function, MultiValue, Table, Value};
use orrery_content::{Content, Diagnostic, Location, Result, Source};
use orrery_sim::World;

use super::StopReason;
use super::values::{Container, Variable};
use crate::play::Gameplay;
use crate::vm::stepping::StackFrame;
use crate::vm::{Limit, TimeLimits};
use crate::vm::{Slot, errors};

/// The editor waits while an expression runs, so an endless one must end soon. A debugger has ten times this.
const LIMITS: TimeLimits = {
    let limit = Limit::Time(std::time::Duration::from_millis(300));
    TimeLimits { behaviours: limit, files: limit }
};
/// The name of the file that evaluated code counts as.
const FILE: &str = "(debugger)";

/// A call that is under way.
pub struct Frame {
    pub name: String,
    pub label: String,
    pub line: u32,
}

/// A game that has stopped. Frames are known by their places, from 0 for the innermost.
pub struct Stop {
    pub reason: StopReason,
    pub(super) play: Rc<Gameplay>,
    pub(super) stack: Vec<StackFrame>,
    /// What the references of variables stand for, from 1.
    pub(super) containers: RefCell<Vec<Container>>,
    /// The code that has been run to change the game, each with its frame.
    edits: RefCell<Vec<(Option<usize>, String)>>,
}

/// Describes what has been thrown, or returns None if it is nothing to stop for.
pub(super) fn error_in(play: &Gameplay, thrown: &Value) -> Option<Diagnostic> {
    let (vm, top) = (&play.vm, play.vm.stack().into_iter().next()?);
    // A coroutine's error goes to whoever resumed it, and only a task's is the runtime's to report.
    let is_task =
        || play.state.schedule.borrow().running.as_ref().is_some_and(|(task, _)| *task == vm.lua.current_thread());
    let message = thrown.as_table().and_then(|table| table.raw_get::<Value>("message").ok()).unwrap_or(thrown.clone());
    let text = message
        .as_string()
        .map_or_else(|| format!("{} was thrown", Slot::of(thrown).phrase()), |it| it.to_string_lossy());
    let error = mlua::Error::RuntimeError(text);
    let place =
        play.packs.content().source_by_label(&top.label).and_then(Result::ok).map(|it| Location::new(&it, top.line));
    (!errors::is_stop(&error) && (vm.depth().coroutine == 0 || is_task())).then(|| vm.diagnose(&error).at(place))
}

/// Returns the text of a constant such as `local SPEED = 30`. The compiler puts its value wherever it is used, and so
/// no function has it as an upvalue.
fn constant_in<'a>(source: &'a Source, name: &str) -> Option<&'a str> {
    let is_constant =
        name.chars().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_');
    let declared = source.text.lines().filter_map(|line| line.strip_prefix("local ")?.split_once('='));
    let (_, value) =
        declared.filter(|_| is_constant).find(|(names, _)| names.split(':').next().map(str::trim) == Some(name))?;
    // Anything else would be made a second time.
    (value.trim_start().starts_with(['"', '\''])
        || !value.split("--").next()?.contains(|it: char| it.is_lowercase() || it == '{'))
    .then_some(value)
}

impl Stop {
    pub(super) fn new(play: &Rc<Gameplay>, reason: StopReason) -> Self {
        Self {
            reason,
            play: play.clone(),
            stack: play.vm.stack(),
            containers: RefCell::default(),
            edits: RefCell::default(),
        }
    }

    pub(super) fn take_edits(&self) -> Vec<(Option<usize>, String)> {
        self.edits.take()
    }

    pub fn tick(&self) -> u64 {
        self.play.report.borrow().tick
    }

    pub fn content(&self) -> Rc<Content> {
        self.play.packs.content()
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.play.state.world.borrow()
    }

    pub fn frames(&self) -> Vec<Frame> {
        let name = |frame: &StackFrame| {
            let is_file =
                frame.function.info().line_defined.is_none_or(|line| line <= 1) && frame.function.info().is_vararg;
            frame.name.clone().unwrap_or_else(|| if is_file { "(the file)" } else { "(a function)" }.to_owned())
        };
        self.stack.iter().map(|it| Frame { name: name(it), label: it.label.clone(), line: it.line }).collect()
    }

    /// Runs an expression or statements, in a frame or else as the main pack, and describes the first result. With
    /// `is_edit`, the code is run again whenever the game comes back to this line on its way to a later one.
    pub fn evaluate(&self, frame: Option<usize>, code: &str, is_edit: bool) -> Result<Variable> {
        let value = self.run(frame, code)?;
        self.edits.borrow_mut().extend(is_edit.then(|| (frame, code.to_owned())));
        Ok(self.describe(code.to_owned(), value, frame, Some(format!("({code})"))))
    }

    /// Sets what a name, or any other place that Lua can assign to, holds. `value` is an expression.
    pub fn assign(&self, frame: Option<usize>, place: &str, value: &str) -> Result<Variable> {
        self.evaluate(frame, &format!("{place} = {value}"), true)?;
        self.evaluate(frame, place, false)
    }

    pub(super) fn is_true(&self, condition: &str) -> Result<bool> {
        self.run(Some(0), condition).map(|value| !matches!(value, Value::Nil | Value::Boolean(false)))
    }

    /// Replaces each `{expression}` in a message with its value.
    pub(super) fn interpolate(&self, message: &str) -> String {
        let (mut text, mut rest) = (String::new(), message);
        while let Some((before, (code, after))) =
            rest.split_once('{').and_then(|(before, it)| Some((before, it.split_once('}')?)))
        {
            let shown = match self.run(Some(0), code) {
                Ok(Value::String(text)) => text.to_string_lossy(),
                Ok(value) => self.show(&value, true),
                Err(error) => format!("({})", error.message),
            };
            text.extend([before, &shown]);
            rest = after;
        }
        text + rest
    }

    fn run(&self, frame: Option<usize>, code: &str) -> Result<Value> {
        let (play, frame) = (&self.play, frame.and_then(|frame| self.stack.get(frame)));
        let pack = play.packs.content().main().name.clone();
        let [expression, statements] =
            [format!("return {code}"), code.to_owned()].map(|it| Source::new(&pack, FILE, it));
        let variables = frame.map(|frame| play.vm.variables_of(frame)).unwrap_or_default();
        let make_scope = || {
            let (names, values) = (play.vm.lua.create_table()?, play.vm.lua.create_table()?);
            for variable in &variables {
                names.raw_set(&*variable.name, true).and_then(|()| values.raw_set(&*variable.name, &variable.value))?;
            }
            let own = || {
                play.vm.lua.create_table().and_then(|it| {
                    it.set_metatable(Some(play.vm.falling_back_on(&play.scripts.globals_for(&statements)?)?))
                        .map(|()| it)
                })
            };
            let globals = frame.and_then(|frame| frame.function.environment()).map_or_else(own, Ok)?;
            let make: Function = play.vm.run_own("[orrery] scope", include_str!("scope.luau"), ())?;
            let (scope, assigned): (Table, Table) = make.call((names, &values, globals, self.constants_of(frame)?))?;
            Ok((scope, assigned, values))
        };
        let (scope, assigned, values) = make_scope().map_err(errors::internal)?;
        let function = play.vm.load_in(&expression, &scope).or_else(|_| play.vm.load_in(&statements, &scope));
        let call = |function: Function| play.scripts.run_as(&statements, || function.call::<MultiValue>(()));
        let results =
            function.and_then(|function| play.vm.with_limits(LIMITS, || play.vm.outside_calls(|| call(function))));
        for name in assigned.pairs::<String, Value>().flatten().map(|(name, _)| name) {
            if let Some((frame, variable)) = frame.zip(variables.iter().rfind(|variable| variable.name == name)) {
                values
                    .raw_get(name)
                    .and_then(|value| play.vm.set_variable(frame, variable, value))
                    .map_err(errors::internal)?;
            }
        }
        let unplaced = |error: Diagnostic| Diagnostic {
            message: error.message.replace(&format!("{}:1: ", statements.label), ""),
            ..error
        };
        results.map(|results| results.into_iter().next().unwrap_or_default()).map_err(unplaced)
    }

    /// Returns a Lua function that gives the value of one of a frame's file's constants, by its name.
    fn constants_of(&self, frame: Option<&StackFrame>) -> mlua::Result<Function> {
        let source = frame.and_then(|frame| self.play.packs.content().source_by_label(&frame.label)?.ok());
        let vm = Rc::downgrade(&self.play.vm);
        self.play.vm.lua.create_function(move |lua, name: Value| {
            let (Some(vm), Some(source), Some(name)) = (vm.upgrade(), &source, name.as_string()) else {
                return Ok(Value::Nil);
            };
            // One constant may be made of those before it.
            let names =
                source.text.lines().filter_map(|line| line.strip_prefix("local ")?.split([' ', ':', '=']).next());
            let lines = names
                .filter_map(|name| Some(format!("pcall(function() {name} ={}\nend)\n", constant_in(source, name)?)));
            let (all, constants) = (Source::new(&source.pack, FILE, lines.collect()), lua.create_table()?);
            constants.raw_set("pcall", vm.base.raw_get::<Value>("pcall")?)?;
            vm.load_in(&all, &constants).map_or(Ok(()), |function| function.call::<()>(()))?;
            constants.raw_get(name)
        })
    }
}
