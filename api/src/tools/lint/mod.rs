//! Mistakes in scripts that would show only when a line runs, or never.

mod arguments;
mod calls;
mod outline;
mod replaced_handlers;

use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::{Table, Value};
use orrery_content::{
    AssetKind, Diagnostic, FileKind, Location, Name, Result, Severity, Source, edit_distance, suggest,
};

use self::calls::CallChecker;
use self::outline::{GlobalUse, ScriptOutline};
use self::replaced_handlers::Replacements;
use crate::bindings::settings::declared_setting;
use crate::play::Gameplay;
use crate::scripts::definition::HANDLERS;
use crate::scripts::hooks::is_test_path;
use crate::vm::{advice, check_syntax};

/// Functions that take the name of a file, with the argument's index.
const NAMING: [(&str, usize, FileKind); 12] = [
    ("scene.getPrefab", 0, FileKind::Prefab),
    ("script.getData", 0, FileKind::Data),
    ("scene.setSky", 0, FileKind::Sky),
    ("object.setMaterial", 1, FileKind::Material),
    ("scene.spawn", 0, FileKind::Prefab),
    ("scene.load", 0, FileKind::Scene),
    ("object.addBehaviour", 1, FileKind::Behaviour),
    ("object.removeBehaviour", 1, FileKind::Behaviour),
    ("object.getBehaviour", 1, FileKind::Behaviour),
    ("object.sendEvent", 1, FileKind::Behaviour),
    ("object.sendEventImmediate", 1, FileKind::Behaviour),
    ("object.postEvent", 2, FileKind::Behaviour),
];

/// What other engines call our handlers.
const ELSEWHERE: [(&str, &str); 4] =
    [("onUpdate", "onEnterFrame"), ("onTick", "onEnterFrame"), ("onStart", "onInit"), ("onReady", "onInit")];

/// Reads the scripts of a game whose files have been loaded.
pub(super) struct Linter<'a> {
    pub play: &'a Gameplay,
}

impl Linter<'_> {
    pub fn run(&self) -> Vec<Diagnostic> {
        let content = self.play.packs.content();
        let (mut found, mut words, mut replacements) = (Vec::new(), BTreeSet::new(), Replacements::default());
        let calls = CallChecker::new(self.play);
        for source in content.packs().iter().flat_map(|pack| pack.paths().filter_map(|path| pack.source(path)?.ok())) {
            if !source.is_script() {
                words.extend(source.text.split(['"', '\'']).map(String::from));
            } else if let Some(outline) =
                check_syntax(&source).ok().and_then(|_| outline::read(&source.text, &*self.play.machine.host.threads))
                && let Ok(globals) = self.play.scripts.globals_for(&source)
            {
                found.extend(self.check_uses(&source, &outline, &globals, &calls));
                found.extend(replacements.add(&content, &source, &outline));
                words.extend(outline.words);
            }
        }
        found.extend(self.near_handlers(&words));
        found
    }

    /// Checks the globals that a script reads. A missing one is only a warning if the script tests for it, or is a
    /// module: libraries are written for many engines, and much of one is never run. Such a warning is given once.
    fn check_uses(
        &self,
        source: &Rc<Source>,
        outline: &ScriptOutline,
        globals: &Table,
        calls: &CallChecker,
    ) -> Vec<Diagnostic> {
        let (is_module, mut warned, mut found) = (source.path().starts_with("lib/"), BTreeSet::new(), Vec::new());
        for used in outline.uses.iter().filter(|used| used.global != "_G" && !outline.assigned.contains(&used.global)) {
            let location = Location::new(source, used.line);
            let (error, may_be_harmless) = match check_global(used, globals, &location) {
                Err(error) => (
                    error,
                    is_module || outline.is_tested_for(used, globals.contains_key(&*used.global).unwrap_or(false)),
                ),
                Ok(()) => match self.check_names(used, source) {
                    Err(error) => (error, is_module && used.global == "require"),
                    // A test may make a wrong call on purpose.
                    Ok(()) => match used
                        .call
                        .as_ref()
                        .filter(|_| !is_test_path(source.path()))
                        .map(|call| calls.check(&used.path(), call))
                    {
                        Some(Err(error)) => (error, false),
                        _ => continue,
                    },
                },
            };
            if !may_be_harmless {
                found.push(error.at(location));
            } else if warned.insert(error.message.clone()) {
                found.push(Diagnostic { severity: Severity::Warning, ..error.at(location) });
            }
        }
        found
    }

    /// Checks that what a call names exists. A test may name anything, since it may be about to save that or to test
    /// its absence. Any script may name a pack that may be absent.
    fn check_names(&self, used: &GlobalUse, source: &Rc<Source>) -> Result<()> {
        let (content, pack) = (self.play.packs.content(), &*source.pack);
        let function = used.path();
        let may_be_absent = |name: &str| {
            let other = name.split_once(':').or(name.strip_prefix('@').and_then(|rest| rest.split_once('/')));
            let is_optional = |other: &str| {
                content.pack(pack).is_ok_and(|it| it.optional_dependencies().any(|name| **name == *other))
            };
            other.is_some_and(|(other, _)| {
                !content.has_pack(other) && (source.text.contains("hasPack") || is_optional(other))
            })
        };
        let argument = |index: usize| {
            used.call
                .as_ref()?
                .arguments
                .get(index)?
                .name
                .as_deref()
                .filter(|name| !matches!(*name, "*" | "") && !is_test_path(source.path()) && !may_be_absent(name))
        };
        let checked = match (NAMING.iter().find(|(name, ..)| *name == function), argument(0)) {
            (Some(&(_, index, kind)), _) => {
                argument(index).map_or(Ok(()), |name| content.check_exists(kind, &Name::qualify(name, pack)))
            }
            _ if used.global == "timer" && !is_test_path(source.path()) => self.check_method(argument(2), source),
            (_, Some(path)) if function == "require" => {
                self.play.scripts.module_source(pack, Some(source), path).map(drop)
            }
            (_, Some(name)) if used.global == "sound" => {
                content.find_asset(&Name::qualify(name, pack), AssetKind::Sound).1
            }
            (_, Some(name)) if function == "hud.image" => {
                content.find_asset(&Name::qualify(name, pack), AssetKind::Texture).1
            }
            (_, Some(name)) if function == "settings.get" => declared_setting(self.play, pack, name).map(drop),
            (_, Some(key)) if function == "hud.translate" => {
                let key = Name::qualify(key, pack);
                content.translate(&key, "en", None).map(drop).ok_or_else(|| content.unknown_message(&key))
            }
            (_, Some(action)) if used.global == "input" && function != "input.getDevice" => {
                content.actions().check(&Name::qualify(action, pack))
            }
            _ => Ok(()),
        };
        checked.map_err(|error| Diagnostic { message: format!("{function}: {}", error.message), ..error })
    }

    /// Checks the name of a timer's method. A timer may be another behaviour's, so only a near miss of one of this
    /// one's methods is a mistake.
    fn check_method(&self, name: Option<&str>, source: &Source) -> Result<()> {
        let Some((name, (FileKind::Behaviour, behaviour))) = name.zip(FileKind::of(&source.pack, source.path())) else {
            return Ok(());
        };
        let methods = self
            .play
            .state
            .behaviours
            .load(&self.play.scripts, &behaviour)
            .ok()
            .map(|behaviour| behaviour.definition());
        match methods.filter(|it| it.handler(name).is_none()).map(|it| it.methods()) {
            Some(methods) if methods.iter().any(|method| edit_distance(method, name) <= 2) => {
                Err(Diagnostic::error(format!("`{behaviour}` has no method `{name}`")).help(suggest(name, methods)))
            }
            _ => Ok(()),
        }
    }

    /// Methods that nothing mentions, whose names are nearly those of a handler, or of an event that something does.
    fn near_handlers(&self, words: &BTreeSet<String>) -> Vec<Diagnostic> {
        let is_event = |word: &&str| {
            word.len() < 64 && word.strip_prefix("on").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        let real: Vec<_> = HANDLERS.split(' ').chain(words.iter().map(String::as_str).filter(is_event)).collect();
        let mut found = Vec::new();
        for definition in self.play.state.behaviours.ranked().iter().map(|behaviour| behaviour.definition()) {
            for method in definition
                .methods()
                .iter()
                .filter(|method| !real.contains(&method.as_str()) && !words.contains(*method))
            {
                let near =
                    real.iter().copied().find(|real| edit_distance(method, real) <= if real.len() > 8 { 2 } else { 1 });
                let meant = near.or(ELSEWHERE.iter().find(|(theirs, _)| theirs == method).map(|(_, ours)| *ours));
                let line = definition.source.line_with(method);
                found.extend(meant.map(|meant| {
                    let error =
                        Diagnostic::error(format!("nothing calls `{method}`")).help(format!("did you mean `{meant}`?"));
                    error.at(Location::new(&definition.source, line))
                }));
            }
        }
        found
    }
}

fn check_global(GlobalUse { global, member, .. }: &GlobalUse, globals: &Table, location: &Location) -> Result<()> {
    let names = |table: &Table| {
        let keys =
            table.pairs::<Value, Value>().flatten().filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy()));
        keys.collect::<BTreeSet<_>>()
    };
    match (globals.raw_get(global.as_str()).unwrap_or_default(), member) {
        (Value::Nil, _) => {
            let nearest = || format!("declare it with `local`, or {}", suggest(global, names(globals)));
            let known = if global == "self" { advice::for_wrong_self(location) } else { advice::for_left_out(global) };
            Err(Diagnostic::error(format!("unknown global `{global}`")).help(known.unwrap_or_else(nearest)))
        }
        (Value::Table(table), Some(member)) if !table.contains_key(member.as_str()).unwrap_or(true) => {
            let known = advice::for_left_out(&format!("{global}.{member}"));
            let help = known.unwrap_or_else(|| suggest(member, names(&table)));
            Err(Diagnostic::error(format!("`{global}` has no `{member}`")).help(help))
        }
        _ => Ok(()),
    }
}
