//! Running each `patches/PACK/prefabs.lua`.
//!
//! They run in a game of their own, which is never ticked, so what they make of the prefabs depends only on the packs
//! and on the settings that those declare.
#![allow(clippy::result_large_err, reason = "an error comes with the pack that is to blame, and only as packs load")]

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Table, Value};
use orrery_content::{Content, Diagnostic, FileKind, Location, Name, Node, Origin, Result, Source, Text};

use super::{Options, new_gameplay};
use crate::glue::node_of;
use crate::host::{Host, Muffler, SavedValues};
use crate::machine::settings::STORE_NAME;
use crate::play::Gameplay;
use crate::vm::errors;

/// An error, with the pack whose script met it.
pub(crate) type Failure = (Text, Diagnostic);

/// Runs the scripts afresh for a game that is playing, and returns the prefabs that now differ.
pub(super) fn run_for(play: &Gameplay, content: &mut Content) -> Result<Vec<Name>> {
    if !content.has_prefab_scripts() {
        return Ok(Vec::new());
    }
    let settings = play.machine.settings().declared_values(content);
    play.vm.untimed(|| run(content, &play.machine.host, settings)).0.map_err(|(_, error)| error)
}

/// Runs the scripts afresh, and returns the prefabs that now differ. `settings` are the player's.
pub(crate) fn run(content: &mut Content, host: &Host, settings: SavedValues) -> Result<Vec<Name>, Failure> {
    let in_own_file =
        |error: Diagnostic| (error.location.as_ref().map_or("".into(), |at| at.source.pack.clone()), error);
    let (scripts, mut changed) = (content.prefab_scripts().map_err(in_own_file)?, content.clone());
    changed.clear_scripted_patches();
    if !scripts.is_empty() {
        // The behaviours' files are run to learn their properties, and have their say in the real game.
        let gate = Muffler::new(host.console.clone(), true);
        let storage = Rc::new(BTreeMap::from([(STORE_NAME.to_owned(), settings)]));
        let host = Host { console: gate.clone(), storage, ..host.isolated() };
        let play = new_gameplay(&changed, Options::new(host)).map_err(in_own_file)?;
        for script in &scripts {
            run_one(&play, script, &gate)
                .map_err(|error| (script.pack.clone(), error.at(Location::new(script, None))))?;
        }
        changed.take_scripted_patches(&play.packs.content());
    }
    Ok(content.take_scripted_patches(&changed))
}

fn run_one(play: &Gameplay, script: &Rc<Source>, gate: &Muffler) -> Result<()> {
    let pack = script.prefabs_patched().unwrap_or_default();
    let names = play.packs.content().names_of(FileKind::Prefab).into_iter().filter(|name| name.pack() == pack);
    // A prefab that cannot be read is reported where it is used.
    let before: Vec<(Name, Node)> =
        names.filter_map(|name| play.prefab_description(&name).ok().map(|it| (name, it))).collect();
    let (prefabs, aliases) = (play.vm.lua.create_table().map_err(errors::internal)?, play.name_aliases(pack, true)?);
    for (name, description) in &before {
        prefabs.raw_set(name.bare(), play.description_table(description, &aliases)?).map_err(errors::internal)?;
    }
    prefabs.set_metatable(Some(play.name_aliases(pack, false)?)).map_err(errors::internal)?;

    let effects = || (play.state.world.borrow().objects.created(), play.machine.storage.packs_in_use());
    let untouched = effects();
    gate.is_silent.set(false);
    play.scripts.change_in(script).and_then(|change| play.scripts.run_as(script, || change.call::<()>(&prefabs)))?;
    gate.is_silent.set(true);
    if effects() != untouched {
        let error = Diagnostic::error("this runs before the game does, so it cannot make objects or use `storage`");
        return Err(error.help("do that in an autoload"));
    }

    check_names(&prefabs, &before)?;
    for (name, description) in &before {
        let table = prefabs.raw_get(name.bare()).map_err(errors::internal)?;
        let after = node_of(name.bare(), &table, Origin::Script(script.pack.clone()), None)?;
        play.packs.edit(|content| content.add_scripted_patch(script, name, description, &after));
    }
    Ok(())
}

/// Checks that a script has left a table under each prefab's name, and nothing else.
fn check_names(prefabs: &Table, before: &[(Name, Node)]) -> Result<()> {
    if let Some((name, _)) = before.iter().find(|(name, _)| prefabs.raw_get::<Table>(name.bare()).is_err()) {
        let error = Diagnostic::error(format!("the prefab `{name}` must stay a table"));
        return Err(error.help("a prefab cannot be taken out, since the game may name it: change its keys instead"));
    }
    if prefabs.pairs::<Value, Value>().count() == before.len() {
        return Ok(());
    }
    let keys =
        prefabs.pairs::<Value, Value>().flatten().filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy()));
    let known = || before.iter().map(|(name, _)| name.bare());
    let added = keys.filter(|key| known().all(|name| name != key)).min().unwrap_or_default();
    let help = format!("put a new prefab in your own prefabs/, or {}", orrery_content::suggest(&added, known()));
    Err(Diagnostic::error(format!("there is no prefab `{added}` to change")).help(help))
}
