//! Lua's errors, which are strings, back into diagnostics.

use orrery_content::{Content, Diagnostic, Location};

use super::limits::{Limit, MOD_REFILL, Overrun, TICK_LIMIT};
use super::{Vm, advice};

/// The name of the runtime's own Lua code, which users are never shown.
pub(crate) const OWN_CHUNK: &str = "[orrery]";
/// The chunk name of `patch_guard.luau`.
pub(crate) const GUARD_CHUNK: &str = "[orrery] guard";
/// What is thrown in code that has passed a limit.
pub(crate) const STOPPED: &str = "stopped for passing a limit";
/// The key in Lua's registry of the `message` of the last table that was thrown.
pub(super) const THROWN_MESSAGE: &std::ffi::CStr = c"thrown message";
/// The key of the place where it was thrown, as `label:line: `.
pub(super) const THROWN_PLACE: &std::ffi::CStr = c"thrown place";
pub(super) const MAX_FRAMES: usize = 12;
/// The most characters of a thrown error that are kept. A script can throw a string of any size, and each coroutine
/// that it leaves adds a place to it.
const MAX_THROWN: usize = 100_000;
const MAX_MESSAGE: usize = 4000;

/// Makes a diagnostic of a failure of the VM itself, such as running out of references.
pub(crate) fn internal(error: mlua::Error) -> Diagnostic {
    Diagnostic::error(split(&error).0)
}

/// Returns the message, and the lines of the traceback that mlua added to it.
pub(crate) fn split(error: &mlua::Error) -> (String, String) {
    let text = match error {
        mlua::Error::RuntimeError(text) => text,
        mlua::Error::CallbackError { cause, traceback } => return (split(cause).0, traceback.clone()),
        mlua::Error::MemoryError(_) => "not enough memory",
        mlua::Error::StackError => "too many script values are held at once, by instances, timers, tasks and events",
        _ => "the script VM failed",
    };
    let (message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
    (message.chars().take(MAX_THROWN).collect(), traceback.to_owned())
}

/// Says whether an error is the one that is thrown in code that has passed a limit.
pub(crate) fn is_stop(error: &mlua::Error) -> bool {
    split(error).0.ends_with(STOPPED)
}

/// Returns the lines of scripts in a traceback, innermost first, each with the rest of its text.
fn frames_in<'a>(content: &Content, lines: impl Iterator<Item = &'a str>) -> Vec<(Location, &'a str)> {
    lines.filter_map(|line| located(content, line.trim_start())).collect()
}

impl Vm {
    /// Does as [`split`], but gives an error that was thrown on the traceback from where it began.
    fn split_at_origin(&self, error: &mlua::Error) -> (String, String) {
        let (message, traceback) = split(error);
        let rethrown = self.rethrown.borrow().clone().filter(|(known, _)| *known == message);
        rethrown.unwrap_or((message, traceback))
    }

    /// Returns the scripts' lines that led straight to an error, innermost first: up to the nearest call of a C
    /// function.
    pub fn direct_callers(&self, error: &mlua::Error) -> Vec<Location> {
        let traceback = self.split_at_origin(error).1;
        let is_script = |line: &&str| !line.is_empty() && !line.trim_start().starts_with('[');
        let lines = traceback.lines().skip_while(|line| !is_script(line)).take_while(is_script);
        frames_in(&self.packs.content(), lines).into_iter().map(|(location, _)| location).collect()
    }

    /// Returns the place, the message and the help that an error's text holds.
    pub fn diagnose(&self, error: &mlua::Error) -> Diagnostic {
        let content = &self.packs.content();
        let (message, traceback) = self.split_at_origin(error);
        let frames = frames_in(content, traceback.lines());
        let noted = |key: &std::ffi::CStr| {
            let value = self.lua.named_registry_value::<mlua::Value>(&key.to_string_lossy()).ok()?;
            Some(value.as_string()?.to_string_lossy())
        };
        let table_message = || noted(THROWN_MESSAGE).unwrap_or_else(|| "a table was thrown, not a message".to_owned());
        // mlua shows a thrown table or function by its address, unless the table's `__tostring` does better or fails.
        let message = match message.split_once(": 0x").map_or(&*message, |(kind, _)| kind) {
            "table" => table_message(),
            // There is no traceback after a `__tostring` that fails.
            "error in error handling" => noted(THROWN_PLACE).unwrap_or_default() + &table_message(),
            kind @ ("function" | "thread" | "buffer") => format!("a {kind} was thrown, not a message"),
            _ => message,
        };
        let own = message.strip_prefix(OWN_CHUNK).and_then(|rest| rest.split_once(": "));
        let message = own.map_or(&*message, |(_, rest)| rest);
        let (message, help) =
            message.split_once("\nhelp: ").map_or((message, None), |(message, help)| (message, Some(help)));

        // An API function's error may be about another file: `a.lua:1: scene.spawn: b.toml:2: ...`. That one is shown.
        let (mut location, mut function, mut rest) = (None, "", message);
        loop {
            let named = rest.split_once(": ").filter(|(name, _)| !name.contains([' ', '/']));
            let Some((found, after)) = located(content, named.map_or(rest, |(_, after)| after)) else { break };
            function = named.map_or(function, |(name, _)| name);
            (location, rest) = (Some(found), after);
        }
        let location = location.or_else(|| frames.first().map(|(location, _)| location.clone()));
        let message = if function.is_empty() { rest.to_owned() } else { format!("{function}: {rest}") };
        Diagnostic {
            help: help
                .map(String::from)
                .or_else(|| advice::for_run_time(rest, location.as_ref()?, &self.api_members.borrow())),
            traceback: frames.iter().take(MAX_FRAMES).map(|(location, what)| describe_frame(location, what)).collect(),
            ..Diagnostic::error(message.chars().take(MAX_MESSAGE).collect::<String>()).at(location)
        }
    }
}

/// Says why code was stopped, and where.
pub(crate) fn overran(content: &Content, overrun: &Overrun, is_mod: bool) -> Diagnostic {
    const LOOPS: &str = "look for an endless loop; to spread work over several ticks, use task.spawn and task.wait";
    let seconds = |time: std::time::Duration| orrery_content::format_number((time.as_secs_f64() * 10.0).round() / 10.0);
    let (message, help) = match overrun.limit {
        Limit::Memory => (
            "the script filled the script memory (1 GiB) and was stopped".to_owned(),
            "look for a table or a string that keeps growing".to_owned(),
        ),
        _ if is_mod => (
            format!("its scripts, with the work that they set off, ran for over {} s", seconds(TICK_LIMIT)),
            format!("{LOOPS}. A mod gets back {} s of that time in each tick", seconds(MOD_REFILL)),
        ),
        Limit::Time(limit) | Limit::LoadTime(limit) if overrun.is_indirect => (
            format!(
                "the handlers of the events that the script sent ran for over {} s, and it was stopped",
                seconds(limit)
            ),
            "look for a handler that sends its own event again".to_owned(),
        ),
        Limit::Time(limit) => {
            (format!("the script ran for over {} s and was stopped", seconds(limit)), LOOPS.to_owned())
        }
        Limit::LoadTime(limit) => (
            format!("the script ran for over {} s as it loaded, and was stopped", seconds(limit)),
            "look for an endless loop, or raise `loadSeconds` in pack.toml".to_owned(),
        ),
    };
    let mut frames = frames_in(content, overrun.traceback.lines().filter(|_| !overrun.is_indirect));
    frames.truncate(MAX_FRAMES);
    let place = frames.iter().map(|(location, _)| location).find(|at| content.is_mod(&at.source.pack) == is_mod);
    Diagnostic {
        traceback: frames.iter().map(|(location, what)| describe_frame(location, what)).collect(),
        ..Diagnostic::error(message).help(help).at(place.cloned())
    }
}

fn describe_frame(location: &Location, what: &str) -> String {
    match what.strip_prefix("in function '").and_then(|name| name.strip_suffix('\'')) {
        Some(name) if !name.is_empty() => format!("{location} in {name}"),
        _ => location.to_string(),
    }
}

/// Splits `label:line: rest` or `label: rest`, if the label is that of a pack's file.
fn located<'a>(content: &Content, text: &'a str) -> Option<(Location, &'a str)> {
    let (place, rest) = text.split_once(": ")?;
    let numbered = place.rsplit_once(':').and_then(|(label, line)| Some((label, Some(line.parse().ok()?))));
    let (label, line) = numbered.unwrap_or((place, None));
    Some((Location { source: content.source_by_label(label)?.ok()?, line }, rest))
}
