//! `orrery setup`: the files that luau-lsp and a TOML language server need.

use std::path::{Path, PathBuf};

use orrery_content::{Diagnostic, Result, schemas, writing};
use serde_json::json;

use crate::bundles::BUNDLES;
use crate::desktop::output;

/// The folder that `setup` writes. It is hidden, so that it is no part of the pack.
const FOLDER: &str = ".orrery";

#[derive(clap::Args)]
pub struct SetupArgs {
    /// The pack's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(SetupArgs { folder }: &SetupArgs) -> Result<u8> {
    if !folder.join("pack.toml").is_file() {
        return Err(Diagnostic::error(format!("`{}` has no pack.toml", folder.display())).help("give a pack's folder"));
    }
    for kept in write(folder)? {
        output::print_line(&format!("kept your {kept}; {FOLDER}/examples has what it needs"));
    }
    output::print_line(&format!("wrote {}", folder.join(FOLDER).display()));
    Ok(0)
}

/// Returns the settings files that were there already with something else in them, and were left alone.
pub fn write(folder: &Path) -> Result<Vec<&'static str>> {
    let own =
        |path: &str, bytes: &[u8]| writing::write_file(&orrery_content::on_disk(&folder.join(FOLDER), path), bytes);
    for (name, text) in orrery_api::reference::files().iter().filter(|(name, _)| !name.ends_with(".md")) {
        own(name, text.as_bytes())?;
    }
    for (path, bytes) in BUNDLES.iter().filter(|bundle| bundle.name == "std").flat_map(|bundle| bundle.files) {
        path.strip_prefix("lib/").map_or(Ok(()), |module| own(&format!("std/{module}"), bytes))?;
    }
    let rule = |(kind, pattern, _)| {
        format!("[[rule]]\ninclude = [\"{pattern}\"]\nschema.path = \"./{FOLDER}/{kind}.schema.json\"\n")
    };
    let code = json!({
        "luau-lsp.platform.type": "standard",
        "luau-lsp.sourcemap.enabled": false,
        "luau-lsp.types.definitionFiles": { "@orrery": format!("{FOLDER}/orrery.d.luau") },
        "files.associations": { "*.lua": "luau" },
    });
    let settings = [
        (
            ".luaurc",
            format!("{:#}\n", json!({ "languageMode": "nonstrict", "aliases": { "std": format!("./{FOLDER}/std") } })),
        ),
        (".vscode/settings.json", format!("{code:#}\n")),
        (".taplo.toml", schemas::FILES.map(rule).join("\n")),
    ];
    let mut kept = Vec::new();
    for (path, text) in settings {
        match std::fs::read(orrery_content::on_disk(folder, path)) {
            Ok(found) if found == text.as_bytes() => {}
            Ok(_) => kept.push(own(&format!("examples/{path}"), text.as_bytes()).map(|()| path)?),
            Err(_) => writing::write_file(&orrery_content::on_disk(folder, path), text.as_bytes())?,
        }
    }
    Ok(kept)
}
