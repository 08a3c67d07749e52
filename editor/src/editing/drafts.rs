//! Unsaved work, kept in the data folder so that it outlives a crash.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use orrery_content::{Diagnostic, Name, Result, writing};
use serde::{Deserialize, Serialize};

use super::Editor;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Draft {
    format: u32,
    scene: String,
    /// The unsaved files, by their paths in the pack.
    files: BTreeMap<String, DraftFile>,
}

#[derive(Serialize, Deserialize)]
struct DraftFile {
    /// The file that the edits were made to, if there was one.
    base: Option<String>,
    text: String,
}

/// One editor's draft. Each editor that is open on a pack has its own, which it holds by a lock.
pub struct Drafts {
    path: PathBuf,
    _lock: File,
    /// The editor's revision when the draft was last written.
    kept: u64,
}

impl Drafts {
    pub fn claim(data: &Path, editor: &Editor) -> Result<Self> {
        let pack = editor.stored.main();
        let place = xxhash_rust::xxh3::xxh3_64(pack.location_text().as_bytes());
        let mut free = Vec::new();
        for number in 1.. {
            let path = data.join(&*pack.name).join("drafts").join(format!("{place:016x}-{number}.json"));
            let is_new = !path.with_extension("lock").exists();
            if is_new && !free.is_empty() {
                break;
            }
            let lock = writing::open_lock(&path).map_err(|error| writing::cannot_write(&path, &error))?;
            // Where there are no locks, two editors share one draft.
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                free.push(Self { path, _lock: lock, kept: editor.revision });
            }
        }
        Ok(free.swap_remove(free.iter().position(|drafts| drafts.path.exists()).unwrap_or(0)))
    }

    /// Brings back what an editor left unsaved, as a step that can be undone. False if there was nothing.
    pub fn recover(&self, editor: &mut Editor) -> Result<bool> {
        let Ok(bytes) = std::fs::read(&self.path) else { return Ok(false) };
        let draft = serde_json::from_slice::<Draft>(&bytes).ok().filter(|draft| draft.format == FORMAT);
        let restored = draft.ok_or_else(|| Diagnostic::error("it is damaged, or from a newer Orrery"));
        restored.and_then(|draft| restore(editor, draft)).map(|()| true).map_err(|error| {
            let free = writing::first_free(|number| self.path.with_extension(format!("kept-{number}")));
            let aside = std::fs::rename(&self.path, &free).map_or(&self.path, |()| &free);
            Diagnostic::error(format!("unsaved work cannot be brought back: {}", error.message))
                .help(format!("its text is in {}", aside.display()))
        })
    }

    pub fn is_behind(&self, editor: &Editor) -> bool {
        self.kept != editor.revision
    }

    pub fn keep(&mut self, editor: &Editor) -> Result<()> {
        self.kept = editor.revision;
        let changed = editor.files.iter().filter(|(_, file)| file.is_changed);
        let files = changed
            .map(|(path, file)| (path.clone(), DraftFile { base: file.stored.clone(), text: file.document.text() }));
        let draft = Draft { format: FORMAT, scene: editor.scene().to_string(), files: files.collect() };
        if draft.files.is_empty() {
            self.discard();
            return Ok(());
        }
        writing::write_file(&self.path, &serde_json::to_vec(&draft).unwrap_or_default())
    }

    pub fn discard(&self) {
        std::fs::remove_file(&self.path).ok();
    }
}

fn restore(editor: &mut Editor, draft: Draft) -> Result<()> {
    editor.show_scene(&Name::qualify(&draft.scene, ""))?;
    editor.edit("Recover unsaved work", |editor| {
        draft.files.iter().try_for_each(|(path, DraftFile { base, text })| {
            orrery_content::Content::check_path(path)?;
            let file = editor.open_path(path)?;
            file.has_conflict = file.stored.as_ref().is_some_and(|now| Some(now) != base.as_ref() && now != text);
            file.document.replace_text(text)
        })
    })
}
