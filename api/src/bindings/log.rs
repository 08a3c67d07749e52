use mlua::MultiValue;
use orrery_content::{Diagnostic, Severity};

use crate::glue::{ApiTable, BindingResult, Bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Lines on standard error, each with the path and line of the call. None of them stops the script, fails a test or \
changes the exit status: for that, call `error`.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("log", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "log": |play: &Gameplay, _|

    /// Logs the values, as `print` would show them.
    fn message(values: MultiValue) {
        log(play, Severity::Note, values)?;
    }

    /// Logs the values as a warning.
    fn warning(values: MultiValue) {
        log(play, Severity::Warning, values)?;
    }

    /// Logs the values as an error.
    fn error(values: MultiValue) {
        log(play, Severity::Error, values)?;
    }
}

fn log(play: &Gameplay, severity: Severity, values: MultiValue) -> BindingResult<()> {
    let place = play.vm.calling_line().map(|location| format!("{location}: ")).unwrap_or_default();
    let line = Diagnostic::new(severity, place + &play.vm.join(values)?.to_string_lossy());
    play.machine.host.console.log(&line);
    Ok(())
}
