//! Messages for users, which say where, what, and what would work; and the files and names that they point at.
//!
//! It uses no other module of this crate.

pub(crate) mod name;
pub(crate) mod source;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::rc::Rc;

use self::source::Source;

/// The most characters of a line that are shown. Generated files can have very long lines.
const MAX_EXCERPT: usize = 160;
const MAX_CHOICES_LISTED: usize = 20;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Rc<Source>,
    /// The line, counting from 1. None stands for the file as a whole.
    pub line: Option<u32>,
}

impl Location {
    pub fn new(source: &Rc<Source>, line: impl Into<Option<u32>>) -> Self {
        Self { source: source.clone(), line: line.into() }
    }

    pub fn line_text(&self) -> Option<&str> {
        self.source.text.lines().nth(self.line?.checked_sub(1)? as usize)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.source.label)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Displays in full, with a source excerpt, and safe for a terminal.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    pub help: Option<String>,
    /// The calls that led there, innermost first.
    pub traceback: Vec<String>,
    /// The tick of the run in which it happened, if it happened in a game.
    pub tick: Option<u64>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), location: None, help: None, traceback: Vec::new(), tick: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Gives it a location, unless it has one: the first given is the nearest to the cause.
    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: self.location.or(location.into()), ..self }
    }

    /// Returns the diagnostic as `path:line: message`, with any help on a line of its own.
    pub fn brief(&self) -> String {
        let place = self.location.as_ref().map(|location| format!("{location}: ")).unwrap_or_default();
        let help = self.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        format!("{place}{}{help}", self.message)
    }
}

impl From<orrery_sim::WorldError> for Diagnostic {
    fn from(error: orrery_sim::WorldError) -> Self {
        Self::error(error.to_string()).help(error.help())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let mut text = format!("{severity}: {}", self.message);
        if let Some(location) = &self.location {
            write!(text, "\n  --> {location}")?;
            if let (Some(line), Some(excerpt)) = (location.line, location.line_text()) {
                let width = line.to_string().len().max(2);
                let excerpt: String = excerpt.trim_end().chars().take(MAX_EXCERPT).collect();
                write!(text, "\n{:width$} |\n{line:width$} | {excerpt}", "")?;
            }
        }
        if let Some(help) = &self.help {
            write!(text, "\nhelp: {help}")?;
        }
        if !self.traceback.is_empty() {
            write!(text, "\ntraceback:\n  {}", self.traceback.join("\n  "))?;
        }
        if let Some(tick) = self.tick {
            write!(text, "\nat tick {tick}")?;
        }
        f.write_str(&printable(&text))
    }
}

/// Spells out control codes, other than line ends and tabs, so that a pack's text cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_code = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_code) {
        return text.into();
    }
    text.chars().map(|c| if is_code(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Returns the slips of typing between two names, whatever their case.
pub fn edit_distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase())
}

/// Returns help for an unknown name: the nearest known one, or else what there is to choose from.
pub fn suggest<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    let typed: String = unknown.chars().take(100).collect();
    let distances = known.iter().map(|name| (edit_distance(&typed, name.as_ref()), name));
    match distances.min_by_key(|&(distance, _)| distance) {
        None => "there are none to choose from".to_owned(),
        Some((distance, nearest)) if distance <= typed.len().div_ceil(3) || known.len() > MAX_CHOICES_LISTED => {
            format!("did you mean `{}`?", nearest.as_ref())
        }
        Some(_) => {
            let names: Vec<_> = known.iter().map(|name| format!("`{}`", name.as_ref())).collect();
            format!("choose from {}", names.join(", "))
        }
    }
}
