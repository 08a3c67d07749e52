//! Errors: each told once, counted if it repeats, and showing until a good save.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Diagnostic, Severity, Text};

/// A message that holds a changing value is new every time. Past this many from one line, they count as repeats.
const MAX_MESSAGES_A_LINE: usize = 10;

/// A script can make up any number of names.
const MAX_ASSET_ERRORS: usize = 100;

/// A player may be unable to mend a mod, and the list of mods still says what is wrong with it.
const LEFT_OUT_TICKS: u64 = 480;

/// Where a game's words go.
pub trait Console {
    /// A line that a script printed, without its line end.
    fn print(&self, line: &[u8]);
    /// A message of the runtime's own, or a line of a script's log.
    fn tell(&self, diagnostic: &Diagnostic);
}

pub(crate) struct Report {
    /// None in a test, which keeps errors in `untaken`.
    console: Option<Rc<dyn Console>>,
    untaken: Vec<Diagnostic>,
    /// By place, each with its count.
    script_errors: IndexMap<String, Vec<(Diagnostic, u64)>>,
    had_script_error: bool,
    /// By file: bad saves, and data that a script no longer agrees with.
    file_errors: BTreeMap<Text, Diagnostic>,
    /// By file: assets that are missing or broken. One that lasts past a good save is told again.
    asset_errors: BTreeMap<Text, Diagnostic>,
    /// Why mods are not loaded.
    left_out: Vec<Diagnostic>,
    /// The last tick in which those show.
    left_out_until: u64,
}

impl Report {
    pub fn new(console: Option<Rc<dyn Console>>) -> Self {
        Self {
            console,
            untaken: Vec::new(),
            script_errors: IndexMap::new(),
            had_script_error: false,
            file_errors: BTreeMap::new(),
            asset_errors: BTreeMap::new(),
            left_out: Vec::new(),
            left_out_until: 0,
        }
    }

    pub fn script_error(&mut self, error: Diagnostic) {
        self.had_script_error = true;
        let place = error.location.as_ref().map(ToString::to_string).unwrap_or_default();
        let seen = self.script_errors.entry(place).or_default();
        let repeat = seen.iter().position(|(known, _)| known.message == error.message);
        match repeat.or((seen.len() >= MAX_MESSAGES_A_LINE).then_some(0)) {
            Some(index) => seen[index].1 += 1,
            None => {
                seen.push((error.clone(), 1));
                self.announce(error);
            }
        }
    }

    /// It stands until the file's error is cleared, and is not told again while it stays the same.
    pub fn file_error(&mut self, file: Text, error: Diagnostic) {
        let is_known = self.file_errors.values().any(|known| known.brief() == error.brief());
        self.file_errors.insert(file, error.clone());
        if !is_known {
            self.announce(error);
        }
    }

    pub fn asset_error(&mut self, file: Text, error: Diagnostic) {
        if !self.asset_errors.contains_key(&file) && self.asset_errors.len() < MAX_ASSET_ERRORS {
            self.asset_errors.insert(file, error.clone());
            self.announce(error);
        }
    }

    pub fn forget_asset_errors(&mut self) {
        self.asset_errors.clear();
    }

    /// Tells the reasons that are new.
    pub fn set_left_out(&mut self, reasons: &[Diagnostic], tick: u64) {
        self.left_out_until = tick + LEFT_OUT_TICKS;
        let known: Vec<_> =
            std::mem::replace(&mut self.left_out, reasons.to_vec()).iter().map(Diagnostic::brief).collect();
        reasons
            .iter()
            .filter(|reason| !known.contains(&reason.brief()))
            .for_each(|reason| self.announce(reason.clone()));
    }

    /// Tells at once why a mod is about to be taken out.
    pub fn leave_out(&mut self, reason: Diagnostic) {
        self.had_script_error = true;
        self.left_out.push(reason.clone());
        self.announce(reason);
    }

    /// Stops showing the errors of a pack that has been taken out.
    pub fn forget_pack(&mut self, pack: &str) {
        let is_its = |label: &str| label.split_once('/').is_some_and(|(owner, _)| owner == pack);
        self.file_errors.retain(|label, _| !is_its(label));
        self.asset_errors.clear();
        self.script_errors.retain(|place, _| !is_its(place));
    }

    pub fn clear_file_error(&mut self, file: &str) {
        self.file_errors.remove(file);
    }

    /// Tells how often each repeated, and lets each be told afresh if it happens again.
    pub fn forget_script_errors(&mut self) {
        for (place, seen) in std::mem::take(&mut self.script_errors) {
            let count: u64 = seen.iter().map(|(_, count)| count).sum();
            if let Some(console) = self.console.as_ref().filter(|_| count > seen.len() as u64) {
                console.tell(&Diagnostic::new(Severity::Note, format!("the error at {place} happened {count} times")));
            }
        }
    }

    pub fn showing(&self, tick: u64) -> Vec<(Diagnostic, u64)> {
        let files = self
            .file_errors
            .values()
            .chain(self.asset_errors.values())
            .chain(self.left_out.iter().filter(|_| tick <= self.left_out_until))
            .map(|error| (error.clone(), 1));
        files.chain(self.script_errors.values().flatten().cloned()).collect()
    }

    pub fn is_clear(&self) -> bool {
        self.file_errors.is_empty() && self.script_errors.is_empty()
    }

    /// A bad save or a mod that was mended is no failure.
    pub fn has_failed(&self) -> bool {
        self.had_script_error
            || !self.file_errors.is_empty()
            || !self.asset_errors.is_empty()
            || !self.left_out.is_empty()
    }

    pub fn take_errors(&mut self) -> Vec<Diagnostic> {
        self.forget_script_errors();
        std::mem::take(&mut self.untaken)
    }

    fn announce(&mut self, error: Diagnostic) {
        match &self.console {
            Some(console) => console.tell(&error),
            None => self.untaken.push(error),
        }
    }
}
