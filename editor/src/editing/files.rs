//! The files that are being edited: opening them, saving them, and what others do to them meanwhile.

use std::path::Path;

use orrery_content::{Content, Diagnostic, FileKind, Name, Result, Save, writing};

use super::{Editor, check_file_name};
use crate::text::Document;

pub(crate) struct OpenFile {
    pub document: Document,
    /// The text on disk when the file was last read or written. None if there was no file.
    pub stored: Option<String>,
    /// Whether the file did not exist when it was opened. If it is then left empty, saving leaves no file.
    is_new: bool,
    /// The document differs from `stored`.
    pub is_changed: bool,
    /// Something else has been stored since, and the designer has yet to choose.
    pub has_conflict: bool,
}

impl OpenFile {
    pub fn note_change(&mut self) {
        self.is_changed = self.document.text() != self.stored.as_deref().unwrap_or_default();
    }
}

impl Editor {
    /// Returns the path of the file in which something is edited: its own, or for another pack's, a patch.
    pub(crate) fn open_file(&mut self, kind: FileKind, name: &Name) -> Result<String> {
        let path = self.path_for(kind, name);
        self.open_path(&path).map(|_| path)
    }

    pub(crate) fn path_for(&self, kind: FileKind, name: &Name) -> String {
        let is_own = *name.pack() == *self.stored.main().name;
        if is_own { kind.path_of(name) } else { format!("patches/{}/{}", name.pack(), kind.path_of(name)) }
    }

    pub(crate) fn open_path(&mut self, path: &str) -> Result<&mut OpenFile> {
        if !self.files.contains_key(path) {
            let (pack, stored) = (self.stored.main(), self.stored.main().exact_text(path)?);
            let document = Document::parse(&pack.name, path, stored.as_deref().unwrap_or_default())?;
            self.files.insert(
                path.to_owned(),
                OpenFile { document, is_new: stored.is_none(), stored, is_changed: false, has_conflict: false },
            );
        }
        Ok(self.files.get_mut(path).expect("it is open"))
    }

    /// Begins the file of something new in the main pack, and returns its name.
    pub(crate) fn create(&mut self, kind: FileKind, bare: &str, text: &str) -> Result<Name> {
        check_file_name(bare)?;
        let name = Name::qualify(bare, &self.stored.main().name);
        if self.content.names_of(kind).iter().any(|known| known.text().eq_ignore_ascii_case(name.text())) {
            return Err(Diagnostic::error(format!("there is a `{name}` already")).help("choose another name"));
        }
        self.open_path(&kind.path_of(&name))?.document.replace_text(text)?;
        self.content = self.with_edits_so_far(false)?;
        Ok(name)
    }

    /// Returns the packs as they would be after a save. The scene's file may be large, so its edits are included only
    /// with `of_scene`.
    pub fn with_edits(&self, of_scene: bool) -> Result<Content> {
        let mut content = self.stored.clone();
        for (_, file) in
            self.files.iter().filter(|(path, file)| file.is_changed && (of_scene || **path != self.level.path))
        {
            content.replace(file.document.source())?;
        }
        Ok(content)
    }

    /// Does what [`Self::with_edits`] does, in the middle of an operation, whose changes have not been noted yet.
    pub(crate) fn with_edits_so_far(&mut self, of_scene: bool) -> Result<Content> {
        self.files.values_mut().for_each(OpenFile::note_change);
        self.with_edits(of_scene)
    }

    /// Returns the packs without the edits.
    pub fn stored(&self) -> &Content {
        &self.stored
    }

    /// Returns the paths of the files with edits that are not saved.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(_, file)| file.is_changed).map(|(path, _)| &**path)
    }

    /// Returns the path of a file that was changed both in the editor and outside it, if there is one.
    pub fn conflict(&self) -> Option<&str> {
        self.files.iter().find(|(_, file)| file.has_conflict).map(|(path, _)| &**path)
    }

    /// Returns why a file on disk cannot be loaded into the editor, if it cannot.
    pub fn problem_in_stored(&self, path: &str) -> Option<Diagnostic> {
        let pack = self.stored.main();
        pack.exact_text(path).and_then(|text| Document::parse(&pack.name, path, &text.unwrap_or_default())).err()
    }

    /// Writes each changed file whole or not at all, and the scene's last, after what it may name.
    pub fn save(&mut self) -> Result<()> {
        let Some(folder) = self.stored.main().folder().map(Path::to_owned) else {
            return Err(Diagnostic::error("a bundled or zipped pack cannot be changed").help("save a copy of it"));
        };
        let mut paths: Vec<_> = self.unsaved().map(String::from).collect();
        paths.sort_by_key(|path| path.contains("scenes/"));
        for path in paths {
            let (now, place) = (self.stored.main().exact_text(&path)?, orrery_content::on_disk(&folder, &path));
            let file = self.open_path(&path)?;
            let (text, source) = (file.document.text(), file.document.source());
            if now.is_some() && now != file.stored && now.as_ref() != Some(&text) {
                file.has_conflict = true;
                return Err(
                    Diagnostic::error(format!("{path} was changed outside the editor")).help("choose which to keep")
                );
            }
            if file.is_new && text.is_empty() {
                now.map_or(Ok(()), |_| std::fs::remove_file(&place))
                    .map_err(|error| writing::cannot_write(&place, &error))?;
                (file.stored, file.is_changed) = (None, false);
                self.stored = self.request.open()?;
                self.rebuild()?;
                continue;
            }
            writing::write_file(&place, text.as_bytes())?;
            (file.stored, file.is_changed, file.has_conflict) = (Some(text), false, false);
            self.stored.replace(source)?;
        }
        self.revision += 1;
        Ok(())
    }

    /// Writes the whole pack, with the edits, into a new folder, and goes on editing there.
    pub fn save_copy(&mut self, folder: &Path) -> Result<()> {
        writing::check_is_new(folder)?;
        self.stored.main().copy_to(folder)?;
        self.request.pack = folder.to_owned();
        self.stored = self.request.open()?;
        self.save().and_then(|()| self.rebuild())
    }

    /// Hears of files that have changed on disk. Each is taken in, unless it has unsaved edits.
    pub fn note_saves(&mut self, saves: &[Save]) -> Result<()> {
        let main = self.stored.main();
        let is_own_save = |save: &Save| {
            let file = self.files.get(&save.path).filter(|_| save.pack == main.name);
            file.is_some_and(|file| main.exact_text(&save.path).is_ok_and(|now| now == file.stored))
        };
        if saves.iter().all(is_own_save) {
            return Ok(());
        }
        self.stored = self.request.open()?;
        let mut outcome = Ok(());
        for path in self.files.keys().cloned().collect::<Vec<_>>() {
            let (now, is_shown) = (self.stored.main().exact_text(&path), path == self.level.path);
            let file = self.open_path(&path)?;
            match now {
                Ok(now) if now == file.stored => file.has_conflict = false,
                // What is shown or changed outlives its file, as unsaved work.
                Ok(None) if !is_shown && !file.is_changed => {
                    file.is_new = true;
                    outcome = outcome.and(self.load_stored(&path));
                }
                Ok(None) => (file.stored, file.is_changed, file.has_conflict) = (None, true, false),
                Ok(Some(now)) if !file.is_changed || now == file.document.text() => {
                    outcome = outcome.and(self.load_stored(&path))
                }
                _ => file.has_conflict = true,
            }
        }
        self.rebuild().and(outcome)
    }

    /// Replaces a document with what is stored, as a step that can be undone.
    pub fn load_stored(&mut self, path: &str) -> Result<()> {
        let now = self.stored.main().exact_text(path)?;
        self.edit("Change from outside", |editor| {
            let file = editor.open_path(path)?;
            file.document.replace_text(now.as_deref().unwrap_or_default())?;
            (file.stored, file.has_conflict) = (now, false);
            Ok(())
        })
    }

    /// Lets the next save replace what is stored. One undo brings that up; if it is not valid TOML, it is copied
    /// beside the file, with `.theirs` and a number after its name.
    pub fn keep_own(&mut self, path: &str) -> Result<()> {
        let (own, now) = (self.open_path(path)?.document.text(), self.stored.main().exact_text(path));
        if let (Err(_), Some(folder)) = (self.load_stored(path), self.stored.main().folder()) {
            let aside =
                writing::first_free(|number| orrery_content::on_disk(folder, &format!("{path}.theirs{number}")));
            std::fs::copy(folder.join(path), &aside).map_err(|error| writing::cannot_write(&aside, &error))?;
        }
        self.edit("Keep my version", |editor| {
            let file = editor.open_path(path)?;
            (file.stored, file.has_conflict) = (now.unwrap_or_default(), false);
            file.document.replace_text(&own)
        })
    }
}
