//! Makes the Windows player a game's own program: it has the game's icon and title, and opens no console.

use std::error::Error;

use editpe::constants::{CODE_PAGE_ID_EN_US, IMAGE_SUBSYSTEM_WINDOWS_GUI, LANGUAGE_ID_EN_US};
use editpe::types::VersionU16;
use editpe::{Image, VersionInfo, VersionStringTable};
use image::DynamicImage;
use orrery_content::{Content, Diagnostic, Result};

use crate::desktop::icons;

/// Without this, Windows takes a program named like `setup` or `patch` for an installer, and asks for more rights.
const MANIFEST: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security><requestedPrivileges><requestedExecutionLevel level="asInvoker"/></requestedPrivileges></security>
  </trustInfo>
</assembly>
"#;
/// The side of the largest icon that Windows shows, in pixels.
const ICON_SIDE: u32 = 256;

pub fn for_game(player: Vec<u8>, content: &Content) -> Result<Vec<u8>> {
    rebrand(player, content).map_err(|error| {
        Diagnostic::error(format!("the Windows player is damaged: {error}")).help("get the `players` folder again")
    })
}

fn rebrand(player: Vec<u8>, content: &Content) -> Result<Vec<u8>, Box<dyn Error>> {
    let (mut program, game) = (Image::parse(player)?, content.main());
    let mut resources = program.resource_directory().cloned().unwrap_or_default();
    if let Some(icon) = icons::of_game(content, ICON_SIDE) {
        resources.set_main_icon(DynamicImage::from(icon))?;
    }
    let (title, version) = (game.title().to_string(), game.version());
    let strings = [("FileDescription", &title), ("ProductName", &title), ("ProductVersion", &version)];
    resources.set_version_info(&VersionInfo {
        strings: vec![VersionStringTable {
            key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
            strings: strings.into_iter().map(|(name, text)| (name.to_owned(), text.clone())).collect(),
        }],
        vars: vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }],
        ..VersionInfo::default()
    })?;
    resources.set_manifest(MANIFEST)?;
    program.set_resource_directory(resources)?;
    program.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    Ok(program.data().to_vec())
}
