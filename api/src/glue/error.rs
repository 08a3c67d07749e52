//! Why a call of the API failed.

use orrery_content::{Diagnostic, Result};

use super::declaration::Declaration;
use crate::vm::errors;

pub(crate) type BindingResult<T> = Result<T, BindingError>;

/// Why a call of the API failed. It is boxed, so that the hot path's results stay small.
pub(crate) struct BindingError(Box<Cause>);

enum Cause {
    /// The function's own complaint. With no help of its own it gets the function's usage, unless it is about a `key`.
    Own(Diagnostic),
    /// An error from a script that the function called.
    Passed(String),
    /// An argument's position and what is wrong with it, to be put as Luau's own library does. None is a missing
    /// number.
    Library(usize, Option<String>),
}

impl BindingError {
    #[cold]
    pub fn new(message: impl Into<String>, help: &str) -> Self {
        Diagnostic::error(message).help(help).into()
    }

    #[cold]
    pub fn usage(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    #[cold]
    pub fn of_library(position: usize, problem: Option<String>) -> Self {
        Self(Box::new(Cause::Library(position, problem)))
    }

    /// Makes an error that is thrown just as it is written.
    #[cold]
    pub fn verbatim(message: &str) -> Self {
        Self(Box::new(Cause::Passed(message.to_owned())))
    }

    #[cold]
    pub fn internal() -> Self {
        Self::new("Orrery failed inside this call", "the fault is not the script's: please report it")
    }

    /// Says at which item of its lists, by an index from 0, the call failed.
    #[cold]
    pub fn for_item(mut self, index: usize) -> Self {
        if let Cause::Own(error) = &mut *self.0 {
            error.message = format!("at item {} of the list, {}", index + 1, error.message);
        }
        self
    }

    /// Returns what the script is thrown.
    #[cold]
    pub fn message(self, function: &Declaration) -> String {
        match *self.0 {
            Cause::Passed(message) => message,
            Cause::Library(at, Some(problem)) => format!("invalid argument #{at} to '{}' ({problem})", function.name),
            Cause::Library(at, None) => format!("missing argument #{at} to '{}' (number expected)", function.name),
            Cause::Own(error) if error.help.is_some() || error.location.is_some() || error.message.starts_with('`') => {
                format!("{}: {}", function.full_name(), error.brief())
            }
            Cause::Own(error) => {
                format!("{}: {}\nhelp: it takes {}", function.full_name(), error.message, function.usage())
            }
        }
    }
}

impl From<Diagnostic> for BindingError {
    #[cold]
    fn from(error: Diagnostic) -> Self {
        Self(Box::new(Cause::Own(error)))
    }
}

impl From<orrery_sim::WorldError> for BindingError {
    #[cold]
    fn from(error: orrery_sim::WorldError) -> Self {
        Diagnostic::from(error).into()
    }
}

impl From<mlua::Error> for BindingError {
    #[cold]
    fn from(error: mlua::Error) -> Self {
        Self(Box::new(Cause::Passed(errors::split(&error).0)))
    }
}
