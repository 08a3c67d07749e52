//! `orrery run`.

use std::path::{Path, PathBuf};

use orrery_content::Result;
use orrery_content::pictures::MAX_SIDE;
use orrery_render::Headless;
use orrery_sim::Input;

use crate::loading::{self, PackArgs};
use crate::pacer::Pacer;
use crate::session::Session;
use crate::window;

const DEFAULT_SIZE: (u32, u32) = (1280, 720);

#[derive(clap::Args, Clone, Default)]
pub struct Args {
    #[command(flatten)]
    pub packs: PackArgs,
    /// Start in this scene, in place of the pack's own
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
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
    size: Option<(u32, u32)>,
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
}

impl Args {
    /// For a bundled pack in a window, with nothing else asked for.
    pub fn playing(pack: &str, data: Option<PathBuf>) -> Self {
        Self { packs: PackArgs { pack: pack.into(), data, is_bundled: true, ..PackArgs::default() }, ..Self::default() }
    }

    /// For the same game once more, with nothing to record, replay or write.
    pub fn afresh(&self) -> Self {
        Self {
            packs: self.packs.clone(),
            scene: self.scene.clone(),
            seed: self.seed,
            interpret: self.interpret,
            ..Self::default()
        }
    }

    /// The files that the run writes.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        [&self.screenshot, &self.stats, &self.record, &self.profile, &self.audio]
            .into_iter()
            .filter_map(Option::as_deref)
    }

    pub fn size(&self) -> (u32, u32) {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub fn is_flat_out(&self) -> bool {
        self.headless && (self.ticks.is_some() || (self.replay.is_some() && self.until.is_none()))
    }
}

pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| format!("write it as 1280x720, with each side from 1 to {MAX_SIDE}"))
}

/// Returns the exit status.
pub fn run(mut args: Args) -> Result<u8> {
    if !args.headless && args.packs.data.is_none() {
        args.packs.data = loading::data_folder();
    }
    let content = loading::open(&args.packs.request())?;
    if !args.headless {
        return window::play(content, args);
    }
    // Before the run, so that a long one does not end in this error.
    let mut driver = args.screenshot.as_ref().map(|_| Headless::new()).transpose()?;
    let mut session = Session::start(content, args)?;
    if session.args.is_flat_out() {
        while session.tick(Input::default) {}
    } else {
        let mut pacer = Pacer::start();
        while !session.is_over() {
            std::thread::sleep(pacer.until_next());
            pacer.catch_up(|| session.tick(Input::default));
        }
    }
    session.finish(driver.as_mut().map(|driver| &mut driver.renderer))
}
