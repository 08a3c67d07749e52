//! Writing to the terminal. A closed pipe is no error.

use std::io::Write;

use orrery_api::Console;
use orrery_content::{Diagnostic, printable};

pub const HOW_TO_REPORT: &str = "please report it, with what a run with ORRERY_DEBUG=1 prints";

/// Scripts print to standard output; all else goes to standard error.
pub struct Terminal;

impl Console for Terminal {
    fn print(&self, line: &[u8]) {
        std::io::stdout().write_all(&[line, b"\n"].concat()).ok();
    }

    fn tell(&self, diagnostic: &Diagnostic) {
        tell(diagnostic);
    }
}

/// A line of a command's own report.
pub fn say(line: &str) {
    Terminal.print(printable(line).as_bytes());
}

/// A diagnostic, or its text.
pub fn tell(diagnostic: &impl std::fmt::Display) {
    std::io::stderr().write_all(format!("{diagnostic}\n").as_bytes()).ok();
}

/// As one word of a command for a POSIX shell.
pub fn for_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:".contains(c) || c == std::path::MAIN_SEPARATOR;
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A panic is caught and told in users' words. Rust's own are for those who ask.
pub fn hide_panics() {
    if std::env::var_os("ORRERY_DEBUG").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
}
