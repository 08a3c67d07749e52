//! What a `launch` request asks to be run.

use std::path::PathBuf;

use orrery_content::{Content, Diagnostic, Result};
use orrery_player::{ModArgs, PackArgs, Platform, RunArgs};
use serde::Deserialize;
use serde_json::Value;

use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, data_folder};
use crate::window::{SteeredWindow, options_for};

/// Editors add keys of their own, so one that is not known here is no error.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LaunchArguments {
    pack: PathBuf,
    #[serde(default)]
    mods: Vec<PathBuf>,
    scene: Option<String>,
    seed: Option<u64>,
    #[serde(default)]
    headless: bool,
    ticks: Option<u64>,
    replay: Option<PathBuf>,
    load: Option<String>,
    data: Option<PathBuf>,
    test: Option<String>,
    #[serde(default)]
    stop_on_entry: bool,
}

pub struct Launch {
    pub content: Content,
    pub args: RunArgs,
    /// The text that the names of the tests to run must hold, if it is tests that are to be run.
    pub test: Option<String>,
    pub stops_on_entry: bool,
}

impl Launch {
    pub fn read(arguments: &Value) -> Result<Self> {
        let help = "it takes `pack`, and may take `mods`, `scene`, `seed`, `headless`, `ticks`, `replay`, `load`, `data` and `test`";
        let nothing = Value::Object(Default::default());
        let wrong = |error: &dyn std::fmt::Display| {
            Diagnostic::error(format!("the launch settings are wrong: {error}")).help(help)
        };
        let LaunchArguments { pack, mods, scene, seed, headless, ticks, replay, load, data, test, stop_on_entry } =
            LaunchArguments::deserialize(if arguments.is_null() { &nothing } else { arguments })
                .map_err(|error| wrong(&error))?;
        if replay.is_some() && (scene.is_some() || seed.is_some() || load.is_some()) {
            return Err(wrong(&"a replay has its own scene, seed and saved game"));
        }
        let (headless, mods) = (headless || test.is_some(), ModArgs { mods });
        let packs = PackArgs {
            pack,
            mods,
            data: data.or_else(|| data_folder::of_user().filter(|_| !headless)),
            ..PackArgs::default()
        };
        let request = if test.is_some() { packs.mods.request(&packs.pack, BUNDLES) } else { packs.request(BUNDLES) };
        let args = RunArgs { packs, scene, seed, headless, ticks, replay, load, ..RunArgs::default() };
        Ok(Self {
            content: Desktop::with_console(orrery_api::host::Host::native().console).open_packs(&request)?,
            args,
            test,
            stops_on_entry: stop_on_entry,
        })
    }

    pub fn open_window(&self) -> Result<Option<SteeredWindow>> {
        (!self.args.headless).then(|| SteeredWindow::open(options_for(&self.content, &self.args))).transpose()
    }
}
