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
    file: File,
    path: PathBuf,
}

impl Recording {
    pub fn start(path: &Path, game: &Game, scene: Option<&str>) -> Result<Self> {
        let (recorder, header) = Recorder::start(game, scene);
        let mut recording = Self { recorder, file: writing::create_file(path)?, path: path.to_owned() };
        recording.write(&header).map(|()| recording)
    }

    pub fn note_tick(&mut self, game: &Game) -> Result<()> {
        self.recorder.note_tick(game).map_or(Ok(()), |line| self.write(&line))
    }

    pub fn finish(mut self, game: &Game) -> Result<()> {
        let line = self.recorder.finish(game);
        self.write(&line)
    }

    fn write(&mut self, line: &str) -> Result<()> {
        self.file.write_all(line.as_bytes()).map_err(|error| writing::cannot_write(&self.path, &error))
    }
}
