use glam::{Quat, Vec2, Vec3};
use mlua::{Table, Value};
use orrery_content::{Diagnostic, Field, Result, looks};
use orrery_sim::mesh::{MAX_VERTICES, Ring, Vertex};
use orrery_sim::{Geometry, Transform, rotation};

use crate::glue::{ApiTable, Bindings, full_bindings};
use crate::play::Gameplay;
use crate::vm::Slot;

const DOC: &str = "\
Building meshes. A mesh is a buffer: give it wherever a built-in mesh's name may stand, as in \
`scene.spawn { shape = { mesh = m }, collider = { mesh = m } }`. Objects with equal meshes are drawn in one call. \
Triangles run anticlockwise from outside, and a point or a colour is a vector or a list of three.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("mesh", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "mesh": |play: &Gameplay, caller|

    /// Makes a mesh from `vertices`, a list of points, and `triangles`, a list of three vertices each, counted from 1.
    /// You may also give `normals`, `colors` and `uvs` (pairs), with one for each vertex. With no normals it is smooth,
    /// or with `flat = true` faceted.
    fn create(parts: Table) -> Geometry {
        checked(caller.options(play, Some(&parts), &["vertices", "triangles", "normals", "colors", "uvs", "flat"], create)?)?
    }

    /// Makes a tube through `points`, open at both ends. It takes `sides` (16), a `radius` (1) and a `color`; either of
    /// the last two may be a list with one for each point. `directions` and `ups` say how it lies at each point. By
    /// default it follows the points with no twist, so give them only where tubes must join. `inside = true` makes it
    /// face inward. U runs once round from the top, and V counts metres along.
    fn tube(parts: Table) -> Geometry {
        checked(caller.options(play, Some(&parts), &["points", "radius", "color", "sides", "directions", "ups", "inside"], tube)?)?
    }

    /// Makes a flat-topped block with no underside, from the height `bottom` (0) to `top` (1). `corners` is its
    /// outline, as points whose Y is ignored. Every corner must be in sight from their middle. It also takes a `color`
    /// and a `sideColor`. UVs count metres.
    fn block(parts: Table) -> Geometry {
        checked(caller.options(play, Some(&parts), &["corners", "bottom", "top", "color", "sideColor"], block)?)?
    }

    /// Joins a list of parts into one mesh. Each part is a mesh, a built-in one's name, or a table with one of those as
    /// its `mesh` and any of `translation`, `rotation`, `scale` and `color`.
    fn merge(parts: Table) -> Geometry {
        let mut merged = Geometry::default();
        for part in (1..=parts.raw_len()).map(|index| parts.raw_get::<Value>(index)) {
            caller.read(play, "part", &part?, |field| append(&mut merged, field))?;
        }
        checked(merged)?
    }

    /// Returns a table of a mesh's `vertices`, `normals` and `triangles`, as lists of vectors that `create` takes. The
    /// mesh may be a built-in one's name.
    fn read(mesh: Value) -> Value {
        let mesh = looks::mesh(Field::new("mesh", &caller.data(play, "mesh", &mesh)?))?;
        let list = |items: &mut dyn Iterator<Item = Vec3>| play.vm.lua.create_sequence_from(items.map(Slot::Vector));
        let (vertices, triangles) = (&mesh.geometry.vertices, mesh.geometry.triangles());
        Value::Table(play.vm.lua.create_table_from([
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

fn checked(geometry: Geometry) -> Result<Geometry> {
    Some(geometry).filter(Geometry::is_valid).ok_or_else(too_large)
}

fn points(keys: Field, key: &str, least: usize) -> Result<Vec<Vec3>> {
    let field = keys.require(key, "a list of points")?;
    Some(field.list()?.map(Field::vector).collect::<Result<Vec<_>>>()?)
        .filter(|points| points.len() >= least)
        .ok_or_else(|| field.wrong(&format!("at least {least} points")))
}

/// Reads a key that is either one value for all, or a list of `count` values.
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
        geometry.compute_normals(flat);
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
