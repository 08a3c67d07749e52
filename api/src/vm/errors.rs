//! Lua's errors, which are strings, back into diagnostics.

use orrery_content::{Content, Diagnostic, Location};

use super::{Overrun, Vm, advice};

/// The name of the runtime's own Lua code, which users are never shown.
pub(crate) const OWN_CHUNK: &str = "[orrery]";
const MAX_FRAMES: usize = 12;
/// In characters. A script can throw a string of any size, and each coroutine that it leaves adds a place to it.
const MAX_THROWN: usize = 100_000;
const MAX_MESSAGE: usize = 4000;

/// For a failure of the VM itself, such as running out of references.
pub(crate) fn internal(error: mlua::Error) -> Diagnostic {
    Diagnostic::error(split(&error).0)
}

/// The message, and the lines of the traceback that mlua added to it.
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

impl Vm {
    /// The place, the message and the help that an error's text holds.
    pub fn diagnose(&self, content: &Content, error: &mlua::Error) -> Diagnostic {
        let (message, traceback) = split(error);
        let frames: Vec<_> = traceback.lines().filter_map(|line| located(content, line.trim_start())).collect();
        // mlua shows a thrown table or function by its address, unless the table's `__tostring` does better or fails.
        let message = match message.split_once(": 0x").map_or(&*message, |(kind, _)| kind) {
            "table" | "error in error handling" => {
                self.prelude.last_table_thrown.call(()).ok().filter(|text: &String| !text.is_empty()).unwrap_or(message)
            }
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
            help: help.map(String::from).or_else(|| advice::for_run_time(rest, location.as_ref()?)),
            traceback: frames.iter().take(MAX_FRAMES).map(|(location, what)| describe_frame(location, what)).collect(),
            ..Diagnostic::error(message.chars().take(MAX_MESSAGE).collect::<String>()).at(location)
        }
    }
}

/// Says why a call was stopped. `stopped` tells where.
pub(crate) fn overran(overrun: Overrun, stopped: Option<Diagnostic>) -> Diagnostic {
    let (message, help) = match overrun {
        Overrun::Time => (
            "the script ran for over 2 s and was stopped",
            "look for an endless loop; to spread work over several ticks, use task.spawn and task.wait",
        ),
        Overrun::Memory => (
            "the script filled the script memory (1 GiB) and was stopped",
            "look for a table or a string that keeps growing",
        ),
    };
    Diagnostic { message: message.to_owned(), ..stopped.unwrap_or_else(|| Diagnostic::error("")).help(help) }
}

fn describe_frame(location: &Location, what: &str) -> String {
    match what.strip_prefix("in function '").and_then(|name| name.strip_suffix('\'')) {
        Some(name) => format!("{location} in {name}"),
        None => location.to_string(),
    }
}

/// Splits `label:line: rest` or `label: rest`, if the label is that of a pack's file.
fn located<'a>(content: &Content, text: &'a str) -> Option<(Location, &'a str)> {
    let (place, rest) = text.split_once(": ")?;
    let numbered = place.rsplit_once(':').and_then(|(label, line)| Some((label, Some(line.parse().ok()?))));
    let (label, line) = numbered.unwrap_or((place, None));
    Some((Location { source: content.labelled(label)?.ok()?, line }, rest))
}
