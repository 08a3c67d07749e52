//! Times the editor's operations on a scene of 5,000 of skyway's objects. `tools/bench` runs it.

use std::time::Instant;

use glam::Vec3;
use orrery_content::{LoadRequest, Name, Result, Value, writing};
use orrery_editor::values::path;
use orrery_editor::{Editor, Subject, TransformEdit};

const COUNT: usize = 5000;
const PREFABS: [&str; 4] = ["platform", "asteroid", "lava", "tower"];

fn timed<T>(what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    work().inspect(|_| println!("{what}: {:.1} ms", started.elapsed().as_secs_f64() * 1000.0))
}

fn main() -> Result<()> {
    let (folder, scripts) =
        (tempfile::tempdir().expect("there is a temporary folder"), concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts"));
    for pack in (LoadRequest { pack: format!("{scripts}/skyway").into(), ..LoadRequest::default() }).open()?.packs() {
        pack.copy_to(&folder.path().join(&*pack.name))?;
    }
    let object = |index: usize| {
        let (prefab, x, z) = (PREFABS[index % PREFABS.len()], index % 70 * 20, index / 70 * 70);
        format!("[objects.o{index}]\nprefab = \"{prefab}\"\ntranslation = [{x}, 0, {z}]\n\n")
    };
    let pack = folder.path().join("skyway");
    writing::write_file(&pack.join("scenes/large.toml"), (0..COUNT).map(object).collect::<String>().as_bytes())?;

    let editor = &mut timed("opening 5,000 objects", || {
        Editor::open(LoadRequest { pack, ..LoadRequest::default() }, Some("large"), orrery_api::host::Host::native())
    })?;
    timed("picking one", || Ok(editor.scene_view.hit(Vec3::Y * 50.0, Vec3::NEG_Y)))?;
    timed("placing one", || editor.place_prefab(&Name::qualify("asteroid", "skyway"), Vec3::ZERO, Some(Vec3::Y)))?;
    let subject = [Subject::Object(editor.selection[0].clone())];
    timed("setting a value", || editor.set(&subject, &path("scale"), &Value::Number(3.0)))?;
    timed("moving one", || editor.apply(TransformEdit::Move(Vec3::X)))?;
    timed("renaming one", || editor.rename(&editor.selection[0].clone(), "rock"))?;
    timed("deleting one", || editor.delete())?;
    timed("undoing that", || editor.undo())?;
    timed("saving", || editor.save())?;
    editor.selection = editor.objects().iter().map(|name| vec![name.clone()]).collect();
    timed("a frame of dragging all", || {
        editor.preview_edit(TransformEdit::Move(Vec3::X));
        Ok(())
    })?;
    timed("letting all go", || editor.apply(TransformEdit::Move(Vec3::X)))?;
    timed("deleting all", || editor.delete())
}
