//! Writing what has been played as a replay, with a test that plays it.

use std::path::PathBuf;

use orrery_api::Game;
use orrery_content::{Diagnostic, Result, writing};

/// Returns the folder that the game's tests are in.
pub fn tests_folder(game: &Game) -> Result<PathBuf> {
    let (content, help) = (game.content(), "make a copy with `orrery unpack`, and play that");
    let no_folder = || Diagnostic::error("the game is not in a folder, so it has no place for a test").help(help);
    Ok(content.main().folder().ok_or_else(no_folder)?.join("tests"))
}

/// Writes the two files, under a name that neither has yet. Returns the test's path.
pub fn write_test(game: &Game, replay: &str, ticks: u64) -> Result<PathBuf> {
    let folder = tests_folder(game)?;
    let paths_of = |number: u64| [format!("played-{number}.replay"), format!("played-{number}_test.lua")];
    let is_free = |names: &[String; 2]| names.iter().all(|name| !folder.join(name).exists());
    let [replay_name, test_name] = (1..).map(paths_of).find(is_free).unwrap_or_default();
    let test = format!(
        "it(\"plays as it did\", function()\n  sim.replay(\"tests/{replay_name}\")\n  \
         -- The game now stands after tick {ticks}. Say here what must be true of it.\nend)\n"
    );
    writing::write_file(&folder.join(replay_name), replay.as_bytes())?;
    writing::write_file(&folder.join(&test_name), test.as_bytes()).map(|()| folder.join(test_name))
}
