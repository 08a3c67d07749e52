//! Files that are deleted while the game runs. One is an error only for as long as the game still uses it.

use orrery_content::{FileProblem, Name, Result, Save, Source};

use super::Reloader;

impl Reloader {
    /// Takes the deletions of scripts and data out of the queue, and returns whether there were any.
    pub(super) fn apply_deletions(&self) -> bool {
        let before = self.play.packs.content();
        let is_deletion = |save: &Save| {
            save.is_deletion() && !save.is_asset() && save.path != "pack.toml" && before.has_good(&save.label())
        };
        let deletions: Vec<_> = self.pending.borrow_mut().queued.extract_if(.., |_, save| is_deletion(save)).collect();
        let mut outdated = Vec::new();
        for (label, save) in &deletions {
            self.pending.borrow_mut().rejected.remove(label);
            self.play.report.borrow_mut().clear_file_error(label);
            self.play.packs.edit(|content| content.delete(&save.pack, &save.path)).ok();
            let source = before.source_by_label(label).and_then(Result::ok);
            outdated.extend(source.and_then(|patch| before.target_of(&patch).ok()?).map(|target| target.label.clone()));
            // A file that has only changed its ending is found anew by the files that require it.
            let stem = label.rsplit_once('.').map_or(&**label, |(stem, _)| stem);
            let mut twins = ["lua", "luau", "toml", "json", "csv"].map(|ending| format!("{stem}.{ending}")).into_iter();
            let is_there =
                |twin: &str| before.source_by_label(twin).is_some() || self.pending.borrow().queued.contains_key(twin);
            if twins.any(|twin| *twin != **label && is_there(&twin)) {
                outdated.extend(self.play.state.files.borrow().requirers.get(label).into_iter().flatten().cloned());
            }
        }
        let content = self.play.packs.content();
        for source in
            outdated.iter().filter(|it| !content.is_deleted(it)).filter_map(|it| content.source_by_label(it)?.ok())
        {
            self.queue_again(&source);
        }
        !deletions.is_empty()
    }

    /// Has a file take effect again as it is, unless a save of it is waiting.
    pub(super) fn queue_again(&self, source: &Source) {
        let save = Save::new(source.pack.clone(), source.path().to_owned(), source.text.as_bytes());
        self.pending.borrow_mut().queued.entry(save.label()).or_insert(save);
    }

    /// Notes as a problem each deleted file that the running scene, a prefab in use or a loaded script needs. Any other
    /// is noted if it is ever asked for.
    pub(super) fn note_deleted_files_in_use(&self) {
        let content = self.play.packs.content();
        if !content.has_deleted_files() {
            return;
        }
        let scene_state = self.play.state.scene_state.borrow();
        let scene = scene_state.current.as_ref().and_then(|running| content.scene(&running.name).ok());
        let is_there = |name: &&Name| !content.is_deleted(&format!("{}/prefabs/{}.toml", name.pack(), name.bare()));
        let prefabs = scene_state.prefabs.keys().filter(is_there).chain(content.autoloads().map(|(name, _)| name));
        let entries = scene.into_iter().flat_map(|scene| scene.objects).map(|entry| entry.blueprint);
        for blueprint in entries.chain(prefabs.filter_map(|name| content.prefab(name).ok())) {
            content.note_deleted_parts(&blueprint);
        }
        for (label, requirers) in
            self.play.state.files.borrow().requirers.iter().filter(|(label, _)| content.is_deleted(label))
        {
            if let Some(Ok(source)) =
                content.source_by_label(label).filter(|_| requirers.iter().any(|it| !content.is_deleted(it)))
            {
                content.note_problem(label, FileProblem::Missing.diagnostic(&source));
            }
        }
    }
}
