//! What is done to a game from outside as it is recorded: files that are saved, mods that come and go, and lines that
//! are typed at its console. A replay does the same at the same ticks.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use orrery_content::{AssetKind, Content, Diagnostic, FileProblem, Result, Save, Severity, Text};
use serde::{Deserialize, Serialize};

use crate::game::Game;

/// What a file held at some moment.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FileVersion {
    Missing,
    Text(String),
    /// The bytes of a model, in Base64.
    Bytes(String),
    /// A texture, a sound or a shader. What it holds changes nothing in the world, and so is not kept.
    Asset,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum InterventionKind {
    /// `before` is given with a file's first save alone.
    Save {
        pack: String,
        path: String,
        before: Option<FileVersion>,
        after: FileVersion,
        unchanged: bool,
    },
    /// The packs that are loaded from now on, and the mods that are turned off.
    Packs {
        loaded: Vec<String>,
        off: Vec<String>,
    },
    Console(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Intervention {
    /// The intervention came just before this tick.
    pub tick: u64,
    pub action: InterventionKind,
}

/// The interventions in a game that is being recorded.
pub(crate) struct Journal {
    pub(super) unwritten: Vec<Intervention>,
    /// The labels of the files that have been saved.
    saved: BTreeSet<Text>,
    /// What each model held as the recording began, by label. Its file no longer holds that by the time that a save is
    /// seen.
    models: BTreeMap<String, FileVersion>,
}

fn shapes_the_world(path: &str) -> bool {
    matches!(AssetKind::of(path), Some(AssetKind::Model | AssetKind::Font)) || path.ends_with(".bin")
}

/// Returns a file as the packs have it.
fn version_in(content: &Content, pack: &str, path: &str) -> FileVersion {
    let Ok(pack) = content.pack(pack) else { return FileVersion::Missing };
    match pack.source(path) {
        Some(_) if content.is_deleted(&format!("{}/{path}", pack.name)) => FileVersion::Missing,
        Some(source) => FileVersion::Text(source.map(|source| source.text.clone()).unwrap_or_default()),
        None if !pack.has_binary(path) => FileVersion::Missing,
        None if !shapes_the_world(path) => FileVersion::Asset,
        None => pack.bytes(path).map_or(FileVersion::Missing, |bytes| FileVersion::Bytes(STANDARD.encode(bytes))),
    }
}

impl FileVersion {
    /// Returns a save of this version, or None for an asset that the packs no longer have.
    fn to_save(&self, content: &Content, pack: &str, path: &str) -> Option<Save> {
        let save = |bytes: &[u8]| Save::new(pack.into(), path.to_owned(), bytes);
        match self {
            Self::Missing => Some(Save { text: Err(FileProblem::Missing), bytes: None, ..save(b"") }),
            Self::Text(text) => Some(save(text.as_bytes())),
            Self::Bytes(text) => Some(save(&STANDARD.decode(text).ok()?)),
            Self::Asset => Some(save(&content.pack(pack).ok()?.bytes(path).ok()?)),
        }
    }
}

impl Journal {
    pub(super) fn start(content: &Content) -> Self {
        let in_folders = content.packs().iter().filter(|pack| pack.folder().is_some());
        let paths = in_folders
            .flat_map(|pack| pack.asset_paths().filter(|it| shapes_the_world(it)).map(move |path| (&pack.name, path)));
        let models = paths.map(|(pack, path)| (format!("{pack}/{path}"), version_in(content, pack, path))).collect();
        Self { unwritten: Vec::new(), saved: BTreeSet::new(), models }
    }

    /// Notes that a file was saved just before `tick`. `content` is as it was before the save.
    pub fn note_save(&mut self, tick: u64, content: &Content, save: &Save) {
        let label = save.label();
        let first = || self.models.remove(&*label).unwrap_or_else(|| version_in(content, &save.pack, &save.path));
        let before = self.saved.insert(label.clone()).then(first);
        let on_disk = || content.pack(&save.pack).ok()?.bytes_on_disk(&save.path);
        let after = match &save.text {
            Err(FileProblem::Missing) => FileVersion::Missing,
            _ if !save.is_asset() => FileVersion::Text(save.text.clone().unwrap_or_default()),
            _ if !shapes_the_world(&save.path) => FileVersion::Asset,
            _ => FileVersion::Bytes(
                STANDARD.encode(save.bytes.as_deref().map(Vec::from).or_else(on_disk).unwrap_or_default()),
            ),
        };
        let (pack, path) = (save.pack.to_string(), save.path.clone());
        let action = InterventionKind::Save { pack, path, before, after, unchanged: save.unchanged };
        self.unwritten.push(Intervention { tick, action });
    }

    /// Notes that the packs changed from `old` to `new` just before `tick`.
    pub fn note_packs(&mut self, tick: u64, old: &Content, new: &Content) {
        // A new version of a mod comes to the same as saves of the files in which it differs.
        for (new_pack, old_pack) in new.packs().iter().filter_map(|pack| Some((pack, old.pack(&pack.name).ok()?))) {
            let (pack, paths) = (&new_pack.name, new_pack.paths().chain(old_pack.paths()).collect::<BTreeSet<_>>());
            let versions = paths.into_iter().map(|path| (path, version_in(new, pack, path)));
            for (path, version) in versions.filter(|(path, version)| *version != version_in(old, pack, path)) {
                if let Some(save) = version.to_save(new, pack, path) {
                    self.note_save(tick, old, &save);
                }
            }
        }
        let loaded = new.packs().iter().map(|pack| pack.name.to_string()).collect();
        let off = new.turned_off().iter().map(ToString::to_string).collect();
        self.unwritten.push(Intervention { tick, action: InterventionKind::Packs { loaded, off } });
    }

    /// Notes that a line was typed at the console just before `tick`.
    pub fn note_typed(&mut self, tick: u64, code: &str) {
        self.unwritten.push(Intervention { tick, action: InterventionKind::Console(code.to_owned()) });
    }
}

/// The interventions of a recording that is being played.
#[derive(Clone)]
pub(super) struct Playback {
    interventions: Vec<Intervention>,
    /// Every pack that was found, with its files as they are now.
    present: Content,
}

impl Playback {
    /// Returns the playback, and a note for each file that has changed. A file that has changed since the recording
    /// takes the place of its last save, so that a fix is played too.
    pub fn new(mut interventions: Vec<Intervention>, present: &Content) -> (Self, Vec<Diagnostic>) {
        let mut files = BTreeMap::<(String, String), (Vec<FileVersion>, &mut FileVersion)>::new();
        for intervention in &mut interventions {
            if let InterventionKind::Save { pack, path, before, after, .. } = &mut intervention.action {
                let mut versions =
                    files.remove(&(pack.clone(), path.clone())).map(|(versions, _)| versions).unwrap_or_default();
                versions.extend(before.clone().into_iter().chain([after.clone()]));
                files.insert((pack.clone(), path.clone()), (versions, after));
            }
        }
        let mut notes = Vec::new();
        for ((pack, path), (versions, last)) in files.into_iter().filter(|((pack, _), _)| present.has_pack(pack)) {
            let now = version_in(present, &pack, &path);
            if !versions.contains(&now) {
                *last = now;
                let note = format!(
                    "{pack}/{path} has changed since the recording, and takes the place of its last save there"
                );
                notes.push(Diagnostic::new(Severity::Note, note));
            }
        }
        (Self { interventions, present: present.clone() }, notes)
    }

    fn first_saves(&self) -> impl Iterator<Item = (&str, &str, &FileVersion)> {
        let firsts = self.interventions.iter().filter_map(|intervention| match &intervention.action {
            InterventionKind::Save { pack, path, before: Some(before), .. } => {
                Some((pack.as_str(), path.as_str(), before))
            }
            _ => None,
        });
        firsts.filter(|(pack, ..)| self.present.has_pack(pack))
    }

    /// Returns every pack that was found, with each file that was saved as it was before that.
    fn originals(&self) -> Result<Content> {
        let (mut content, mut firsts) = (self.present.clone(), self.first_saves().collect::<Vec<_>>());
        firsts.sort_by_key(|(_, path, _)| path.starts_with("patches/"));
        for (pack, path, before) in firsts.into_iter().filter(|(.., before)| **before != FileVersion::Asset) {
            match before.to_save(&content, pack, path).filter(|save| !save.is_deletion()) {
                Some(save) if save.is_asset() => drop(content.replace_asset(&save)),
                Some(save) if let Ok(source) = save.source() => content.replace(source)?,
                _ => content.forget(pack, path)?,
            }
        }
        Ok(content)
    }

    /// Returns the packs as the recording began. `at_start` are the names of those that were loaded then.
    pub fn starting_content(&self, at_start: &[&str], off: &[Text]) -> Result<Content> {
        let comes_later = |name: &str| {
            let has_it = |it: &Intervention| match &it.action {
                InterventionKind::Packs { loaded, .. } => loaded.iter().any(|it| it == name),
                _ => false,
            };
            !at_start.contains(&name) && self.interventions.iter().any(has_it)
        };
        let mut all = self.originals()?;
        all.switch_mods(&at_start.iter().map(|&name| name.into()).collect::<Vec<_>>(), off)?;
        all.with_only(|name| !comes_later(name), &all)
    }

    /// Does what was done just before the game's next tick.
    pub fn play(&self, game: &Game) -> Result<()> {
        let tick = game.ticks_run() + 1;
        let due = self.interventions[self.interventions.partition_point(|it| it.tick < tick)..].iter();
        for intervention in due.take_while(|it| it.tick == tick) {
            match &intervention.action {
                InterventionKind::Save { pack, path, after, unchanged, .. } => {
                    if let Some(save) = after.to_save(&self.present, pack, path) {
                        game.save(Save { unchanged: *unchanged, ..save });
                    }
                }
                InterventionKind::Packs { loaded, off } => {
                    let mut all = self.originals()?;
                    let names = |list: &[String]| list.iter().map(|name| name.as_str().into()).collect::<Vec<_>>();
                    all.switch_mods(&names(loaded), &names(off))?;
                    game.change_packs(all.with_only(|name| loaded.iter().any(|it| it == name), &game.content())?);
                }
                InterventionKind::Console(code) => drop(game.evaluate(code)),
            }
        }
        Ok(())
    }

    /// Brings the files that were saved up to what they are now.
    pub fn hand_over(&self, game: &Game) {
        for (pack, path, _) in self.first_saves() {
            let now = version_in(&self.present, pack, path);
            if let Some(save) =
                now.to_save(&self.present, pack, path).filter(|_| now != version_in(&game.content(), pack, path))
            {
                game.save(save);
            }
        }
    }
}
