//! A game for the web: the player's page, and the zip of packs that the page loads.

use std::io::Cursor;

use image::ImageFormat;
use orrery_content::{Content, Diagnostic, LoadRequest, Pack, Result};

use super::file_set::{FileSet, is_bundled_std};
use super::players::{self, Target};
use super::std_assets;
use crate::bundles::BUNDLES;
use crate::desktop::icons;

pub const PAGE: &str = "index.html";
pub const PACKS: &str = "game.zip";
const PROGRAM: &str = "orrery.wasm";
/// The side of the icon in pixels, which is what a phone's home screen takes.
const ICON_SIDE: u32 = 180;

/// Returns all the files of a web export.
pub fn files(content: &Content, debug: bool) -> Result<FileSet> {
    let zip = packs(content, debug, false)?.zip("")?;
    let mut site = page(content, Some(zip.len()))?;
    site.add(PACKS, zip);
    site.add_licences();
    Ok(site)
}

/// Returns what goes in the zip. The web player has no packs built in, so the bundled ones go under `bundled/`.
pub fn packs(content: &Content, debug: bool, keeps_all_of_std: bool) -> Result<FileSet> {
    let (mut set, launched) = (FileSet::of_game(content, debug)?, launched_games(content)?);
    for game in &launched {
        set.add_pack(&format!("bundled/{}", game.name), game, |_| true)?;
    }
    let others: Vec<_> = content.packs().iter().filter(|pack| !is_bundled_std(pack)).cloned().chain(launched).collect();
    let bundled = open_bundled("std")?;
    let reached = std_assets::reached_by(&others, &bundled);
    let is_wanted = |path: &str| keeps_all_of_std || !path.starts_with("assets/") || reached.contains(path);
    set.add_pack("bundled/std", &bundled, is_wanted)?;
    Ok(set)
}

fn open_bundled(name: &str) -> Result<Pack> {
    let request = LoadRequest { pack: name.into(), is_bundled: true, bundles: BUNDLES, ..LoadRequest::default() };
    Ok(request.open()?.main().clone())
}

/// Returns the bundled games that a game may launch, which are those whose names it has in quotes.
fn launched_games(content: &Content) -> Result<Vec<Pack>> {
    let texts: Vec<_> =
        content.packs().iter().filter(|it| !is_bundled_std(it)).flat_map(std_assets::texts_of).collect();
    let has = |part: &str| texts.iter().any(|text| text.contains(part));
    let is_named =
        |name: &&str| *name != "std" && ['"', '\''].iter().any(|quote| has(&format!("{quote}{name}{quote}")));
    BUNDLES
        .iter()
        .map(|bundle| bundle.name)
        .filter(|_| has("application.launch"))
        .filter(is_named)
        .map(open_bundled)
        .collect()
}

/// Returns the player's files, with the game's title and icon. `zip_bytes` is None for a page that `serve` sends.
pub fn page(content: &Content, zip_bytes: Option<usize>) -> Result<FileSet> {
    let (folder, mut site) = (Target::Web.find_player()?.with_file_name(""), FileSet::default());
    for entry in folder.read_dir().map_err(|error| players::cannot_read(&folder, &error))? {
        let entry = entry.map_err(|error| players::cannot_read(&folder, &error))?;
        site.add(&entry.file_name().to_string_lossy(), players::read(&entry.path())?);
    }
    let (game, template) = (content.main(), players::read(&folder.join(PAGE))?);
    let download = site.files[PROGRAM].len() + zip_bytes.unwrap_or(0);
    let html = String::from_utf8_lossy(&template)
        .replace("{{game}}", &html_escape::encode_safe(&format!("{}.{}", game.name, game.id().map_or("", |id| id))))
        .replace("{{bytes}}", &download.to_string())
        .replace("{{served}}", &zip_bytes.is_none().to_string())
        .replace("{{title}}", &html_escape::encode_safe(game.title()));
    site.add(PAGE, html);
    if let Some(icon) = icons::of_game(content, ICON_SIDE) {
        let mut png = Cursor::new(Vec::new());
        icon.write_to(&mut png, ImageFormat::Png).map_err(|error| Diagnostic::error(error.to_string()))?;
        site.add("icon.png", png.into_inner());
    }
    Ok(site)
}
