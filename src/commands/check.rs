//! `orrery check`.

use orrery_api::host::Host;
use orrery_content::{Content, Diagnostic, LoadRequest, Location, Result, Severity};
use orrery_player::PackArgs;
use orrery_render::Headless;
use orrery_sim::Shader;
use serde_json::json;

use crate::desktop::output;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub packs: PackArgs,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
}

/// Returns the exit status, which warnings leave at 0. A pack that cannot load is a finding too, unless there is no such pack.
pub fn run(request: &LoadRequest, as_json: bool) -> Result<u8> {
    let content = request.open();
    let path_of = |at: &Location| {
        Some(orrery_content::on_disk(content.as_ref().ok()?.pack(&at.source.pack).ok()?.folder()?, at.source.path()))
    };
    let mut driver = None;
    let compile = |content: &Content, used_for, shader: &Shader| {
        // Starting a driver takes longer than all the rest, so a game that has only `std`'s shaders is spared it.
        if shader.file.starts_with("std:") && &*content.main().name != "std" {
            return;
        }
        let unchecked = |error: Diagnostic| {
            output::log(&Diagnostic::new(Severity::Note, format!("shaders are not checked: {}", error.message)))
        };
        if let Some(driver) = driver.get_or_insert_with(|| Headless::new().map_err(unchecked).ok()) {
            driver.renderer.check_shader(content, used_for, shader);
        }
    };
    let findings =
        match content.clone().and_then(|content| orrery_api::check::findings(content, &Host::native(), compile)) {
            Err(error) if !request.pack.exists() && error.location.is_none() => return Err(error),
            found => found.unwrap_or_else(|error| vec![error]),
        };
    let warnings = findings.iter().filter(|finding| finding.severity != Severity::Error).count();
    if as_json {
        let describe = |Diagnostic { severity, message, location, help, .. }: &Diagnostic| {
            let (file, line) = location.as_ref().map(|at| (&*at.source.label, at.line)).unzip();
            let path = location.as_ref().and_then(path_of).map(|it| it.display().to_string());
            let severity = if *severity == Severity::Error { "error" } else { "warning" };
            json!({ "file": file, "path": path, "line": line, "severity": severity, "message": message, "help": help })
        };
        let text = format!("{:#}", json!({ "findings": findings.iter().map(describe).collect::<Vec<_>>() }));
        // JSON leaves some control codes as they are.
        let escaped = |c: char| if c.is_control() && c != '\n' { format!("\\u{:04x}", c as u32) } else { c.into() };
        output::print_line(&text.chars().map(escaped).collect::<String>());
    } else {
        findings.iter().for_each(output::log);
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        output::print_line(&match (findings.len() - warnings, warnings) {
            (0, 0) => "no problems found".to_owned(),
            (0, _) => counted(warnings, "warning"),
            (errors, 0) => format!("{} found", counted(errors, "problem")),
            (errors, _) => format!("{} found, and {}", counted(errors, "problem"), counted(warnings, "warning")),
        });
    }
    Ok((findings.len() > warnings).into())
}
