//! `sim.screenshot` and `toMatchScreenshot`.

use mlua::{Buffer, Function, Table};
use orrery_content::pictures::{self, MAX_SIDE};
use orrery_content::{Diagnostic, FAILURE_PICTURES, Field, Result};
use orrery_sim::Picture;

use super::TESTING_CHUNK;
use super::test_game::TestGame;
use crate::glue::{BindingError, BindingResult, Caller, Screenshot};

/// The share of the pixels that may differ, and how far a channel may be off, of 255, in one that does not.
const TOLERANCE: (f64, f64) = (0.002, 8.0);

const GET_PIXEL: &str = r#"return function(picture, x, y)
  if not (x >= 0 and x < picture.width and y >= 0 and y < picture.height) then
    error(`the picture has no pixel {x}, {y}\nhelp: they count from 0, 0 at the top left`, 2)
  end
  local at = 4 * (y // 1 * picture.width + x // 1)
  return buffer.readu8(picture.rgba, at), buffer.readu8(picture.rgba, at + 1), buffer.readu8(picture.rgba, at + 2)
end"#;

impl TestGame {
    pub fn screenshot(&self, width: u64, height: u64) -> BindingResult<Screenshot> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
            return Err(BindingError::usage(format!("each side must be from 1 to {MAX_SIDE}")));
        }
        let setup = self.setup()?;
        self.play.state.world.borrow_mut().objects.update_transforms();
        let (picture, draw_calls) =
            self.drive(|| (setup.take_screenshot)(&self.game, (width as u32, height as u32)))??;
        let table = self.play.vm.lua.create_table_from([
            ("width", width),
            ("height", height),
            ("drawCalls", draw_calls as u64),
        ])?;
        table.raw_set("rgba", self.play.vm.lua.create_buffer(picture.rgba)?)?;
        table.raw_set("getPixel", self.play.vm.run_own::<Function>(TESTING_CHUNK, GET_PIXEL, ())?)?;
        Ok(Screenshot(table))
    }

    /// Returns the end of a sentence that says how they differ.
    pub fn compare_screenshot(
        &self,
        caller: &Caller,
        picture: &Table,
        name: &str,
        tolerance: Option<&Table>,
    ) -> Result<Option<String>> {
        let actual = read(picture).ok_or_else(|| Diagnostic::error("the value is not what sim.screenshot returns"))?;
        let content = self.play.packs.content();
        let tree = caller.description(self, tolerance)?;
        let keys = Field::new("tolerance", &tree).table(&["pixels", "channel"])?;
        let share = keys.read("pixels", Field::non_negative)?.unwrap_or(TOLERANCE.0);
        let channel = keys.read("channel", Field::non_negative)?.unwrap_or(TOLERANCE.1);

        let (pack, stem) = (content.main(), format!("tests/screenshots/{}", name.trim_end_matches(".png")));
        let path = format!("{stem}.png");
        pack.remove_failure_pictures(&stem);
        let (problem, diff) = match pack.bytes(&path).and_then(|bytes| pictures::decode(&bytes)) {
            Err(error) => (error.message, None),
            Ok(wanted) if (wanted.width, wanted.height) != (actual.width, actual.height) => (
                format!("that is {}x{}, and this is {}x{}", wanted.width, wanted.height, actual.width, actual.height),
                None,
            ),
            Ok(wanted) => match difference(&actual, &wanted, channel) {
                (found, _) if found <= share => return Ok(None),
                (found, diff) => {
                    (format!("{:.2}% of the pixels differ, and {:.2}% may", found * 100.0, share * 100.0), Some(diff))
                }
            },
        };
        if self.setup()?.updates {
            return self.update_reference(&path, &pictures::encode_png(&actual)?).map(|()| None);
        }
        let mut report = format!(", but {problem}");
        for (kind, picture) in
            FAILURE_PICTURES.into_iter().zip([Some(actual), diff]).filter_map(|(kind, it)| Some((kind, it?)))
        {
            let written = pack.write_for_test(&format!("{stem}.{kind}.png"), &pictures::encode_png(&picture)?);
            report.extend(written.map(|place| format!("\n  {kind}: {place}")));
        }
        Ok(Some(report + "\nhelp: if this picture is right, run the tests with --update"))
    }
}

fn read(table: &Table) -> Option<Picture> {
    let (width, height): (u32, u32) = (table.raw_get("width").ok()?, table.raw_get("height").ok()?);
    let rgba = table.raw_get::<Buffer>("rgba").ok()?.to_vec();
    let is_whole = width.max(height) <= MAX_SIDE && !rgba.is_empty() && rgba.len() == 4 * (width * height) as usize;
    is_whole.then_some(Picture { width, height, rgba, ..Picture::default() })
}

/// Returns the share of the pixels that differ, and a dimmed picture with those in red.
fn difference(actual: &Picture, wanted: &Picture, channel: f64) -> (f64, Picture) {
    let (mut diff, mut count) = (wanted.clone(), 0);
    for (pixel, other) in diff.rgba.as_chunks_mut::<4>().0.iter_mut().zip(actual.rgba.as_chunks::<4>().0) {
        let differs = pixel.iter().zip(other).any(|(a, b)| f64::from(a.abs_diff(*b)) > channel);
        count += u32::from(differs);
        *pixel = if differs { [255, 0, 0, 255] } else { [pixel[0] / 4, pixel[1] / 4, pixel[2] / 4, 255] };
    }
    (f64::from(count) / f64::from(actual.width * actual.height), diff)
}
