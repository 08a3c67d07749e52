//! Packs and what is in them. This is the only code that reads a pack's files.
//!
//! Files and scripts' tables both become a [`Node`] tree that remembers where each value came from. Trees are
//! merged first, then converted to plain [`Blueprint`]s, which an [`Assembler`] makes into objects.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `watch` | Noticing saves, and mods that come and go |
//! | `describe` | Blueprints of objects, scenes, materials and skies, and making them in the world |
//! | `library` | [`Content`]: the packs of a run, in load order, with their patches |
//! | `pack` | One pack and its manifest |
//! | `assets` | Decoding textures, models, sounds, fonts and shaders |
//! | `text` | Fonts, laying text out in them, and the messages of a language |
//! | `files` | Folders, zips and bundles, and writing files |
//! | `data` | The tree, read from TOML, JSON and CSV; merging; and the keys of data files |
//! | `diagnostic` | Errors, source text and names |

mod assets;
mod data;
mod describe;
mod diagnostic;
mod files;
mod library;
mod pack;
pub mod text;
mod watch;

pub use assets::models::files_used_by;
pub use assets::sounds::Sound;
pub use assets::{AssetKind, Glsl, glsl, pictures};
pub use data::fields::{Field, format_number};
pub use data::merge::{MAX_NESTING, REMOVE};
pub use data::tree::{Node, Origin, Value};
pub use data::{keys, schemas};
pub use describe::assembler::{Assembler, BuiltObject, ObjectChange};
pub use describe::blueprint::{Attachment, Blueprint, NamedBlueprint, OrbitKey};
pub use describe::properties::{Property, PropertyType, Schema};
pub use describe::references::find_object;
pub use describe::saving::{ModelDigests, PackLibrary};
pub use describe::scene::Scene;
pub use describe::{clips, joints, looks, physics};
pub use diagnostic::name::{Name, Text};
pub use diagnostic::source::{FileProblem, Source};
pub use diagnostic::{Diagnostic, Location, Result, Severity, edit_distance, printable, suggest};
pub use files::kind::FileKind;
pub use files::paths::{FAILURE_PICTURES, on_disk, resolve_relative};
pub use files::portable::problem_with_name;
pub use files::save::Save;
pub use files::{Bundle, writing};
pub use library::Content;
pub use library::ShaderUse;
pub use library::conflicts::PatchedValue;
pub use library::finding::LoadRequest;
pub use library::mods::ModState;
pub use pack::Pack;
pub use pack::actions::{Actions, TOUCH_BUTTON, axis_named, button_named};
pub use pack::touch::{TouchControl, TouchKind};
pub use watch::files_watcher::FileWatcher;
pub use watch::mods_watcher::ModsWatcher;
