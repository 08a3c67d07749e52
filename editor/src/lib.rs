//! The level editor's documents and operations. This crate has no window.
//!
//! Every operation is a change to the text of some of the main pack's files. All else follows from that text: the
//! level that it describes, and the [`SceneView`] that shows it. So undoing is putting TOML statements back.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `editing` | [`Editor`]: operations, undo, saving and drafts |
//! | `scene_view` | The level as objects in a world, to be drawn and picked |
//! | `level` | What the scene's file describes |
//! | `spec` | What each key may hold |
//! | `text` | TOML documents that keep their comments and layout |
//! | `values` | Making values, and paths of keys |

mod editing;
mod level;
mod scene_view;
pub mod spec;
pub mod text;
pub mod values;

pub use self::editing::Editor;
pub use self::editing::drafts::Drafts;
pub use self::editing::inspecting::InspectorRow;
pub use self::editing::keys::Subject;
pub use self::editing::retype::{ValueFate, ValueOutcome};
pub use self::editing::transforms::TransformEdit;
pub use self::level::Address;
pub use self::scene_view::{SceneView, corners};
