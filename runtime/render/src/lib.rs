//! Draws a world into a target that it is given. It never changes the world.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `headless` | A context with no window |
//! | `renderer` | [`Renderer`]: the order of a frame's passes |
//! | `passes` | The sky, shapes, particles, post effects and the HUD |
//! | `gpu` | The context, shaders, buffers and textures |
//! | `view` | The camera, lights and shadow cascades of one frame |
//! | `request` | [`FrameRequest`]: what to draw |

mod gpu;
mod headless;
mod passes;
mod renderer;
mod request;
mod view;

pub use self::headless::Headless;
pub use self::renderer::Renderer;
pub use self::request::{EnabledEffects, FrameRequest};
