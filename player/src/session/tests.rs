//! A whole session on a platform that has no files, no terminal and no devices.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use orrery_api::host::{Console, Host, SaveStore, SavedValues};
use orrery_api::storage::Changes;
use orrery_audio::Mixer;
use orrery_content::{Bundle, Content, Diagnostic, LoadRequest, Pack, Result, Save, Text};
use orrery_sim::Input;

use super::Session;
use super::platform::{PackWatcher, PersistentStore, Platform};
use super::run_args::RunArgs;

const COUNTER: &str = r#"return { onEnterFrame = function()
  storage.set("ticks", storage.get("ticks") + 1)
  print("old", storage.get("ticks"))
end }"#;

const PACKS: &[Bundle] = &[
    Bundle { name: "std", files: &[("pack.toml", b"name = 'std'")] },
    Bundle {
        name: "game",
        files: &[
            ("pack.toml", b"name = 'game'"),
            ("scenes/main.toml", b"objects.it.behaviours.counter = {}"),
            ("behaviours/counter.lua", COUNTER.as_bytes()),
        ],
    },
];

#[derive(Clone, Default)]
struct Memory {
    lines: Rc<RefCell<Vec<String>>>,
    files: Rc<RefCell<BTreeMap<PathBuf, Vec<u8>>>>,
    saves: Rc<RefCell<Vec<Save>>>,
    changed: Rc<RefCell<Vec<(Text, Changes)>>>,
}

impl Platform for Memory {
    fn host(&self) -> Host {
        Host { console: Rc::new(self.clone()), ..Host::native() }
    }

    fn show(&self, text: &str) {
        self.lines.borrow_mut().push(text.to_owned());
    }

    fn random_number(&self) -> u64 {
        7
    }

    fn is_interrupted(&self) -> bool {
        false
    }

    fn bundles(&self) -> &'static [Bundle] {
        PACKS
    }

    fn watch(&self, _: &LoadRequest, _: &Content, _: &Content) -> Box<dyn PackWatcher> {
        Box::new(self.clone())
    }

    fn make_folder(&self, _: &Path) -> bool {
        false
    }

    fn open_storage(&self, _: &Path, _: &Pack, _: bool) -> Rc<dyn PersistentStore> {
        Rc::new(self.clone())
    }

    fn read_file(&self, _: &Path) -> std::io::Result<Vec<u8>> {
        Err(std::io::ErrorKind::NotFound.into())
    }

    fn check_writable(&self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.files.borrow_mut().insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn start_file(&self, _: &Path, _: &[u8]) -> Result<Box<dyn Write>> {
        Err(Diagnostic::error("this platform keeps no recordings"))
    }

    fn open_speakers(&self) -> Option<Mixer> {
        None
    }
}

impl Console for Memory {
    fn print(&self, line: &[u8]) {
        self.show(&String::from_utf8_lossy(line));
    }

    fn log(&self, diagnostic: &Diagnostic) {
        self.show(&diagnostic.message);
    }
}

impl PackWatcher for Memory {
    fn take_saves(&mut self) -> Vec<Save> {
        self.saves.take()
    }

    fn have_mods_changed(&mut self) -> bool {
        false
    }
}

impl SaveStore for Memory {
    fn values_of(&self, _: &str) -> SavedValues {
        [("ticks".to_owned(), 40.into())].into()
    }
}

impl PersistentStore for Memory {
    fn slots(&self) -> Rc<dyn orrery_api::host::SlotStore> {
        Host::native().slots
    }

    fn save(&self, changed: Vec<(Text, Changes)>) {
        self.changed.borrow_mut().extend(changed);
    }

    fn flush(&self) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_session_plays_reloads_saves_and_writes_through_the_platform_that_it_is_handed() {
    let memory = Memory::default();
    let mut args = RunArgs::playing("game", Some("data".into()));
    args.stats = Some("stats.json".into());
    let mut session = Session::open(Rc::new(memory.clone()), args).unwrap();

    session.tick(Input::default);
    let edited = COUNTER.replace("old", "new");
    memory.saves.borrow_mut().push(Save::new("game".into(), "behaviours/counter.lua".into(), edited.as_bytes()));
    session.tick(Input::default);

    assert_eq!(session.finish(None).unwrap(), 0);
    assert_eq!(*memory.lines.borrow(), ["old\t41", "reloaded game/behaviours/counter.lua", "new\t42"]);
    assert_eq!(*memory.changed.borrow(), [("game".into(), [("ticks".to_owned(), Some(42.into()))].into())]);
    let stats: serde_json::Value = serde_json::from_slice(&memory.files.borrow()[Path::new("stats.json")]).unwrap();
    assert_eq!((&stats["seed"], &stats["ticks"]), (&7.into(), &2.into()));
}
