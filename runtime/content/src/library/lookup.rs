//! Finding things in the loaded packs by name.

use std::rc::Rc;

use super::Content;
use crate::data::tree::Node;
use crate::diagnostic::name::Name;
use crate::diagnostic::source::{FileProblem, Source};
use crate::diagnostic::{Diagnostic, Location, Result, suggest};
use crate::files::kind::FileKind;
use crate::pack::{Pack, TextFile};

impl Content {
    /// Returns the names of all files of a kind, in load order.
    pub fn names_of(&self, kind: FileKind) -> Vec<Name> {
        let names = self
            .packs
            .iter()
            .flat_map(|pack| pack.paths().filter_map(|path| Some(Name::qualify(kind.name_at(path)?, &pack.name))));
        names.collect()
    }

    /// Returns where the game starts: in the main pack's scene or, if that is a mod with none, in that of the game that
    /// it depends on. None if there is no scene at all.
    pub fn start_scene(&self) -> Result<Option<Name>> {
        for pack in self.packs.iter().rev().filter(|pack| !self.is_mod(&pack.name)) {
            let main = Name::qualify("main", &pack.name);
            if let Some((name, origin)) = &pack.manifest.scene {
                self.check_exists(FileKind::Scene, name).map_err(|error| origin.blame(error))?;
                return Ok(Some(name.clone()));
            } else if self.check_exists(FileKind::Scene, &main).is_ok() {
                return Ok(Some(main));
            }
        }
        Ok(self
            .main()
            .paths()
            .any(|path| path.starts_with("scenes/"))
            .then(|| Name::qualify("main", &self.main().name)))
    }

    /// Returns the pack that is being played: the main pack or, if that is a mod with no scene to start in, its game.
    pub fn game(&self) -> &Pack {
        let has_start = |pack: &&Pack| pack.manifest.scene.is_some() || pack.files.contains_key("scenes/main.toml");
        self.packs.iter().rev().filter(|pack| !self.is_mod(&pack.name)).find(has_start).unwrap_or(self.main())
    }

    /// Returns the processor time that each of the game's scripts may take as it loads or builds a scene.
    pub fn load_limit(&self) -> std::time::Duration {
        const DEFAULT_SECONDS: f64 = 20.0;
        let own = self.packs.iter().filter(|pack| !self.is_mod(&pack.name));
        let seconds = own.filter_map(|pack| pack.manifest.load_seconds).reduce(f64::max);
        std::time::Duration::from_secs_f64(seconds.unwrap_or(DEFAULT_SECONDS))
    }

    /// Qualifies the name of a scene from the command line. A bare name may be of the game that a mod depends on.
    pub fn scene_named(&self, name: &str) -> Name {
        let mut candidates =
            self.packs.iter().rev().filter(|pack| !self.is_mod(&pack.name)).map(|pack| Name::qualify(name, &pack.name));
        candidates
            .find(|name| self.check_exists(FileKind::Scene, name).is_ok())
            .unwrap_or_else(|| Name::qualify(name, &self.main().name))
    }

    pub fn check_exists(&self, kind: FileKind, name: &Name) -> Result<()> {
        self.file(kind, name).map(drop)
    }

    /// Notes a file as a problem if it has been deleted as the game ran.
    pub fn note_if_deleted(&self, kind: FileKind, name: &Name) {
        if self.has_deleted_files() {
            // Looking a deleted file up is what notes it.
            self.check_exists(kind, name).ok();
        }
    }

    pub fn source(&self, kind: FileKind, name: &Name) -> Result<Rc<Source>> {
        self.file(kind, name)?.source()
    }

    /// Returns the file that a [`Source::label`] stands for.
    pub fn source_by_label(&self, label: &str) -> Option<Result<Rc<Source>>> {
        let (pack, path) = label.split_once('/')?;
        self.packs[*self.places.get(pack)?].source(path)
    }

    /// Returns the script at a path in a pack, given without its ending. For a folder, that is its `init` file.
    pub fn script_at(&self, pack: &str, stem: &str) -> Result<Rc<Source>> {
        let (folder, bare) = stem.split_at(stem.find('/').map_or(0, |slash| slash + 1));
        let endings = FileKind::Module.traits().2;
        let is_there = |stem: &str| endings.iter().any(|end| self.has_good(&format!("{pack}/{stem}{end}")));
        let init = if !is_there(stem) && is_there(&format!("{stem}/init")) { "/init" } else { "" };
        self.find(&Name::qualify(&format!("{pack}:{bare}{init}"), pack), ("module", folder, endings))?.source()
    }

    /// Returns the file, and then its patches.
    pub fn trees(&self, kind: FileKind, name: &Name) -> Result<Vec<Node>> {
        let file = self.file(kind, name)?;
        [file.tree()].into_iter().chain(self.patches.of(&*file.source()?).iter().map(|patch| patch.tree())).collect()
    }

    pub(crate) fn file(&self, kind: FileKind, name: &Name) -> Result<&TextFile> {
        self.find(name, kind.traits())
    }

    fn find(&self, name: &Name, (noun, folder, endings): (&str, &str, &[&str])) -> Result<&TextFile> {
        let pack = self.pack(name.pack())?;
        let path = |ending: &str| [folder, name.bare(), ending].concat();
        let files = || endings.iter().filter_map(|ending| pack.files.get(&path(ending)));
        let mut found = files().filter(|file| !file.is_deleted);
        match (found.next(), found.next()) {
            (Some(file), None) => Ok(file),
            (None, _) if let Some(deleted) = files().next() => {
                let source = deleted.source()?;
                self.note_problem(&source.label, FileProblem::Missing.diagnostic(&source));
                Ok(deleted)
            }
            (Some(first), Some(twin)) => {
                let [first, second] = [first, twin].map(|file| file.ending());
                let error = Diagnostic::error(format!("the {noun} `{name}` has both a .{first} and a .{second} file"));
                Err(error.at(Location::new(&twin.source()?, None)).help("keep one of them"))
            }
            (None, _) => {
                let error = format!("unknown {noun} `{name}`: there is no file {}/{}", pack.name, path(endings[0]));
                let known = pack
                    .paths()
                    .filter_map(|path| endings.iter().find_map(|end| path.strip_prefix(folder)?.strip_suffix(end)));
                let known: Vec<_> = known.collect();
                let owning_pack =
                    self.packs.iter().find(|other| endings.iter().any(|end| other.files.contains_key(&path(end))));
                Err(Diagnostic::error(error).help(match owning_pack {
                    Some(other) if folder == "lib/" => format!("did you mean `@{}/{}`?", other.name, name.bare()),
                    Some(other) => format!("did you mean `{}:{}`?", other.name, name.bare()),
                    None if known.is_empty() => "create that file".to_owned(),
                    None => suggest(name.bare(), known),
                }))
            }
        }
    }
}
