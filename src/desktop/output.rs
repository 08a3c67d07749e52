//! Writing to the terminal. A closed pipe is no error.

use std::io::Write;

use orrery_api::host::Console;
use orrery_content::{Diagnostic, printable};

pub const HOW_TO_REPORT: &str = "please report it, with what a run with ORRERY_DEBUG=1 prints";

/// Scripts print to standard output; all else goes to standard error.
pub struct Terminal;

impl Console for Terminal {
    fn print(&self, line: &[u8]) {
        std::io::stdout().write_all(&[line, b"\n"].concat()).ok();
    }

    fn log(&self, diagnostic: &Diagnostic) {
        log(diagnostic);
    }
}

/// Prints a line of a command's own report to standard output.
pub fn print_line(line: &str) {
    Terminal.print(printable(line).as_bytes());
}

/// Writes a diagnostic, or its text, to standard error.
pub fn log(diagnostic: &impl std::fmt::Display) {
    std::io::stderr().write_all(format!("{diagnostic}\n").as_bytes()).ok();
}

/// Reports the error that ends the program. A game with no terminal, as an exported one is on Windows, shows it in a box.
pub fn report_failure(error: &Diagnostic) {
    log(error);
    #[cfg(windows)]
    if std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("The game cannot run");
        dialog.set_description(error.to_string()).show();
    }
}

/// Quotes text as one word of a command, for a POSIX shell or, on Windows, for both cmd and PowerShell.
pub fn for_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:".contains(c) || c == std::path::MAIN_SEPARATOR;
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Hides Rust's own message for a panic, unless `ORRERY_DEBUG` is set. The program reports it in users' words.
pub fn hide_panics() {
    if std::env::var_os("ORRERY_DEBUG").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
}
