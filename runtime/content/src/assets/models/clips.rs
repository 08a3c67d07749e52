//! A model's animations.

use std::sync::Arc;

use glam::Vec4;
use orrery_sim::animation::{AnimatedProperty, Clip, Interpolation, Track};

use super::file::ModelFile;
use super::json::Json;
use super::names::UniqueNames;
use super::{accessors, bad_model};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

fn damaged() -> Diagnostic {
    bad_model("has a damaged animation")
}

/// Reads all the animations. `nodes` has the name of each of the file's nodes.
pub(super) fn read(file: &ModelFile, nodes: &[Text]) -> Result<Arc<[Clip]>> {
    let mut names = UniqueNames::default();
    let clip = |(index, animation): (usize, Json)| {
        let (mut tracks, mut length) = (Vec::new(), 0f32);
        for channel in animation.get("channels").list()? {
            let sampler = channel.get("sampler").item_of(animation.get("samplers"))?.1;
            let times = accessors::read(file, sampler.get("input"))?.values;
            length = length.max(
                *times
                    .last()
                    .filter(|_| times.is_sorted() && times.iter().all(|it| it.is_finite()))
                    .ok_or_else(damaged)?,
            );
            // The channels of other things than nodes belong to an extension, which is named as left out.
            if let Some((node, _)) = channel.get("target").get("node").follow_if_given("nodes")? {
                add_tracks(file, &mut tracks, (channel, sampler), &nodes[node], times)?;
            }
        }
        let name = names.claim(animation.get("name").text().unwrap_or_default(), "animation", index);
        Ok(Clip { name, length, tracks: tracks.into(), is_relative: false })
    };
    file.json.get("animations").list()?.into_iter().enumerate().map(clip).collect()
}

fn add_tracks<'a>(
    file: &ModelFile<'a>,
    tracks: &mut Vec<Track>,
    (channel, sampler): (Json<'a>, Json<'a>),
    node: &Text,
    times: Vec<f32>,
) -> Result<()> {
    let (path, output) = (channel.get("target").get("path").text(), accessors::read(file, sampler.get("output"))?);
    let (interpolation, each) = match sampler.get("interpolation").text().unwrap_or("LINEAR") {
        "STEP" => (Interpolation::Step, 1),
        "LINEAR" if path == Some("rotation") => (Interpolation::Spherical, 1),
        "LINEAR" => (Interpolation::Linear, 1),
        "CUBICSPLINE" => (Interpolation::Cubic, 3),
        _ => return Err(damaged()),
    };
    let keys = each * times.len();
    if !output.values.iter().all(|value| value.is_finite()) || !output.count().is_multiple_of(keys) {
        return Err(damaged());
    }
    // Exporters often repeat one list of times for each channel.
    let shared = tracks.iter().rev().take(16).find(|track| *track.times == *times);
    let times: Arc<[f32]> = shared.map_or_else(|| times.into(), |track| track.times.clone());
    let mut add = |property, mut values: Vec<Vec4>| {
        // Most bones keep their length and their scale, and one value is quicker to play than many.
        if each == 1 && values.iter().all(|value| *value == values[0]) {
            values = vec![values[0]];
        }
        let (node, interpolation) = (node.clone(), interpolation.clone());
        tracks.push(Track { node, property, interpolation, times: times.clone(), values });
    };
    file.spend(output.count().saturating_mul(size_of::<Vec4>()))?;
    let property = match (path, output.width, output.count() / keys) {
        (Some("translation"), 3, 1) => AnimatedProperty::Translation,
        (Some("rotation"), 4, 1) => AnimatedProperty::Rotation,
        (Some("scale"), 3, 1) => AnimatedProperty::Scale,
        (Some("weights"), 1, targets) => {
            file.spend(targets.saturating_mul(size_of::<Track>()))?;
            for target in 0..targets {
                let weights = output.values[target..].iter().step_by(targets).map(|&weight| Vec4::X * weight);
                add(AnimatedProperty::Morph(target as u32), weights.collect());
            }
            return Ok(());
        }
        _ => return Err(damaged()),
    };
    let is_spherical = interpolation == Interpolation::Spherical;
    let values = output.padded(Vec4::ZERO).map(|value| if is_spherical { value.normalize_or(Vec4::W) } else { value });
    add(property, values.collect());
    Ok(())
}
