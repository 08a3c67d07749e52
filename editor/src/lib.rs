//! The level editor's documents and operations. It has no window.
//!
//! Every operation is a change to the text of some of the main pack's files. All else follows from that text: the
//! [`level`] that it describes, and the [`Stage`] that shows it. So undoing is putting statements back.

mod drafts;
mod files;
mod history;
mod keys;
mod level;
mod materials;
mod motion;
mod objects;
mod retype;
mod sheet;
pub mod spec;
mod stage;
pub mod text;
pub mod values;

use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_api::host::Host;
use orrery_api::preview::Preview;
use orrery_content::{Content, Diagnostic, FileKind, LoadRequest, Name, NamedBlueprint, Node, Result, Scene, Text};
use orrery_sim::Transform;

pub use self::drafts::Drafts;
use self::files::File;
use self::history::History;
pub use self::keys::Subject;
pub use self::level::Address;
use self::level::{Level, News, OBJECTS};
pub use self::motion::Motion;
pub use self::retype::{Fate, Outcome};
pub use self::sheet::Row;
use self::spec::Specs;
pub use self::stage::{Stage, corners};
use self::text::Document;

const NEW_SCENE: &str = "sky = \"std:stars\"\npost = { bloom = 1 }\n";

pub struct Editor {
    request: LoadRequest,
    /// The packs as they are stored.
    stored: Content,
    /// The same, with the edits to every file but the scene's.
    content: Content,
    /// By their paths in the main pack.
    files: BTreeMap<String, File>,
    history: History,
    level: Level,
    specs: Specs,
    pub stage: Stage,
    /// What the stage has yet to show.
    news: News,
    /// The scene's objects, as they are made.
    order: Vec<Text>,
    /// In its keys beside `objects`.
    pub has_scene_problem: bool,
    pub selection: Vec<Address>,
    /// It rises with every change.
    pub revision: u64,
}

impl Editor {
    /// Opens `scene`, or else the one that the game starts in. A scene that does not exist is begun.
    pub fn open(request: LoadRequest, scene: Option<&str>) -> Result<Self> {
        let stored = request.open()?;
        let name = match scene {
            Some(scene) => stored.scene_named(scene),
            None => stored.start_scene().ok().flatten().unwrap_or_else(|| stored.scene_named("main")),
        };
        let preview = Rc::new(Preview::start(&stored, &Host::native())?);
        let mut editor = Self {
            request,
            content: stored.clone(),
            files: BTreeMap::new(),
            history: History::default(),
            level: Level::new(&stored, name.clone(), String::new())?,
            stored,
            specs: Specs::new(preview.clone()),
            stage: Stage::new(preview),
            news: News::default(),
            order: Vec::new(),
            has_scene_problem: false,
            selection: Vec::new(),
            revision: 0,
        };
        editor.open_scene(&name)?;
        Ok(editor)
    }

    /// The edits to the last one are kept, saved or not.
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

    /// Those that are yet to be saved too.
    pub fn scenes(&self) -> Vec<Name> {
        let mut scenes = self.content.names_of(FileKind::Scene);
        let is_unlisted =
            |name: &&Name| !scenes.contains(name) && self.files.get(&self.level.path).is_some_and(|it| it.is_changed);
        scenes.extend(Some(self.scene()).filter(is_unlisted).cloned());
        scenes
    }

    /// The pack that the scene's bare names mean.
    pub fn scope(&self) -> &str {
        self.level.name.pack()
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    /// In the order in which they are made.
    pub fn objects(&self) -> &[Text] {
        &self.order
    }

    pub fn entry(&self, address: &[Text]) -> Option<&NamedBlueprint> {
        self.level.entry(address)
    }

    /// Where it is described to be, in the world.
    pub fn global(&self, address: &[Text]) -> Transform {
        self.level.global(address)
    }

    /// Its prefab, even one that is missing.
    pub fn prefab_of(&self, address: &[Text]) -> Option<Name> {
        let written = || orrery_content::Field::new("prefab", self.level.own(address)?.get("prefab")?).name().ok();
        self.entry(address)?.blueprint.prefabs.first().cloned().or_else(written)
    }

    /// Whether it comes with a prefab or a model.
    pub fn is_part(&self, address: &[Text]) -> bool {
        self.level.is_part(address)
    }

    /// Whether the file that is edited brings it about.
    pub fn is_described_here(&self, entry: &NamedBlueprint) -> bool {
        level::is_in(&entry.origin, &self.level.label)
    }

    /// What is wrong with one of the scene's objects, or with a descendant of it.
    pub fn problem(&self, name: &Text) -> Option<&Diagnostic> {
        self.level.objects.get(name)?.problem.as_ref().or_else(|| self.stage.problem(name))
    }

    /// Of the scene's file.
    pub fn text(&self) -> String {
        self.files[&self.level.path].document.text()
    }

    fn document(&mut self) -> &mut Document {
        &mut self.files.get_mut(&self.level.path).expect("the scene's file is open").document
    }

    /// Brings the level up to date within an operation.
    fn resolve(&mut self) {
        let file = self.files.get_mut(&self.level.path).expect("the scene's file is open");
        self.level.update(&mut file.document, &self.content, &self.specs, &mut self.news);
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
            self.stage.preview.set_content(&self.content);
        }
        for (material, name) in kinds.iter().filter_map(|(_, name)| Some((self.content.material(name).ok()?, name))) {
            self.stage.preview.world_mut().materials.define(name.text(), material);
        }
        self.show();
        Ok(())
    }

    /// Starts the preview afresh.
    fn rebuild(&mut self) -> Result<()> {
        self.revision += 1;
        self.content = self.with_edits(false)?;
        let preview = Rc::new(Preview::start(&self.content, &Host::native())?);
        self.level = Level::new(&self.content, self.level.name.clone(), self.level.path.clone())?;
        (self.specs, self.stage) = (Specs::new(preview.clone()), Stage::new(preview));
        self.order.clear();
        self.document().lines.touched.push((text::Role::Header, Vec::new()));
        self.show();
        Ok(())
    }

    fn show(&mut self) {
        self.resolve();
        let (news, level) = (std::mem::take(&mut self.news), &self.level);
        self.order.retain(|name| !news.objects.contains(name));
        self.order.extend(news.objects.iter().filter(|name| level.objects.contains_key(*name)).cloned());
        self.order.sort_by_key(|name| level.order_of(name));
        self.selection.retain(|address| level.entry(address).is_some());

        let scene = self.read_scene_keys();
        self.has_scene_problem = scene.is_err();
        if let Ok(scene) = scene {
            let mut world = self.stage.preview.world_mut();
            (world.sky, world.post, world.gravity) = (scene.sky, scene.post, scene.gravity);
        }
        self.stage.update(&self.level, news);
    }

    fn read_scene_keys(&self) -> Result<Scene> {
        let files: Vec<_> = self.level.under.iter().cloned().chain([self.scene_keys()]).collect();
        Scene::read(&self.content, self.level.name.bare(), &files)
    }

    /// What the scene's file has beside its objects.
    fn scene_keys(&self) -> Node {
        let document = &self.files[&self.level.path].document;
        let keys = document.keys(&[]).into_iter().filter(|key| **key != *OBJECTS);
        let entries = keys.filter_map(|key| Some((key.clone(), document.get(&[key])?)));
        values::rebuilt(&values::node(values::empty_table()), entries)
    }
}

/// For a new scene, prefab or material.
fn check_file_name(name: &str) -> Result<()> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if name.split('/').all(is_word) {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{name}` cannot name a file")).help("use letters, digits, - and _"))
}
