use mlua::MultiValue;
use orrery_content::{Diagnostic, Severity};

use crate::Game;
use crate::binding::{Module, Outcome, branches};

const DOC: &str = "\
Lines on standard error, each with the path and line of the call. None of them stops the script, fails a test or \
changes the exit status: for that, call `error`.";

pub(super) const MODULE: Module = Module::new("log", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "log": |game, _|

    /// Logs the values, as `print` would show them.
    fn message(values: MultiValue) {
        log(game, Severity::Note, values)?;
    }

    /// Logs them as a warning.
    fn warning(values: MultiValue) {
        log(game, Severity::Warning, values)?;
    }

    /// Logs them as an error.
    fn error(values: MultiValue) {
        log(game, Severity::Error, values)?;
    }
}

fn log(game: &Game, severity: Severity, values: MultiValue) -> Outcome<()> {
    let place = game.calling_line().map(|location| format!("{location}: ")).unwrap_or_default();
    let line = Diagnostic::new(severity, place + &game.vm.join(values)?.to_string_lossy());
    game.options.console.tell(&line);
    Ok(())
}
