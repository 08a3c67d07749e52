//! The flags of `orrery run`, which say how a session is played.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use orrery_api::Options;
use orrery_content::Result;
use orrery_content::pictures::MAX_SIDE;

use super::pack_args::PackArgs;

const DEFAULT_SIZE: (u32, u32) = (1280, 720);

/// The form in which a game has reached whoever is playing it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Edition {
    /// As a pack, which `orrery` runs or serves.
    #[default]
    Pack,
    /// Exported with `--debug`, and so with the developer's tools.
    DebugExport,
    /// Exported for players.
    Export,
}

#[derive(clap::Args, Clone, Default)]
pub struct RunArgs {
    #[command(flatten)]
    pub packs: PackArgs,
    /// Start in this scene, in place of the pack's own
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
    /// Start from this saved game. With --replay, play on from the tick at which it was saved
    #[arg(long, value_name = "SLOT", value_parser = parse_slot, conflicts_with_all = ["seed", "scene"])]
    pub load: Option<String>,
    /// Save the game after the last tick
    #[arg(long, value_name = "SLOT", value_parser = parse_slot)]
    pub save: Option<String>,
    /// The seed of all random numbers [default: 0 when headless, else a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// End after this many ticks, at 60 a second
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Run with no window: flat out with --ticks or --replay, else in real time
    #[arg(long)]
    pub headless: bool,
    /// Save the frame after the last tick
    #[arg(long, value_name = "F.png")]
    pub screenshot: Option<PathBuf>,
    /// The size of the window and the screenshot [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<(u32, u32)>,
    /// Write the run's figures, and the hash of its world, as it ends
    #[arg(long, value_name = "F.json")]
    pub stats: Option<PathBuf>,
    /// Record the run, to play it again
    #[arg(long, value_name = "F.replay")]
    pub record: Option<PathBuf>,
    /// Play a recording, and name the first tick that differs
    #[arg(long, value_name = "F.replay", conflicts_with_all = ["seed", "scene"])]
    pub replay: Option<PathBuf>,
    /// Run the replay flat out to this tick, and then hand over the controls
    #[arg(long, value_name = "TICK", requires = "replay")]
    pub until: Option<u64>,
    /// Print each pack's and behaviour's time and memory, and write a trace for Perfetto or speedscope
    #[arg(long, value_name = "F.json")]
    pub profile: Option<PathBuf>,
    /// Write what would be heard
    #[arg(long, value_name = "F.wav")]
    pub audio: Option<PathBuf>,
    /// Make no machine code from scripts
    #[arg(long)]
    pub interpret: bool,
    #[arg(skip)]
    pub edition: Edition,
    /// Whether the game can be rewound, unless it is an export for players.
    #[arg(skip)]
    pub keeps_history: bool,
    /// A debugger's way into the game. It is a function so that the web player need not hold the debugger.
    #[arg(skip)]
    pub debugger: Option<Attachment>,
}

impl RunArgs {
    /// Returns the flags for a bundled pack in a window, with nothing else asked for.
    pub fn playing(pack: &str, data: Option<PathBuf>) -> Self {
        Self { packs: PackArgs { pack: pack.into(), data, is_bundled: true, ..PackArgs::default() }, ..Self::default() }
    }

    /// Returns the flags for the same game once more, with nothing to record, replay or write.
    pub fn restarted(&self) -> Self {
        Self {
            packs: self.packs.clone(),
            scene: self.scene.clone(),
            seed: self.seed,
            interpret: self.interpret,
            edition: self.edition,
            keeps_history: self.keeps_history,
            ..Self::default()
        }
    }

    /// Returns the files that the run writes.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        [&self.screenshot, &self.stats, &self.record, &self.profile, &self.audio]
            .into_iter()
            .filter_map(Option::as_deref)
    }

    /// Returns the size of the screenshot, and that at which the window opens.
    pub fn size(&self) -> (u32, u32) {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub fn is_flat_out(&self) -> bool {
        self.headless && (self.ticks.is_some() || (self.replay.is_some() && self.until.is_none()))
    }
}

type Attachment = Rc<dyn Fn(&mut Options)>;

fn parse_slot(text: &str) -> Result<String, String> {
    orrery_api::check_slot_name(text).map(|()| text.to_owned()).map_err(|error| error.help.unwrap_or(error.message))
}

pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| format!("write it as 1280x720, with each side from 1 to {MAX_SIDE}"))
}
