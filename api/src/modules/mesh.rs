use glam::{Quat, Vec2, Vec3};
use mlua::{Table, Value};
use orrery_content::{Diagnostic, Field, Result, looks};
use orrery_sim::mesh::{MAX_VERTICES, Ring, Vertex};
use orrery_sim::{Geometry, Transform, rotation};

use crate::binding::{Module, branches};

const DOC: &str = "\
Building meshes. A mesh is a buffer: give it wherever a built-in mesh's name may stand, as in \
`scene.spawn { shape = { mesh = m }, collider = { mesh = m } }`. Objects with equal meshes are drawn in one call. \
Triangles run anticlockwise from outside, and a point or a colour is a vector or a list of three.";

pub(super) const MODULE: Module = Module::new("mesh", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "mesh": |game, caller|

    /// From `vertices`, a list of points, and `triangles`, a list of three vertices each, counted from 1. For each
    /// vertex it may have `normals`, `colors` and `uvs` (pairs). With no normals it is smooth, or with `flat = true`
    /// faceted.
    fn create(parts: Table) -> Geometry {
        sound(caller.options(game, Some(&parts), &["vertices", "triangles", "normals", "colors", "uvs", "flat"], create)?)?
    }

    /// A tube, open at its ends, through `points`. It has a `radius` (1) and a `color`, or a list of either with one for
    /// each point, and `sides` (16). `directions` and `ups` say how it lies at each point, which by default follows from
    /// the points with no twist; give them where tubes must join. `inside = true` makes it face inward. U runs once
    /// round from the top, and V counts metres along.
    fn tube(parts: Table) -> Geometry {
        sound(caller.options(game, Some(&parts), &["points", "radius", "color", "sides", "directions", "ups", "inside"], tube)?)?
    }

    /// A flat-topped block with no underside, from the height `bottom` (0) to `top` (1), on `corners`: points whose Y is
    /// ignored, and all of which their middle can see. It may have a `color` and a `sideColor`. UVs count metres.
    fn block(parts: Table) -> Geometry {
        sound(caller.options(game, Some(&parts), &["corners", "bottom", "top", "color", "sideColor"], block)?)?
    }

    /// One mesh from a list. Each is a mesh, a built-in one's name, or a table with one as its `mesh` and any of
    /// `translation`, `rotation`, `scale` and `color`.
    fn merge(parts: Table) -> Geometry {
        let mut merged = Geometry::default();
        for part in (1..=parts.raw_len()).map(|index| parts.raw_get::<Value>(index)) {
            caller.read(game, "part", &part?, |field| append(&mut merged, field))?;
        }
        sound(merged)?
    }

    /// The `vertices`, `normals` and `triangles` of a mesh or a built-in one, as lists of vectors that `create` takes.
    fn read(mesh: Value) -> Value {
        let mesh = looks::mesh(Field::new("mesh", &game.data_of("mesh", &mesh, caller.origin())?))?;
        let list = |items: &mut dyn Iterator<Item = Vec3>| game.vm.lua.create_sequence_from(items.map(crate::binding::Slot::Vector));
        let (vertices, triangles) = (&mesh.geometry.vertices, mesh.geometry.triangles());
        Value::Table(game.vm.lua.create_table_from([
            ("vertices", list(&mut vertices.iter().map(|vertex| vertex.point))?),
            ("normals", list(&mut vertices.iter().map(|vertex| vertex.normal))?),
            ("triangles", list(&mut triangles.iter().map(|corners| corners.map(|index| (index + 1) as f32).into()))?),
        ])?)
    }
}

fn too_large() -> Diagnostic {
    Diagnostic::error("the mesh has over 1,048,576 vertices or 2,097,152 triangles, or is out of range")
        .help("split it")
}

fn sound(geometry: Geometry) -> Result<Geometry> {
    Some(geometry).filter(Geometry::is_sound).ok_or_else(too_large)
}

fn points(keys: Field, key: &str, least: usize) -> Result<Vec<Vec3>> {
    let field = keys.require(key, "a list of points")?;
    Some(field.list()?.map(Field::vector).collect::<Result<Vec<_>>>()?)
        .filter(|points| points.len() >= least)
        .ok_or_else(|| field.wrong(&format!("at least {least} points")))
}

/// One value for all, or a list of `count`.
fn each<T: Clone>(keys: Field, key: &str, count: usize, read: impl Fn(Field) -> Result<T>) -> Result<Option<Vec<T>>> {
    keys.read(key, |field| match field.one_or_more(read)? {
        values if values.len() == count => Ok(values),
        values if values.len() == 1 => Ok(vec![values[0].clone(); count]),
        _ => Err(field.wrong(&format!("one value, or a list of {count}"))),
    })
}

fn create(keys: Field) -> Result<Geometry> {
    let (points, triangles) = orrery_content::physics::triangles_in(keys)?;
    let count = points.len();
    let (normals, colors) =
        (each(keys, "normals", count, |it| it.direction())?, each(keys, "colors", count, |it| it.color())?);
    let uvs = each(keys, "uvs", count, |it| it.pair(|number| number.number()))?;
    let vertex = |(at, point): (usize, Vec3)| Vertex {
        point,
        normal: normals.as_ref().map_or(Vec3::Y, |normals| normals[at]),
        uv: uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs[at].into()),
        color: colors.as_ref().map_or(Vec3::ONE, |colors| colors[at]),
    };
    let mut geometry = Geometry {
        vertices: points.into_iter().enumerate().map(vertex).collect(),
        indices: triangles.into_flattened(),
    };
    let flat = keys.read("flat", Field::boolean)?.unwrap_or(false);
    if flat || normals.is_none() {
        geometry.work_out_normals(flat);
    }
    Ok(geometry)
}

fn tube(keys: Field) -> Result<Geometry> {
    let points = points(keys, "points", 2)?;
    let sides = keys.read("sides", |it| {
        it.number_that("a whole number from 3 to 1,000", |sides| {
            sides.fract() == 0.0 && (3.0..=1000.0).contains(&sides)
        })
    })?;
    let (count, sides) = (points.len(), sides.unwrap_or(16.0) as u32);
    if count * sides as usize > MAX_VERTICES {
        return Err(too_large());
    }
    let (radii, colors) =
        (each(keys, "radius", count, |it| it.non_negative())?, each(keys, "color", count, |it| it.color())?);
    let (directions, ups) =
        (each(keys, "directions", count, |it| it.direction())?, each(keys, "ups", count, |it| it.direction())?);
    let mut rotation = Quat::IDENTITY;
    let ring = |at: usize| {
        let direction = directions
            .as_ref()
            .map_or(points[(at + 1).min(count - 1)] - points[at.saturating_sub(1)], |given| given[at]);
        rotation = rotation::looking(direction, ups.as_ref().map_or(rotation * Vec3::Y, |ups| ups[at]), &rotation);
        let (radius, color) = (
            radii.as_ref().map_or(1.0, |radii| radii[at] as f32),
            colors.as_ref().map_or(Vec3::ONE, |colors| colors[at]),
        );
        Ring { center: points[at], rotation, radius, color }
    };
    let mut geometry = Geometry::tube(&(0..count).map(ring).collect::<Vec<_>>(), sides);
    if keys.read("inside", Field::boolean)?.unwrap_or(false) {
        geometry.turn_inside_out();
    }
    Ok(geometry)
}

fn block(keys: Field) -> Result<Geometry> {
    let outline: Vec<_> = points(keys, "corners", 3)?.iter().map(|point| Vec2::new(point.x, point.z)).collect();
    let (bottom, top) = (keys.number_or("bottom", Field::number, 0.0)?, keys.number_or("top", Field::number, 1.0)?);
    let color = keys.read("color", Field::color)?.unwrap_or(Vec3::ONE);
    Ok(Geometry::block(&outline, bottom.min(top), top, color, keys.read("sideColor", Field::color)?.unwrap_or(color)))
}

fn append(merged: &mut Geometry, part: Field) -> Result<()> {
    if part.map().is_err() {
        merged.append(&looks::mesh(part)?.geometry, &Transform::IDENTITY, Vec3::ONE);
    } else {
        let keys = part.table(&["mesh", "translation", "rotation", "scale", "color"])?;
        let (mesh, color) = (looks::mesh(keys.require("mesh", "\"cube\"")?)?, keys.read("color", Field::color)?);
        merged.append(&mesh.geometry, &keys.transform()?, color.unwrap_or(Vec3::ONE));
    }
    if merged.is_within_limits() { Ok(()) } else { Err(too_large()) }
}
