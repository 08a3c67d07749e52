//! A game for Linux, Windows or macOS: the player under the game's name, with the packs beside it.

use orrery_content::{Content, Result};

use super::file_set::FileSet;
use super::players::{self, Target};
use super::windows_program;

pub fn files(content: &Content, target: Target, debug: bool) -> Result<FileSet> {
    let (player, name) = (players::read(&target.find_player()?)?, &*content.main().name);
    let mut set = FileSet::of_game(content, debug)?;
    set.add("mods/README.txt", "Put mods here, each as a folder or a zip.\n");
    set.add_licences();
    let (program, bytes) = match target {
        Target::Windows => (format!("{name}.exe"), windows_program::for_game(player, content)?),
        _ if ["licences", "mods", "packs"].contains(&&*name.to_lowercase()) => (format!("{name}-game"), player),
        _ => (name.to_owned(), player),
    };
    set.add(&program, bytes);
    Ok(FileSet { program: Some(program), ..set })
}
