//! Packs and what is in them. This is the only code that reads a pack's files.
//!
//! Files and scripts' tables both become a [`Node`] tree that remembers where each value came from. Trees are
//! merged first, then converted to plain [`Blueprint`]s, which [`Assembly`] makes into objects.

mod actions;
mod archive;
mod assembly;
mod assets;
mod binaries;
mod blueprint;
mod conflicts;
mod content;
mod diagnostic;
mod fields;
mod finding;
mod folder;
pub mod glsl;
pub mod keys;
mod kind;
mod layers;
mod load_order;
pub mod looks;
mod lookup;
mod manifest;
mod materials;
mod models;
mod mods_watcher;
mod name;
mod pack;
mod patches;
pub mod physics;
pub mod pictures;
mod properties;
mod pruning;
mod recordings;
mod scene;
pub mod schemas;
mod skies;
mod source;
mod toml_file;
mod tree;
mod watcher;
pub mod writing;

pub use actions::{Actions, button_named};
pub use assembly::{Assembly, Built, Made, find_object};
pub use assets::{Glsl, Media};
pub use blueprint::{Attachment, Blueprint, Entry, OrbitKey};
pub use conflicts::Setting;
pub use content::Content;
pub use diagnostic::{Diagnostic, Location, Result, Severity, printable, slips, suggest};
pub use fields::{Field, format_number};
pub use finding::{Bundle, Request};
pub use folder::neighbour;
pub use kind::Kind;
pub use layers::{MAX_NESTING, REMOVE};
pub use mods_watcher::ModsWatcher;
pub use name::{Name, Text};
pub use pack::Pack;
pub use properties::{Property, Schema, Type};
pub use recordings::Recording;
pub use scene::Scene;
pub use source::{Flaw, Save, Source};
pub use tree::{Node, Origin, Value};
pub use watcher::Watcher;
