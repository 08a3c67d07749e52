//! `orrery setup`: the files that luau-lsp, a TOML language server and the debugger need.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use orrery_content::{Diagnostic, Result, schemas, writing};
use serde_json::json;

use crate::bundles::BUNDLES;
use crate::desktop::output;

/// The folder that `setup` writes. It is hidden, so that it is no part of the pack.
const FOLDER: &str = ".orrery";

const EXTENSION_FILE: &str = "orrery-debugger.vsix";
/// The files of the VS Code extension, by their paths in its package.
const EXTENSION: [(&str, &str); 4] = [
    ("extension/package.json", include_str!("../../vscode/package.json")),
    ("extension/extension.js", include_str!("../../vscode/extension.js")),
    ("extension.vsixmanifest", include_str!("../../vscode/package/extension.vsixmanifest")),
    ("[Content_Types].xml", include_str!("../../vscode/package/content-types.xml")),
];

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
    own(
        EXTENSION_FILE,
        &extension().map_err(|error| Diagnostic::error(format!("cannot pack the extension: {error}")))?,
    )?;
    let rule = |(kind, pattern, _)| {
        format!("[[rule]]\ninclude = [\"{pattern}\"]\nschema.path = \"./{FOLDER}/{kind}.schema.json\"\n")
    };
    let code = json!({
        "luau-lsp.platform.type": "standard",
        "luau-lsp.sourcemap.enabled": false,
        "luau-lsp.types.definitionFiles": { "@orrery": format!("{FOLDER}/orrery.d.luau") },
        "files.associations": { "*.lua": "luau" },
    });
    let launch = |name: &str, key: &str, value: serde_json::Value| json!({ "type": "orrery", "request": "launch", "name": name, "pack": "${workspaceFolder}", key: value });
    let launches = [launch("Play", "headless", false.into()), launch("Debug the tests", "test", "".into())];
    let settings = [
        (".vscode/launch.json", format!("{:#}\n", json!({ "version": "0.2.0", "configurations": launches }))),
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

/// Returns the extension as the zip that VS Code installs.
fn extension() -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in EXTENSION {
        zip.start_file(path, zip::write::SimpleFileOptions::DEFAULT)?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
