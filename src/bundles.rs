//! The packs that are built into the program.

use orrery_content::Bundle;

/// The packs in `scripts/`.
pub const BUNDLES: &[Bundle] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));
/// The one of them that plain `orrery` runs.
pub const MENU: &str = "menu";
