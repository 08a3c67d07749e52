//! `orrery packs`.

use orrery_content::{Request, Result};

use crate::loading;
use crate::output::{self, say};

/// Returns the exit status: 1 if a mod was left out.
pub fn run(request: &Request) -> Result<u8> {
    let content = loading::open(request)?;
    say("load order:");
    for (number, pack) in (1..).zip(content.packs()) {
        say(&format!("  {number}. {} {}  {}", pack.name, pack.version(), pack.whereabouts()));
    }
    let mut last_file = None;
    for ((file, key), settings) in &content.settings() {
        if last_file.replace(file) != Some(file) {
            say(&format!("\n{file}:"));
        }
        for (index, setting) in settings.iter().enumerate() {
            let what = if key.is_empty() { setting.value.clone() } else { format!("{key} = {}", setting.value) };
            let is_overridden = !setting.stacks && index + 1 < settings.len();
            say(&format!("  {what}  ({}{})", setting.pack, if is_overridden { ", overridden" } else { "" }));
        }
    }
    content.left_out().iter().for_each(output::tell);
    Ok((!content.left_out().is_empty()).into())
}
