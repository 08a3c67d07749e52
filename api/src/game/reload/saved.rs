//! Bringing a saved game up to date with the packs, as if all that has changed since had been saved as it ran.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Blueprint, Content, Diagnostic, FileKind, ModelDigests, Name, NamedBlueprint, Result, Text};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FollowUp, Reloader};
use crate::machine::save_file::refusal;
use crate::play::scene_state::SpawnSource;
use crate::vm::heap::{Finding, Findings};
use crate::vm::{LOADED_TEXT, raw};

/// What the packs were when a game was saved.
#[derive(Serialize, Deserialize)]
pub(in crate::game) struct SavedPacks {
    pub(super) versions: BTreeMap<Text, String>,
    /// A hash of each file that had been run, with its patches.
    files: BTreeMap<Text, u64>,
    pub models: ModelDigests,
}

/// A saved game that is being brought up to date.
pub(super) struct Update<'a> {
    pub packs: &'a SavedPacks,
    changed_models: &'a [Name],
    /// What cannot be carried over. Each message follows "was loaded without".
    losses: RefCell<Vec<Diagnostic>>,
}

fn digest_of(content: &Content, label: &str) -> Option<u64> {
    let source = content.source_by_label(label)?.ok()?;
    let patches = content.patches_of(&source).unwrap_or_default();
    let texts = [&source].into_iter().chain(&patches).flat_map(|it| [&*it.label, &it.text]);
    Some(texts.fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash)))
}

impl SavedPacks {
    pub fn of<'a>(content: &Content, loaded: impl Iterator<Item = &'a Text>, models: ModelDigests) -> Self {
        Self {
            versions: content.packs().iter().map(|pack| (pack.name.clone(), pack.version())).collect(),
            files: loaded.map(|label| (label.clone(), digest_of(content, label).unwrap_or(0))).collect(),
            models,
        }
    }

    /// Refuses a game that a newer version saved, since nothing can undo that version's `onUpgrade`.
    pub fn check_not_newer(&self, slot: &str, content: &Content) -> Result<()> {
        let game = content.game();
        match self.versions.get(&game.name).filter(|saved| game.is_older_than(saved)) {
            Some(saved) => {
                let problem = format!("is from version {saved} of `{}`, and this is {}", game.name, game.version());
                Err(refusal(slot, &problem, "update the game"))
            }
            None => Ok(()),
        }
    }
}

impl Update<'_> {
    fn lose(&self, what: String, help: &str) {
        self.losses.borrow_mut().push(Diagnostic::error(what).help(help));
    }
}

impl Reloader {
    /// Brings a game that has just been loaded up to date. Returns what could not be carried over.
    pub fn take_up_saved(&self, packs: &SavedPacks, changed_models: &[Name], findings: &Findings) -> Vec<Diagnostic> {
        let (update, content) =
            (Update { packs, changed_models, losses: RefCell::default() }, self.play.packs.content());
        let has_dropped = self.drop_what_has_gone(&update, &content);

        let mut outdated: BTreeSet<_> = packs
            .files
            .iter()
            .filter(|(label, it)| digest_of(&content, label) != Some(**it))
            .map(|(it, _)| it.clone())
            .collect();
        // A saved game holds no code, so a file that has compiled some must do so again.
        let compilers =
            findings.iter().filter(|it| it.0 == Finding::Chunk).filter_map(|it| it.1.strip_suffix(LOADED_TEXT));
        outdated.extend(compilers.map(Text::from));
        for gone in outdated.clone().iter().filter(|label| !content.has_good(label)) {
            let files = &mut *self.play.state.files.borrow_mut();
            files.loaded.shift_remove(gone);
            outdated.extend(files.requirers.remove(gone).unwrap_or_default());
        }
        outdated.iter().filter_map(|label| content.source_by_label(label)?.ok()).for_each(|it| self.queue_again(&it));
        self.apply_saves(&content, has_dropped, Some(&update));
        self.play.scenes.update_autoloads();
        update.losses.into_inner()
    }

    /// Takes out the packs and the behaviours that are no longer there. Returns whether there were any.
    fn drop_what_has_gone(&self, update: &Update, content: &Content) -> bool {
        let (play, behaviours) = (&self.play, self.play.state.behaviours.ranked());
        let is_gone = |name: &Name| content.source(FileKind::Behaviour, name).is_err();
        for behaviour in behaviours.iter().filter(|it| is_gone(&it.name)) {
            if content.has_pack(behaviour.name.pack()) && !behaviour.instances().is_empty() {
                update.lose(format!("the behaviour `{}`, whose file has gone", behaviour.name), "put the file back");
            }
            for instance in behaviour.instances() {
                // Its `onDestroy` has gone too.
                instance.rest();
                play.lifecycle.remove_behaviour(instance.object, &behaviour.name);
            }
        }
        play.state.behaviours.forget(is_gone);
        for (name, version) in &update.packs.versions {
            if !content.has_pack(name) {
                update.lose(
                    format!("the mod `{name}` {version}, and all that it had made"),
                    "put the mod back, and load it again",
                );
                self.unload(name);
                raw::disarm_functions_of(&play.vm, name).ok();
            }
        }
        !update.losses.borrow().is_empty()
    }

    /// Applies what has changed in the scene, the prefabs and the models in use. Returns whether anything has.
    pub(super) fn update_saved_objects(&self, update: &Update, follow_up: &mut FollowUp) -> bool {
        let content = self.play.packs.content();
        let (mut files, mut models) = (Vec::new(), update.changed_models.to_vec());
        {
            let scene_state = &mut *self.play.state.scene_state.borrow_mut();
            let spawned = scene_state.spawned.iter().map(|(_, it)| (it.source.clone(), it.built.blueprint.clone()));
            let known = scene_state.prefabs.iter().map(|(name, it)| (SpawnSource::Prefab(name.clone()), it.clone()));
            let (mut seen, mut gone) = (BTreeSet::new(), BTreeSet::new());
            for (source, saved) in spawned.chain(known).filter(|(_, saved)| seen.insert(Rc::as_ptr(saved))) {
                let present = match &source {
                    SpawnSource::Prefab(name) => content.prefab(name),
                    SpawnSource::Description(description) => content.describe(description),
                };
                match present {
                    Ok(present) if present.is_same_as(&saved) => {}
                    Ok(_) => note_sources(&saved, &content, &mut files, &mut models),
                    Err(_) => gone.extend(saved.prefabs.first().cloned()),
                }
            }
            let is_in_use = |name: &&Name| {
                scene_state.spawned.iter().any(|(_, it)| it.built.blueprint.prefabs.first() == Some(name))
            };
            for name in gone.iter().filter(is_in_use).filter(|name| content.has_pack(name.pack())) {
                update.lose(
                    format!("the prefab `{name}`, which has gone or is broken"),
                    "its objects play on as they were",
                );
            }
            scene_state.prefabs.retain(|name, _| !gone.contains(name));
            // Such objects have nothing left to follow.
            let orphans = scene_state
                .spawned
                .iter()
                .filter(|(_, it)| it.built.blueprint.prefabs.first().is_some_and(|it| gone.contains(it)));
            for object in orphans.map(|(object, _)| *object).collect::<Vec<_>>() {
                scene_state.spawned.remove(object);
            }

            if let Some(current) = &mut scene_state.current {
                match content.scene(&current.name) {
                    Ok(it)
                        if it.gravity == current.scene.gravity
                            && NamedBlueprint::are_same(&it.objects, &current.scene.objects) =>
                    {
                        current.scene = Rc::new(it);
                    }
                    Ok(_) => files.push((FileKind::Scene, current.name.clone())),
                    Err(_) => update.lose(
                        format!("the scene `{}`, which has gone or is broken", current.name),
                        "its objects play on as they were",
                    ),
                }
            }
        }
        let has_changes = !(files.is_empty() && models.is_empty());
        if has_changes && let Err(error) = self.update_objects(&files, &models, follow_up) {
            let message = format!("the changes to its scene and its prefabs: {}", error.message);
            update.losses.borrow_mut().push(Diagnostic { message, ..error });
        }
        has_changes
    }
}

/// Notes as changed the prefabs and the models that a blueprint was made from, at any depth.
fn note_sources(blueprint: &Blueprint, content: &Content, files: &mut Vec<(FileKind, Name)>, models: &mut Vec<Name>) {
    for name in &blueprint.prefabs {
        // What is no longer a prefab still marks its objects as outdated, as a model does.
        if content.check_exists(FileKind::Prefab, name).is_ok() {
            files.push((FileKind::Prefab, name.clone()))
        } else {
            models.push(name.clone())
        }
    }
    blueprint.children.iter().for_each(|child| note_sources(&child.blueprint, content, files, models));
}
