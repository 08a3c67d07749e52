//! `orrery packs`.

use orrery_content::{LoadRequest, Result};
use orrery_player::Platform;

use crate::desktop::Desktop;
use crate::desktop::output::{self, print_line};

/// Returns the exit status: 1 if a mod was left out.
pub fn run(request: &LoadRequest) -> Result<u8> {
    let desktop = Desktop::new();
    let content = orrery_api::check::with_scripted_prefabs(desktop.open_packs(request)?, &desktop.host())?;
    print_line("load order:");
    for (number, pack) in (1..).zip(content.packs()) {
        print_line(&format!("  {number}. {} {}  {}", pack.name, pack.version(), pack.location_text()));
    }
    for pack in content.superseded() {
        print_line(&format!(
            "  passed over for another version: {} {}  {}",
            pack.name,
            pack.version(),
            pack.location_text()
        ));
    }
    let mut last_file = None;
    for ((file, key), settings) in &content.patched_values() {
        if last_file.replace(file) != Some(file) {
            print_line(&format!("\n{file}:"));
        }
        for (index, setting) in settings.iter().enumerate() {
            let what = if key.is_empty() { setting.value.clone() } else { format!("{key} = {}", setting.value) };
            let is_overridden = !setting.stacks && index + 1 < settings.len();
            print_line(&format!("  {what}  ({}{})", setting.pack, if is_overridden { ", overridden" } else { "" }));
        }
    }
    content.left_out().iter().for_each(output::log);
    Ok((!content.left_out().is_empty()).into())
}
