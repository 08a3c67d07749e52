//! Clips that are written by hand, as offsets from each part's rest pose.

use orrery_sim::animation::{AnimatedProperty, Clip, Interpolation, Track};
use orrery_sim::easing;

use crate::data::fields::Field;
use crate::diagnostic::{Result, suggest};

const PROPERTIES: [(&str, AnimatedProperty); 3] = [
    ("translation", AnimatedProperty::Translation),
    ("rotation", AnimatedProperty::Rotation),
    ("scale", AnimatedProperty::Scale),
];

/// Reads a clip. Each list's keys are spread evenly over its duration, and those of a loop return to the first.
pub fn read(name: &str, field: Field) -> Result<Clip> {
    let keys = field.table(&["duration", "loops", "easing", "parts"])?;
    let (length, loops) = (keys.number_or("duration", Field::positive, 1.0)?, keys.read("loops", Field::boolean)?);
    let interpolation = keys.read("easing", interpolation)?.unwrap_or(Interpolation::Linear);
    let mut tracks = Vec::new();
    for part in keys.read("parts", Field::map)?.into_iter().flatten() {
        let part = part.table(&PROPERTIES.map(|(key, _)| key))?;
        for (list, property) in PROPERTIES.iter().filter_map(|&(key, property)| Some((part.get(key)?, property))) {
            let mut values = list.list()?.map(|key| Ok(key.vector()?.extend(0.0))).collect::<Result<Vec<_>>>()?;
            let Some(&first) = values.first() else { continue };
            values.extend(loops.unwrap_or(true).then_some(first));
            let times = (0..values.len()).map(|key| length * key as f32 / (values.len() - 1).max(1) as f32).collect();
            tracks.push(Track { node: part.key.into(), property, interpolation: interpolation.clone(), times, values });
        }
    }
    Ok(Clip { name: name.into(), length, tracks: tracks.into(), is_relative: true })
}

fn interpolation(field: Field) -> Result<Interpolation> {
    match field.string()? {
        name if &**name == "linear" => Ok(Interpolation::Linear),
        name if easing::ease(name, 0.0).is_some() => Ok(Interpolation::Eased(name.clone())),
        name => Err(field.error(format!("unknown easing `{name}`")).help(suggest(name, easing::names()))),
    }
}
