//! The editor's documents and operations, with no window.

mod files;
mod inspecting;
mod objects;
mod properties;
mod retyping;
mod support;
mod text;
