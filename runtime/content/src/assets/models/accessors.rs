//! Reading glTF's accessors, whatever their layout, as lists of floats.

use glam::{Vec3, Vec4};

use super::bad_model;
use super::file::ModelFile;
use super::json::Json;
use crate::diagnostic::Result;

/// An accessor's values. Whole numbers are exact up to 2^24, which is past every limit on indices.
pub(super) struct Numbers {
    pub values: Vec<f32>,
    /// How many values make one element, from 1.
    pub width: usize,
}

impl Numbers {
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// Returns the elements. What one lacks is taken from `rest`.
    pub fn padded(&self, rest: Vec4) -> impl Iterator<Item = Vec4> {
        let widen =
            move |parts: &[f32]| Vec4::from_array(std::array::from_fn(|at| parts.get(at).copied().unwrap_or(rest[at])));
        self.values.chunks_exact(self.width).map(widen)
    }

    pub fn vectors(&self) -> impl Iterator<Item = Vec3> {
        self.padded(Vec4::ZERO).map(Vec4::truncate)
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub(super) struct Component {
    bytes: usize,
    read: fn(&[u8]) -> f32,
    /// The number that stands for 1, if numbers are normalised.
    unit: Option<f32>,
}

impl Component {
    pub fn of(accessor: Json) -> Result<Self> {
        let (bytes, unit, read): (_, _, fn(&[u8]) -> f32) = match accessor.get("componentType").required_whole()? {
            5120 => (1, 127.0, |it| (it[0] as i8).into()),
            5121 => (1, 255.0, |it| it[0].into()),
            5122 => (2, 32767.0, |it| i16::from_le_bytes([it[0], it[1]]).into()),
            5123 => (2, 65535.0, |it| u16::from_le_bytes([it[0], it[1]]).into()),
            5125 => (4, 0.0, |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]) as f32),
            5126 => (4, 0.0, |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]])),
            _ => return Err(accessor.get("componentType").fault()),
        };
        Ok(Self { bytes, read, unit: (accessor.get("normalized").flag()? && unit > 0.0).then_some(unit) })
    }

    pub fn normalize(self, number: f32) -> f32 {
        self.unit.map_or(number, |unit| (number / unit).max(-1.0))
    }
}

pub(super) fn width_of(accessor: Json) -> Result<usize> {
    let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
    let kind = accessor.get("type");
    widths.iter().find(|(name, _)| Some(*name) == kind.text()).map(|it| it.1).ok_or_else(|| kind.fault())
}

/// Reads the accessor that an index names. One with no buffer view holds zeros, under any sparse values.
pub(super) fn read<'a>(file: &ModelFile<'a>, index: Json<'a>) -> Result<Numbers> {
    let accessor = index.follow("accessors")?.1;
    let (component, width, count) =
        (Component::of(accessor)?, width_of(accessor)?, accessor.get("count").required_whole()?);
    file.spend(count.saturating_mul(width * size_of::<f32>()))?;
    let mut values = match accessor.get("bufferView").given() {
        Some(_) => elements(file, accessor, component, width, count)?,
        None => vec![0.0; count * width],
    };
    if let Some(sparse) = accessor.get("sparse").given() {
        let (places, changes) = (sparse.get("indices"), sparse.get("count").required_whole()?.min(count));
        let new = elements(file, sparse.get("values"), component, width, changes)?;
        for (place, new) in
            elements(file, places, Component::of(places)?, 1, changes)?.into_iter().zip(new.chunks(width))
        {
            values.chunks_mut(width).nth(place as usize).ok_or_else(|| places.fault())?.copy_from_slice(new);
        }
    }
    Ok(Numbers { values, width })
}

/// Reads from the `bufferView` and the `byteOffset` of `source`.
fn elements<'a>(
    file: &ModelFile<'a>,
    source: Json<'a>,
    component: Component,
    width: usize,
    count: usize,
) -> Result<Vec<f32>> {
    let ((bytes, stride), size) = (file.view(source.get("bufferView"))?, width * component.bytes);
    let rest = bytes.get(source.get("byteOffset").whole_or(0)?..).unwrap_or_default();
    let whole = rest.chunks(stride.unwrap_or(size)).take(count).filter_map(|element| element.get(..size));
    let numbers = whole.flat_map(|element| element.chunks_exact(component.bytes));
    let values: Vec<_> = numbers.map(|bytes| component.normalize((component.read)(bytes))).collect();
    if values.len() == count * width { Ok(values) } else { Err(bad_model("is cut off")) }
}
