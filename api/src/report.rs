//! Errors: each told once, counted if it repeats, and showing until a good save.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Content, Diagnostic, ModState, Severity, Text};

use crate::host::Console;

/// A message that holds a changing value is new every time. Past this many from one line, they count as repeats.
const MAX_MESSAGES_A_LINE: usize = 10;

/// A script can make up any number of names.
const MAX_ASSET_ERRORS: usize = 100;

/// A player may be unable to mend a mod, and the list of mods still says what is wrong with it.
const LEFT_OUT_TICKS: u64 = 480;

#[derive(Clone)]
pub(crate) struct Report {
    console: Rc<dyn Console>,
    /// The errors of scripts, by the place where they happened, each with its count.
    script_errors: IndexMap<String, Vec<(Diagnostic, u64)>>,
    had_script_error: bool,
    /// The error of each file that had a bad save, or whose data a script no longer agrees with.
    file_errors: BTreeMap<Text, Diagnostic>,
    /// The error of each asset that is missing or broken. One that lasts past a good save is told again.
    asset_errors: BTreeMap<Text, Diagnostic>,
    /// The reason why each mod that was left out is not loaded.
    left_out: Vec<Diagnostic>,
    /// The last tick in which those show.
    left_out_until: u64,
    /// What a player must know of a game that was saved or loaded, each with the last tick in which it shows.
    notices: Vec<(Diagnostic, u64)>,
    /// The tick of the run that is under way.
    pub tick: u64,
}

impl Report {
    pub fn new(console: Rc<dyn Console>) -> Self {
        Self {
            console,
            script_errors: IndexMap::new(),
            had_script_error: false,
            file_errors: BTreeMap::new(),
            asset_errors: BTreeMap::new(),
            left_out: Vec::new(),
            left_out_until: 0,
            notices: Vec::new(),
            tick: 0,
        }
    }

    pub fn script_error(&mut self, error: Diagnostic) {
        let error = Diagnostic { tick: Some(self.tick), ..error };
        self.had_script_error = true;
        let place = error.location.as_ref().map(ToString::to_string).unwrap_or_default();
        let seen = self.script_errors.entry(place).or_default();
        let repeat = seen.iter().position(|(known, _)| known.message == error.message);
        match repeat.or((seen.len() >= MAX_MESSAGES_A_LINE).then_some(0)) {
            Some(index) => seen[index].1 += 1,
            None => {
                seen.push((error.clone(), 1));
                self.console.report(&error);
            }
        }
    }

    /// Tells of something that went wrong as a game was saved or loaded, and shows it for a while.
    pub fn notice(&mut self, notice: Diagnostic) {
        self.had_script_error |= notice.severity == Severity::Error;
        self.notices.retain(|(known, until)| *until >= self.tick && known.message != notice.message);
        if notice.severity == Severity::Error {
            self.console.report(&notice)
        } else {
            self.console.log(&notice)
        }
        self.notices.push((notice, self.tick + LEFT_OUT_TICKS));
    }

    /// Goes back to what was showing at an earlier moment. A run that has had an error still ends as one that failed.
    pub fn go_back_to(&mut self, earlier: &Self) {
        *self = Self { had_script_error: self.had_script_error, ..earlier.clone() };
    }

    /// Reports a file's error. It stands until it is cleared, and is not reported again while it stays the same.
    pub fn file_error(&mut self, file: Text, error: Diagnostic) {
        let is_known = self.file_errors.values().any(|known| known.brief() == error.brief());
        self.file_errors.insert(file, error.clone());
        if !is_known {
            self.console.report(&error);
        }
    }

    /// Reports the missing and broken assets that `content` has noted since this was last called.
    pub fn take_asset_errors(&mut self, content: &Content) {
        for (file, error) in content.take_problems() {
            if !self.asset_errors.contains_key(&file) && self.asset_errors.len() < MAX_ASSET_ERRORS {
                self.console.report(&error);
                self.asset_errors.insert(file, error);
            }
        }
    }

    pub fn is_of_an_asset(&self, error: &Diagnostic) -> bool {
        self.asset_errors.values().any(|known| known.brief() == error.brief())
    }

    pub fn forget_asset_errors(&mut self) {
        self.asset_errors.clear();
    }

    /// Tells the reasons that are new.
    pub fn set_left_out(&mut self, left_out_reasons: &[Diagnostic]) {
        self.left_out_until = self.tick + LEFT_OUT_TICKS;
        let known: Vec<_> =
            std::mem::replace(&mut self.left_out, left_out_reasons.to_vec()).iter().map(Diagnostic::brief).collect();
        left_out_reasons
            .iter()
            .filter(|reason| !known.contains(&reason.brief()))
            .for_each(|reason| self.console.report(reason));
    }

    /// Tells at once why a mod is about to be taken out.
    pub fn leave_out(&mut self, reason: Diagnostic) {
        self.had_script_error = true;
        self.left_out.push(reason.clone());
        self.console.report(&reason);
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
            if count > seen.len() as u64 {
                self.console
                    .report(&Diagnostic::new(Severity::Note, format!("the error at {place} happened {count} times")));
            }
        }
    }

    pub fn showing(&self) -> Vec<(Diagnostic, u64)> {
        let notices = self.notices.iter().filter(|(_, until)| self.tick <= *until).map(|(notice, _)| notice);
        let left_out = self.left_out.iter().filter(|_| self.tick <= self.left_out_until);
        left_out.chain(notices).map(|error| (error.clone(), 1)).chain(self.lasting()).collect()
    }

    /// Returns the errors that show until a good save.
    fn lasting(&self) -> impl Iterator<Item = (Diagnostic, u64)> {
        let files = self.file_errors.values().chain(self.asset_errors.values()).map(|error| (error.clone(), 1));
        files.chain(self.script_errors.values().flatten().cloned())
    }

    /// Returns what [`Self::showing`] does, with one plain sentence in place of each mod's errors.
    pub fn showing_to_players(&self, content: &Content) -> Vec<(Diagnostic, u64)> {
        let left_out = content
            .mods()
            .filter(|(.., state)| matches!(state, ModState::LeftOut(_)) && self.tick <= self.left_out_until);
        let mut sentences: BTreeSet<_> = left_out.map(|(name, ..)| left_out_sentence(name)).collect();
        let mut errors: Vec<_> = self.lasting().collect();
        errors.retain(|(error, _)| {
            let culprit = error.location.as_ref().map(|at| &at.source.pack).filter(|pack| content.is_mod(pack));
            let loaded = culprit.filter(|name| content.has_pack(name));
            sentences.extend(loaded.map(|name| format!("The mod \"{name}\" has a mistake in it, and may not work.")));
            culprit.is_none()
        });
        let notices = self.notices.iter().filter(|(_, until)| self.tick <= *until);
        sentences.extend(notices.map(|(notice, _)| notice.message.clone()));
        sentences.into_iter().map(|sentence| (Diagnostic::new(Severity::Note, sentence), 1)).chain(errors).collect()
    }

    pub fn is_clear(&self) -> bool {
        self.file_errors.is_empty() && self.script_errors.is_empty()
    }

    /// Says whether the run should end with the status 1. A bad save or a mod that has been mended does not count.
    pub fn has_failed(&self) -> bool {
        self.had_script_error
            || !self.file_errors.is_empty()
            || !self.asset_errors.is_empty()
            || !self.left_out.is_empty()
    }
}

/// Returns what a player is told of a mod that was left out.
pub(crate) fn left_out_sentence(name: &str) -> String {
    format!("The mod \"{name}\" does not work with this game, so it is switched off. Look for a newer version of it.")
}

/// Adds a line of help to an error, after any that it has.
pub(crate) fn with_more_help(error: Diagnostic, more: String) -> Diagnostic {
    let help = error.help.iter().cloned().chain([more]).collect::<Vec<_>>().join("\nhelp: ");
    error.help(help)
}
