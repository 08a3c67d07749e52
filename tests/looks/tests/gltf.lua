-- Builds glTF models. A test changes `model.doc`, which is the JSON, as it likes.
local files = require("./files")
local Model = {}
Model.__index = Model

local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

local function add(doc, list, item)
  doc[list] = doc[list] or {}
  table.insert(doc[list], item)
  return #doc[list] - 1
end

function Model:view(bytes)
  local view = add(self.doc, "bufferViews", { buffer = 0, byteOffset = #self.bin, byteLength = #bytes })
  self.bin ..= bytes .. string.rep("\0", -#bytes % 4)
  return view
end

function Model:floats(kind, numbers)
  local view = self:view(string.pack("<" .. string.rep("f", #numbers), table.unpack(numbers)))
  local accessor = { bufferView = view, componentType = 5126, type = kind, count = #numbers / WIDTHS[kind] }
  return add(self.doc, "accessors", accessor)
end

-- Moves the node of that number. `path` is "translation", "rotation", "scale" or "weights".
function Model:animate(name, node, path, times, values, interpolation)
  local output = self:floats(({ rotation = "VEC4", weights = "SCALAR" })[path] or "VEC3", values)
  add(self.doc, "animations", {
    name = name,
    samplers = { { input = self:floats("SCALAR", times), output = output, interpolation = interpolation } },
    channels = { { sampler = 0, target = { node = node, path = path } } },
  })
end

-- Gives a node a skin. `joints` and `weights` have four numbers for each vertex.
function Model:skin(node, bones, joints, weights, inverseBinds)
  self.doc.skins = { { joints = bones, inverseBindMatrices = inverseBinds and self:floats("MAT4", inverseBinds) } }
  self.doc.nodes[node + 1].skin = 0
  local accessor = { bufferView = self:view(string.char(table.unpack(joints))), componentType = 5121 }
  accessor.type, accessor.count = "VEC4", #joints / 4
  self.primitive.attributes.JOINTS_0 = add(self.doc, "accessors", accessor)
  self.primitive.attributes.WEIGHTS_0 = self:floats("VEC4", weights)
end

-- Adds a picture, and returns what a material names it by.
function Model:picture(bytes, sampler)
  local source = add(self.doc, "images", { bufferView = self:view(bytes), mimeType = "image/png" })
  return {
    index = add(self.doc, "textures", { source = source, sampler = sampler and add(self.doc, "samplers", sampler) }),
  }
end

-- These two replace the square by a compressed one.
function Model:draco()
  self.doc.extensionsRequired = { "KHR_draco_mesh_compression" }
  local packed = { bufferView = self:view(files.draco), attributes = { POSITION = 0 } }
  self.primitive.extensions, self.primitive.attributes.TEXCOORD_0 = { KHR_draco_mesh_compression = packed }, nil
  self.doc.accessors[1].bufferView, self.doc.accessors[3].bufferView = nil, nil
  return self
end

function Model:meshopt()
  self.doc.extensionsRequired = { "EXT_meshopt_compression" }
  local function pack(accessor, bytes, mode, stride)
    accessor.bufferView = self:view(bytes)
    local view = self.doc.bufferViews[accessor.bufferView + 1]
    local packed = table.clone(view)
    packed.mode, packed.byteStride, packed.count = mode, stride, accessor.count
    view.extensions = { EXT_meshopt_compression = packed }
  end
  pack(self.doc.accessors[1], files.meshoptPoints, "ATTRIBUTES", 12)
  pack(self.doc.accessors[3], files.meshoptCorners, "TRIANGLES", 2)
  self.doc.accessors[3].componentType = 5123
  return self
end

function Model:texture(image)
  self.doc.images, self.doc.textures = { image }, { { source = 0 } }
  self.material.pbrMetallicRoughness.baseColorTexture = { index = 0 }
end

-- With no `uri`, the buffer is in the text.
function Model:gltf(uri)
  uri = uri or "data:application/octet-stream;base64," .. files.base64(self.bin)
  self.doc.buffers = { { byteLength = #self.bin, uri = uri } }
  return files.json(self.doc)
end

function Model:glb()
  self.doc.buffers = { { byteLength = #self.bin } }
  local text = files.json(self.doc)
  text ..= string.rep(" ", -#text % 4)
  local chunks = string.pack("<I4", #text) .. "JSON" .. text .. string.pack("<I4", #self.bin) .. "BIN\0" .. self.bin
  return "glTF" .. string.pack("<I4I4", 2, 12 + #chunks) .. chunks
end

-- Its mesh 0 is a white, unlit square of 16 m that faces +Z. The first of `nodes` is the root.
return function(nodes)
  local material = { pbrMetallicRoughness = {}, extensions = { KHR_materials_unlit = {} } }
  local self = setmetatable({ bin = "", material = material }, Model)
  self.doc = {
    asset = { version = "2.0" },
    extensionsUsed = { "KHR_materials_unlit" },
    scenes = { { nodes = { 0 } } },
    nodes = nodes or { { name = "sail", mesh = 0 } },
    materials = { material },
  }
  local points = self:floats("VEC3", { -8, -8, 0, 8, -8, 0, 8, 8, 0, -8, 8, 0 })
  self.doc.accessors[1].min, self.doc.accessors[1].max = { -8, -8, 0 }, { 8, 8, 0 }
  local uvs = self:floats("VEC2", { 0, 1, 1, 1, 1, 0, 0, 0 })
  local corners = { bufferView = self:view("\0\1\2\0\2\3"), componentType = 5121, type = "SCALAR", count = 6 }
  local indices = add(self.doc, "accessors", corners)
  self.primitive = { attributes = { POSITION = points, TEXCOORD_0 = uvs }, indices = indices, material = 0 }
  self.doc.meshes = { { primitives = { self.primitive } } }
  return self
end
