//! Files that are deleted while the game runs. One is an error only for as long as the game still uses it.

use std::rc::Rc;

use orrery_content::{Blueprint, Flaw, Kind, Name, Save, Source};

use crate::Game;

impl Game {
    /// Takes the deletions of scripts and data out of the queue, and returns whether there were any.
    pub(super) fn apply_deletions(&self) -> bool {
        let before = self.content();
        let is_deletion = |save: &Save| {
            save.is_deletion() && !save.is_asset() && save.path != "pack.toml" && before.has_good(&save.label())
        };
        let deletions: Vec<_> = self.reloads.borrow_mut().queued.extract_if(.., |_, save| is_deletion(save)).collect();
        let mut outdated = Vec::new();
        for (label, save) in &deletions {
            self.reloads.borrow_mut().rejected.remove(label);
            self.report.borrow_mut().clear_file_error(label);
            Rc::make_mut(&mut self.content.borrow_mut()).delete(&save.pack, &save.path).ok();
            let source = before.labelled(label).and_then(Result::ok);
            outdated.extend(source.and_then(|patch| before.target_of(&patch).ok()?).map(|target| target.label.clone()));
            // A script that has only changed its ending is found anew by the files that require it.
            let twin = label.strip_suffix('u').map_or_else(|| format!("{label}u"), String::from);
            if before.labelled(&twin).is_some() || self.reloads.borrow().queued.contains_key(&*twin) {
                outdated.extend(self.scripts.borrow().requirers.get(label).into_iter().flatten().cloned());
            }
        }
        let content = self.content();
        for source in outdated.iter().filter(|it| !content.is_deleted(it)).filter_map(|it| content.labelled(it)?.ok()) {
            self.queue_again(&source);
        }
        !deletions.is_empty()
    }

    /// Has a file take effect again as it is, unless a save of it is waiting.
    pub(super) fn queue_again(&self, source: &Source) {
        let save = Save::new(source.pack.clone(), source.path().to_owned(), source.text.as_bytes());
        self.reloads.borrow_mut().queued.entry(save.label()).or_insert(save);
    }

    /// Notes as a problem each deleted file that the running scene, a prefab in use or a loaded script needs. Any other
    /// is noted if it is ever asked for.
    pub(super) fn note_deleted_files_in_use(&self) {
        let content = self.content();
        if !content.has_deleted_files() {
            return;
        }
        let stage = self.stage.borrow();
        let scene = stage.running.as_ref().and_then(|running| content.scene(&running.name).ok());
        let is_there = |name: &&Name| !content.is_deleted(&format!("{}/prefabs/{}.toml", name.pack(), name.bare()));
        let prefabs = stage.prefabs.keys().filter(is_there).chain(content.autoloads().map(|(name, _)| name));
        let entries = scene.into_iter().flat_map(|scene| scene.objects).map(|entry| entry.blueprint);
        for blueprint in entries.chain(prefabs.filter_map(|name| content.prefab(name).ok())) {
            self.note_deleted_parts(&blueprint);
        }
        for (label, requirers) in self.scripts.borrow().requirers.iter().filter(|(label, _)| content.is_deleted(label))
        {
            if let Some(Ok(source)) =
                content.labelled(label).filter(|_| requirers.iter().any(|it| !content.is_deleted(it)))
            {
                content.note_problem(label, Flaw::Missing.diagnostic(&source));
            }
        }
    }

    /// Notes the deleted prefabs and behaviours that a blueprint is made from.
    pub(crate) fn note_deleted_parts(&self, blueprint: &Blueprint) {
        blueprint.any(&|part| {
            part.prefabs.iter().for_each(|name| self.note_if_deleted(Kind::Prefab, name));
            part.behaviours.iter().for_each(|it| self.note_if_deleted(Kind::Behaviour, &it.behaviour));
            false
        });
    }

    pub(crate) fn note_if_deleted(&self, kind: Kind, name: &Name) {
        let content = self.content.borrow();
        if content.has_deleted_files() {
            // Looking a deleted file up is what notes it.
            content.check_exists(kind, name).ok();
        }
    }
}
