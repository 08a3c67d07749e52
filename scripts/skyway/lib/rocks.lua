-- Faceted, cratered rocks about 1 m across. Rocks of one form share a mesh, and so a draw call.

local rocks = { forms = 6 }

local SPLITS = 2 -- of an icosahedron's faces into four: 320 triangles

local built: { [number]: buffer } = {}

local function lift(direction: vector, form: number): vector
  local lumps = math.simplexNoise(direction * 1.1, form) * 0.09 + math.simplexNoise(direction * 3.5, form) * 0.035
  local crater = math.max(math.simplexNoise(direction * 2, form + 100) - 0.35, 0) * 0.18
  return direction * (0.5 + lumps - crater)
end

local function build(form: number): buffer
  local vertices: { vector }, triangles: { { number } } = {}, {}
  local function add(a: vector, b: vector, c: vector, splits: number)
    a, b, c = vector.normalize(a), vector.normalize(b), vector.normalize(c)
    if splits == 0 then
      for _, corner in { a, b, c } do
        table.insert(vertices, lift(corner, form))
      end
      table.insert(triangles, { #vertices - 2, #vertices - 1, #vertices })
      return
    end
    add(a, a + b, c + a, splits - 1)
    add(b, b + c, a + b, splits - 1)
    add(c, c + a, b + c, splits - 1)
    add(a + b, b + c, c + a, splits - 1)
  end

  local base = mesh.read("icosahedron")
  for _, face in base.triangles do
    add(base.vertices[face.x], base.vertices[face.y], base.vertices[face.z], SPLITS)
  end
  return mesh.create { vertices = vertices, triangles = triangles, flat = true }
end

function rocks.getMesh(form: number): buffer
  form = math.round(form)
  built[form] = built[form] or build(form)
  return built[form]
end

return rocks
