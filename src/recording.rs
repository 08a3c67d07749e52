//! `--record` and `--replay`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use orrery_api::Game;
use orrery_api::replay::{Recorder, Replay};
use orrery_content::{Content, Diagnostic, Result, writing};

pub fn read(path: &Path, content: &Content) -> Result<Replay> {
    let bytes = std::fs::read(path).map_err(|error| {
        Diagnostic::error(format!("cannot read `{}`: {}", path.display(), error.kind()))
            .help("give a file that --record wrote")
    })?;
    Replay::read(&path.to_string_lossy(), &bytes, content)
}

/// Each second goes to the system as it ends, so that a crash loses no more than the one under way.
pub struct Recording {
    recorder: Recorder,
    /// An older recording in the file stays whole until this one has its first second.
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
        let failed = |error| writing::cannot_write(&self.path, &error);
        match &mut self.file {
            _ if line.is_empty() => Ok(()),
            Some(file) => file.write_all(line.as_bytes()).map_err(failed),
            None => {
                // A pipe's reader would take the end of a first write for the end of the recording.
                let is_pipe = self.path.metadata().is_ok_and(|it| !it.is_file());
                let text = std::mem::take(&mut self.header) + line;
                if !is_pipe {
                    writing::write_file(&self.path, text.as_bytes())?;
                }
                let file = self.file.insert(File::options().append(true).open(&self.path).map_err(failed)?);
                if is_pipe { file.write_all(text.as_bytes()).map_err(failed) } else { Ok(()) }
            }
        }
    }
}
