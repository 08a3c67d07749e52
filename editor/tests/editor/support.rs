use std::fs;
use std::path::PathBuf;

use orrery_content::{LoadRequest, Name, Save, Text, Value};
use orrery_editor::text::spelled;
use orrery_editor::values::path;
use orrery_editor::{Editor, Subject};

const FILES: &[(&str, &str)] = &[
    ("pack.toml", "name = \"game\""),
    ("../std/pack.toml", "name = \"std\""),
    ("../std/skies/stars.toml", "color = \"#000010\""),
    (
        "../std/materials/lava.toml",
        "color = \"#ff4000\"\n[layers.crust]\ntexture = \"crust\"\nscrollU = { period = 4 }\n",
    ),
    (
        "../std/behaviours/tracker.lua",
        "return { properties = { target = { type = 'object' }, route = { type = 'list', of = 'object' } } }",
    ),
    (
        "behaviours/spinner.lua",
        "return { properties = { axis = vector.create(0, 1, 0), glow = { type = 'color' },
          speed = { default = 30, unit = 'deg/s', meaning = 'turnRate', min = -720, max = 720, doc = 'How fast' },
          wobble = { default = 0, min = 0, max = 10, meaning = 'unrest' } } }",
    ),
    (
        "behaviours/gate.lua",
        "return { properties = { exit = { type = 'object' }, glow = { type = 'color' }, axis = 'x',
          swirl = { default = 5, unit = 'rpm', meaning = 'turnRate', min = 0, max = 20 },
          flicker = { default = 1, min = 1, max = 2, meaning = 'unrest' } } }",
    ),
    (
        "behaviours/grower.lua",
        "return { onInit = function() scene.spawn { shape = { mesh = 'cube' }, translation = { 0, 50, 0 } } end }",
    ),
    (
        "prefabs/asteroid.toml",
        "scale = 4\ntags = [\"rock\"]\nshape.mesh = \"sphere\"\ncollider.sphere = 0.5\nbehaviours.spinner = { speed = 25 }\nchildren.flag.translation = [0, 1, 0]\n",
    ),
    ("prefabs/gate.toml", "shape.mesh = \"cube\"\nsensor.box = [1, 1, 1]\nbehaviours.gate = {}\n"),
    ("prefabs/hunter.toml", "behaviours.\"std:tracker\".target = \"planet\"\n"),
];

/// Every way to write an object, with odd spellings.
pub const SCENE: &str = r##"# The first level.
gravity = [0, -9.80, 0]   # as on Earth

[objects]
eye = { translation = [0, 0, 1_0], camera = {} } # the view
sun.translation = [0x10, 0, 0]
'far star'.scale = 2
sun.light.range = 5e2

# It is big.
[objects.planet]
prefab = 'asteroid'
translation = [
  1.50, # east
  2,
  3,
]

[objects.moon]
prefab = "asteroid"
translation = [20, 0, 0]
orbit = { center = "planet", speed = 6 }
behaviours."std:tracker" = { target = "planet", route = ["sun", "planet", "lamp"] }

[objects.planet.children.lamp] # out of order
rotation = [0, 45, 0]

[objects.hunter]
prefab = "hunter"
"##;

pub struct Pack(tempfile::TempDir);

impl Pack {
    pub fn with(scene: &str) -> Self {
        let pack = Self(tempfile::tempdir().unwrap());
        FILES.iter().chain([&("scenes/main.toml", scene)]).for_each(|(path, text)| pack.write(path, text));
        pack
    }

    pub fn path(&self, in_game: &str) -> PathBuf {
        self.0.path().join("game").join(in_game)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path("")).unwrap();
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// As another program would, with the watcher's word of it.
    pub fn save_outside(&self, editor: &mut Editor, path: &str, text: &str) -> orrery_content::Result<()> {
        self.write(path, text);
        editor.note_saves(&[Save::new("game".into(), path.to_owned(), text.as_bytes())])
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn open(&self) -> Editor {
        self.open_as("", None)
    }

    pub fn open_as(&self, place: &str, scene: Option<&str>) -> Editor {
        Editor::open(
            LoadRequest { pack: self.path(place), ..LoadRequest::default() },
            scene,
            orrery_api::host::Host::native(),
        )
        .unwrap()
    }
}

pub fn name(name: &str) -> Name {
    Name::qualify(name, "game")
}

pub fn select(editor: &mut Editor, addresses: &[&str]) -> Vec<Subject> {
    editor.selection = addresses.iter().map(|address| path(address)).collect();
    editor.selection.iter().cloned().map(Subject::Object).collect()
}

/// As TOML.
pub fn value(editor: &Editor, address: &str, keys: &str) -> String {
    editor.value(&Subject::Object(path(address)), &path(keys)).as_ref().map_or("none".to_owned(), spelled)
}

pub fn number(number: f64) -> Value {
    Value::Number(number)
}

pub fn problems(editor: &Editor) -> Vec<(Text, String)> {
    editor.objects().iter().filter_map(|name| Some((name.clone(), editor.problem(name)?.message.clone()))).collect()
}

/// The lines that have gone, each after a `-`, and then those that have come, after a `+`.
pub fn difference(old: &str, new: &str) -> Vec<String> {
    let only = |sign: char, these: &str, others: &str| {
        let mut others: Vec<_> = others.split_inclusive('\n').collect();
        let is_own =
            |line: &&str| others.iter().position(|other| other == line).map(|index| others.remove(index)).is_none();
        these
            .split_inclusive('\n')
            .filter(is_own)
            .map(|line| format!("{sign}{}", line.trim_end_matches('\n')))
            .collect::<Vec<_>>()
    };
    [only('-', old, new), only('+', new, old)].concat()
}
