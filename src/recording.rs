//! `--record` and `--replay`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use orrery_api::Game;
use orrery_api::replay::{Recorder, Replay};
use orrery_content::{Diagnostic, Result, writing};

pub fn read(path: &Path) -> Result<Replay> {
    let bytes = std::fs::read(path).map_err(|error| {
        Diagnostic::error(format!("cannot read `{}`: {}", path.display(), error.kind()))
            .help("give a file that --record wrote")
    })?;
    Replay::read(&path.to_string_lossy(), &bytes)
}

/// Each second goes to the system as it ends, so that a crash loses no more than the one under way.
pub struct Recording {
    recorder: Recorder,
    /// The file is not touched until the game has run, so that a start that fails leaves an older recording whole.
    header: String,
    file: Option<File>,
    path: PathBuf,
}

impl Recording {
    pub fn start(path: &Path, game: &Game, scene: Option<&str>) -> Self {
        let (recorder, header) = Recorder::start(game, scene);
        Self { recorder, header, file: None, path: path.to_owned() }
    }

    pub fn note_tick(&mut self, game: &Game) -> Result<()> {
        let line = self.recorder.note_tick(game).unwrap_or_default();
        self.write(&line)
    }

    pub fn finish(mut self, game: &Game) -> Result<()> {
        let line = self.recorder.finish(game);
        self.write(&line)
    }

    fn write(&mut self, line: &str) -> Result<()> {
        let file = self.file.take().map_or_else(|| writing::create_file(&self.path), Ok)?;
        let text = std::mem::take(&mut self.header) + line;
        self.file.insert(file).write_all(text.as_bytes()).map_err(|error| writing::cannot_write(&self.path, &error))
    }
}
