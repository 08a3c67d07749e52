//! Finding a message in the player's language, and the messages that a language lacks.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Content;
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Diagnostic, Location, Result, Severity, suggest};
use crate::files::kind::FileKind;
use crate::text::messages::{Argument, Bundle, Messages, is_language};

/// The language that a message is taken from if the player's own lacks it.
const FALLBACK: &str = "en";
/// The most missing keys that one finding lists.
const MAX_KEYS_LISTED: usize = 50;

/// The bundles that were last made, by pack and language.
pub(super) type Bundles = RefCell<FxHashMap<(Text, Text), Rc<Bundle>>>;

/// Returns `pt` for `pt-BR`.
fn base_of(language: &str) -> &str {
    language.split('-').next().unwrap_or(language)
}

impl Content {
    /// Returns the languages that a pack has a file for, or that a patch gives it.
    pub fn languages_of(&self, pack: &str) -> BTreeSet<&str> {
        let patched = format!("patches/{pack}/");
        let paths = self.packs.iter().flat_map(|owner| {
            let folder = if *owner.name == *pack { "" } else { &*patched };
            let near = owner.files.range(format!("{folder}locales/")..).map(|(path, _)| path);
            near.map_while(move |path| FileKind::Locale.name_at(path.strip_prefix(folder)?))
        });
        paths.filter(|name| is_language(name)).collect()
    }

    /// Returns a pack's messages in one language, or an error if a file of them has a mistake.
    fn bundle(&self, pack: &str, language: &str) -> Result<Rc<Bundle>> {
        let path = format!("locales/{language}.ftl");
        let own = self.pack(pack)?.files.get(&path).filter(|file| !file.is_deleted);
        let files = own.into_iter().chain(self.patches.of_path(pack, &path)).filter(|file| file.has_been_good());
        let files = files.map(|file| file.messages()).collect::<Result<Vec<_>>>()?;
        let (mut bundles, key) = (self.bundles.borrow_mut(), (pack.into(), language.into()));
        let known = bundles.get(&key).filter(|known| known.is_made_of(&files)).cloned();
        Ok(known
            .unwrap_or_else(|| bundles.entry(key).insert_entry(Rc::new(Bundle::new(language, files))).get().clone()))
    }

    pub fn check_language(&self, name: &Name) -> Result<()> {
        self.bundle(name.pack(), name.bare()).map(drop)
    }

    /// Returns a message in a language or, if that lacks it, in the nearest that has it. A broken file is noted as a
    /// problem, and so is a value that the message lacks if any `arguments` are given.
    pub fn translate(&self, key: &Name, language: &str, arguments: Option<&[(Text, Argument)]>) -> Option<String> {
        let mut languages: Vec<_> = self.languages_of(key.pack()).into_iter().collect();
        languages.sort_by_key(|&it| (it != language, base_of(it) != base_of(language), base_of(it) != FALLBACK));
        languages.into_iter().find_map(|language| {
            let note = |problem| self.note_problem(&format!("{}:locales/{language}.ftl", key.pack()), problem);
            let (text, problem) =
                self.bundle(key.pack(), language).map_err(note).ok()?.format(key.bare(), arguments)?;
            problem.into_iter().for_each(note);
            Some(text)
        })
    }

    /// Returns a message in exactly this language, from the last pack that has it.
    pub fn message_in(&self, language: &str, key: &str) -> Option<String> {
        self.packs.iter().rev().find_map(|pack| Some(self.bundle(&pack.name, language).ok()?.format(key, None)?.0))
    }

    /// Returns the error for a key that no language has.
    pub fn unknown_message(&self, key: &Name) -> Diagnostic {
        let known = self.keys_by_language(key.pack()).into_values().flat_map(|(_, keys)| keys).collect::<BTreeSet<_>>();
        let add = format!("add it to {}/locales/{FALLBACK}.ftl", key.pack());
        let help = if known.is_empty() { add } else { format!("{add}, or {}", suggest(key.bare(), known)) };
        Diagnostic::error(format!("unknown message `{key}`")).help(help)
    }

    fn keys_by_language(&self, pack: &str) -> BTreeMap<&str, (Rc<Bundle>, BTreeSet<String>)> {
        let with_keys = |language| {
            let bundle = self.bundle(pack, language).ok()?;
            let keys = bundle.files.iter().flat_map(Messages::keys).map(|(key, _)| key).collect();
            Some((language, (bundle, keys)))
        };
        self.languages_of(pack).into_iter().filter_map(with_keys).collect()
    }

    /// Returns the keys that one language of a pack has and another lacks, and the messages that name what is not there.
    pub fn check_translations(&self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for languages in self.packs.iter().map(|pack| self.keys_by_language(&pack.name)) {
            let all: BTreeSet<_> = languages.values().flat_map(|(_, keys)| keys).collect();
            for (language, (bundle, keys)) in &languages {
                found.extend(keys.iter().filter_map(|key| bundle.format(key, None)?.1));
                // The file of a region need have only what differs from its language's.
                let has = |key: &String| {
                    keys.contains(key) || languages.get(base_of(language)).is_some_and(|it| it.1.contains(key))
                };
                let missing: Vec<_> = all.iter().filter(|key| !has(key)).map(|key| format!("`{key}`")).collect();
                if let Some(file) = bundle.files.first().filter(|_| !missing.is_empty()) {
                    let listed = missing[..missing.len().min(MAX_KEYS_LISTED)].join(", ");
                    let more =
                        missing.len().checked_sub(MAX_KEYS_LISTED + 1).map(|more| format!(" and {} more", more + 1));
                    let warning = Diagnostic::new(
                        Severity::Warning,
                        format!("`{language}` lacks {listed}{}", more.unwrap_or_default()),
                    );
                    found.push(
                        warning
                            .at(Location::new(&file.source, None))
                            .help("add them; until then, players see them in another language"),
                    );
                }
            }
        }
        found
    }
}
