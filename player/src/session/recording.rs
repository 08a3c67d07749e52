//! `--record` and `--replay`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use orrery_api::replay::{Recorder, Replay};
use orrery_api::{Game, Opening};
use orrery_content::{Content, Diagnostic, Result, writing};

use super::platform::Platform;

pub fn read(platform: &dyn Platform, path: &Path, content: &Content) -> Result<Replay> {
    let bytes = platform.read_file(path).map_err(|error| {
        Diagnostic::error(format!("cannot read `{}`: {}", path.display(), error.kind()))
            .help("give a file that --record wrote")
    })?;
    Replay::read(&path.to_string_lossy(), &bytes, content)
}

/// Writes a recording. Each second goes to the system as it ends, so that a crash loses no more than the one under way.
pub struct ReplayWriter {
    platform: Rc<dyn Platform>,
    recorder: Recorder,
    /// An older recording in the file stays whole until this one has its first second.
    header: String,
    file: Option<Box<dyn Write>>,
    path: PathBuf,
}

impl ReplayWriter {
    pub fn start(platform: Rc<dyn Platform>, path: &Path, game: &Game, opening: &Opening) -> Self {
        let (recorder, header) = Recorder::start(game, opening);
        Self { platform, recorder, header, file: None, path: path.to_owned() }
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
        match &mut self.file {
            _ if line.is_empty() => {}
            Some(file) => file.write_all(line.as_bytes()).map_err(|error| writing::cannot_write(&self.path, &error))?,
            None => self.file = Some(self.platform.start_file(&self.path, [&self.header, line].concat().as_bytes())?),
        }
        Ok(())
    }
}

/// Writes the recording of a game that has been rewound, from its history.
pub fn write_from_history(platform: &dyn Platform, path: &Path, game: &Game) -> Result<()> {
    platform.write_file(path, game.export_replay()?.advance(Duration::MAX).unwrap_or_default().as_bytes())
}
