//! The functions of `scene` that change how it looks.

use mlua::Value;

use crate::glue::full_bindings;
use crate::play::Gameplay;

full_bindings! {
    pub(super) SCENE in "scene": |play: &Gameplay, caller|

    /// Replaces the sky, until the next scene: with one in a file, by name, or from a table like the `sky` key.
    fn setSky(sky: Value) {
        let read = caller.read(play, "sky", &sky, |field| Ok((play.packs.content().sky(field)?, field.node.clone())))?;
        let (sky, description) = read.unzip();
        (play.state.world.borrow_mut().sky, play.state.scene_state.borrow_mut().sky) = (sky.unwrap_or_default(), description);
    }

    /// Replaces the post effects, until the next scene, from a table like the `post` key.
    fn setPost(post: Value) {
        let read = caller.read(play, "post", &post, |field| Ok((play.packs.content().post(field)?, field.node.clone())))?;
        let (post, description) = read.unzip();
        (play.state.world.borrow_mut().post, play.state.scene_state.borrow_mut().post) = (post.unwrap_or_default(), description);
    }
}
