//! The [`Editor`] and its operations, one file for each kind.
//!
//! This folder may use every other module of the crate.

pub(crate) mod drafts;
mod files;
mod history;
mod importing;
pub(crate) mod inspecting;
pub(crate) mod keys;
mod materials;
mod objects;
pub(crate) mod retype;
pub(crate) mod transforms;

use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_api::host::Host;
use orrery_api::preview::Preview;
use orrery_content::{Content, Diagnostic, FileKind, LoadRequest, Name, NamedBlueprint, Node, Result, Scene, Text};
use orrery_sim::Transform;

use self::files::OpenFile;
use self::history::History;
use crate::level::{self, Address, Level, LevelChanges, OBJECTS};
use crate::scene_view::SceneView;
use crate::spec::Specs;
use crate::text::{self, Document};
use crate::values;

const NEW_SCENE: &str = "sky = \"std:stars\"\npost = { bloom = 1 }\n";

/// One open pack, with the scene that is being edited, the selection and the undo history.
pub struct Editor {
    host: Host,
    request: LoadRequest,
    /// The packs as they are stored.
    stored: Content,
    /// The same, with the edits to every file but the scene's.
    content: Content,
    /// The open files, by their paths in the main pack.
    files: BTreeMap<String, OpenFile>,
    history: History,
    level: Level,
    specs: Specs,
    pub scene_view: SceneView,
    /// What the stage has yet to show.
    changes: LevelChanges,
    /// The scene's objects, as they are made.
    order: Vec<Text>,
    /// Whether something is wrong with the scene's own keys, those beside `objects`.
    pub has_scene_problem: bool,
    pub selection: Vec<Address>,
    /// A counter that rises with every change, so that panels can tell when to refresh.
    pub revision: u64,
}

impl Editor {
    /// Opens `scene`, or else the one that the game starts in. A scene that does not exist is begun.
    pub fn open(request: LoadRequest, scene: Option<&str>, host: Host) -> Result<Self> {
        let stored = request.open()?;
        let name = match scene {
            Some(scene) => stored.scene_named(scene),
            None => stored.start_scene().ok().flatten().unwrap_or_else(|| stored.scene_named("main")),
        };
        let preview = Rc::new(Preview::start(&stored, &host)?);
        let mut editor = Self {
            host,
            request,
            content: stored.clone(),
            files: BTreeMap::new(),
            history: History::default(),
            level: Level::new(&stored, name.clone(), String::new())?,
            stored,
            specs: Specs::new(preview.clone()),
            scene_view: SceneView::new(preview),
            changes: LevelChanges::default(),
            order: Vec::new(),
            has_scene_problem: false,
            selection: Vec::new(),
            revision: 0,
        };
        editor.open_scene(&name)?;
        Ok(editor)
    }

    /// Opens a scene, or begins it if it does not exist. Edits to the previous scene are kept, saved or not.
    pub fn open_scene(&mut self, name: &Name) -> Result<()> {
        let is_new = !self.scenes().contains(name);
        if is_new && *name.pack() != *self.content.main().name {
            self.content.check_exists(FileKind::Scene, name)?;
        } else if is_new {
            check_file_name(name.bare())?;
        }
        self.show_scene(name)?;
        if is_new { self.edit("New scene", |editor| editor.document().replace_text(NEW_SCENE)) } else { Ok(()) }
    }

    fn show_scene(&mut self, name: &Name) -> Result<()> {
        let path = self.open_file(FileKind::Scene, name)?;
        self.level = Level::new(&self.content, name.clone(), path)?;
        self.selection.clear();
        self.rebuild()
    }

    pub fn scene(&self) -> &Name {
        &self.level.name
    }

    /// Returns the names of all scenes, including one that has not been saved yet.
    pub fn scenes(&self) -> Vec<Name> {
        let mut scenes = self.content.names_of(FileKind::Scene);
        let is_unlisted =
            |name: &&Name| !scenes.contains(name) && self.files.get(&self.level.path).is_some_and(|it| it.is_changed);
        scenes.extend(Some(self.scene()).filter(is_unlisted).cloned());
        scenes
    }

    /// Returns the pack that the scene's bare names mean.
    pub fn scope(&self) -> &str {
        self.level.name.pack()
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Returns the names of the scene's top-level objects, in the order in which they are made.
    pub fn objects(&self) -> &[Text] {
        &self.order
    }

    pub fn entry(&self, address: &[Text]) -> Option<&NamedBlueprint> {
        self.level.entry(address)
    }

    /// Returns the global transform that the scene's file gives an object.
    pub fn global(&self, address: &[Text]) -> Transform {
        self.level.global(address)
    }

    /// Returns the name of an object's prefab, even if that prefab is missing.
    pub fn prefab_of(&self, address: &[Text]) -> Option<Name> {
        let written = || orrery_content::Field::new("prefab", self.level.own(address)?.get("prefab")?).name().ok();
        self.entry(address)?.blueprint.prefabs.first().cloned().or_else(written)
    }

    /// Returns whether an object comes with a prefab or a model, rather than from the scene.
    pub fn is_part(&self, address: &[Text]) -> bool {
        self.level.is_part(address)
    }

    /// Returns whether an object is defined by the file that is being edited.
    pub fn is_described_here(&self, entry: &NamedBlueprint) -> bool {
        level::is_in(&entry.origin, &self.level.label)
    }

    /// Returns what is wrong with one of the scene's objects or its descendants, if anything.
    pub fn problem(&self, name: &Text) -> Option<&Diagnostic> {
        self.level.objects.get(name)?.problem.as_ref().or_else(|| self.scene_view.problem(name))
    }

    /// Returns the text of the scene's file, with the edits.
    pub fn text(&self) -> String {
        self.files[&self.level.path].document.text()
    }

    fn document(&mut self) -> &mut Document {
        &mut self.files.get_mut(&self.level.path).expect("the scene's file is open").document
    }

    /// Brings the level up to date within an operation.
    fn resolve(&mut self) {
        let file = self.files.get_mut(&self.level.path).expect("the scene's file is open");
        self.level.update(&mut file.document, &self.content, &self.specs, &mut self.changes);
    }

    /// Brings everything up to date after changes to these files.
    fn refresh(&mut self, paths: &[String]) -> Result<()> {
        self.revision += 1;
        self.files.iter_mut().filter(|(path, _)| paths.contains(path)).for_each(|(_, file)| file.note_change());
        let others: Vec<_> = paths.iter().filter(|path| **path != self.level.path).collect();
        let kinds: Vec<_> = others.iter().filter_map(|path| FileKind::of(&self.stored.main().name, path)).collect();
        if kinds.iter().any(|(kind, _)| *kind != FileKind::Material) {
            return self.rebuild();
        }
        if !kinds.is_empty() {
            self.content = self.with_edits(false)?;
            self.scene_view.preview.set_content(&self.content);
        }
        for (material, name) in kinds.iter().filter_map(|(_, name)| Some((self.content.material(name).ok()?, name))) {
            self.scene_view.preview.world_mut().materials.define(name.text(), material);
        }
        self.show();
        Ok(())
    }

    /// Starts the preview afresh.
    fn rebuild(&mut self) -> Result<()> {
        self.revision += 1;
        self.content = self.with_edits(false)?;
        let preview = Rc::new(Preview::start(&self.content, &self.host)?);
        self.level = Level::new(&self.content, self.level.name.clone(), self.level.path.clone())?;
        (self.specs, self.scene_view) = (Specs::new(preview.clone()), SceneView::new(preview));
        self.order.clear();
        self.document().lines.touched.push((text::StatementRole::Header, Vec::new()));
        self.show();
        Ok(())
    }

    fn show(&mut self) {
        self.resolve();
        let (changes, level) = (std::mem::take(&mut self.changes), &self.level);
        self.order.retain(|name| !changes.objects.contains(name));
        self.order.extend(changes.objects.iter().filter(|name| level.objects.contains_key(*name)).cloned());
        self.order.sort_by_key(|name| level.order_of(name));
        self.selection.retain(|address| level.entry(address).is_some());

        let scene = self.read_scene_keys();
        self.has_scene_problem = scene.is_err();
        if let Ok(scene) = scene {
            let mut world = self.scene_view.preview.world_mut();
            (world.sky, world.post, world.physics.gravity) = (scene.sky, scene.post, scene.gravity);
        }
        self.scene_view.update(&self.level, changes);
    }

    fn read_scene_keys(&self) -> Result<Scene> {
        let files: Vec<_> = self.level.under.iter().cloned().chain([self.scene_keys()]).collect();
        Scene::read(&self.content, self.level.name.bare(), &files)
    }

    /// Returns the keys of the scene's file, without its objects.
    fn scene_keys(&self) -> Node {
        let document = &self.files[&self.level.path].document;
        let keys = document.keys(&[]).into_iter().filter(|key| **key != *OBJECTS);
        let entries = keys.filter_map(|key| Some((key.clone(), document.get(&[key])?)));
        values::rebuilt(&values::node(values::empty_table()), entries)
    }
}

/// Checks that a name can be the file name of a new scene, prefab or material.
fn check_file_name(name: &str) -> Result<()> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if name.split('/').all(is_word) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{name}` cannot name a file")).help("use letters, digits, - and _"))
}
