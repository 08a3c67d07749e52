//! Keeps a game's errors for a tool to look at, in place of showing them.

use std::cell::RefCell;
use std::rc::Rc;

use orrery_content::{Diagnostic, Severity};

use crate::game::{Game, Options};
use crate::host::Console;

/// A console that keeps the game's errors, and passes on what scripts print and log.
pub(super) struct ErrorCollector {
    console: Rc<dyn Console>,
    errors: RefCell<Vec<Diagnostic>>,
}

impl ErrorCollector {
    /// Puts a new collector in front of the console of `options`.
    pub fn install(options: &mut Options) -> Rc<Self> {
        let collector = Rc::new(Self { console: options.host.console.clone(), errors: RefCell::default() });
        options.host.console = collector.clone();
        collector
    }

    /// Returns the errors since the last call. One that happens again is then collected again.
    pub fn take(&self, game: &Game) -> Vec<Diagnostic> {
        game.play.report.borrow_mut().forget_script_errors();
        self.errors.take()
    }
}

impl Console for ErrorCollector {
    fn print(&self, line: &[u8]) {
        self.console.print(line);
    }

    fn log(&self, diagnostic: &Diagnostic) {
        self.console.log(diagnostic);
    }

    fn report(&self, diagnostic: &Diagnostic) {
        if diagnostic.severity == Severity::Error {
            self.errors.borrow_mut().push(diagnostic.clone());
        }
    }
}
