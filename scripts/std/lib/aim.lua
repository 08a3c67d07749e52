-- What an object aims at: by its `lookRig` if it has one, and otherwise straight ahead.

local aim = {}

-- The object that it looks from, and the camera that it looks through.
function aim.getHead(aimer: Object): (Object, Object)
  local rig = object.getBehaviour(aimer, "lookRig")
  local head = if rig then rig.pitchObject else aimer
  return head, if rig and object.isAlive(rig.eye) then rig.eye else head
end

-- Returns the point in the middle of the view, and the object there. With nothing in range, it is the ray's end and nil.
function aim.cast(aimer: Object, range: number): (vector, Object?)
  local head, eye = aim.getHead(aimer)
  local headAt, eyeAt = vector.create(object.getTranslation(head)), vector.create(object.getTranslation(eye))
  local direction = vector.create(object.getDirection(eye))
  local filter = { ignore = aimer }

  -- The camera's ray starts level with the head, so that it hits nothing behind the aimer.
  local start = eyeAt + direction * vector.dot(headAt - eyeAt, direction)
  local seen, distance = scene.raycast(start, direction, range, filter)
  local target = start + direction * (if seen then distance else range)

  -- A camera over the shoulder sees round corners that a shot cannot pass.
  local way = target - headAt
  if vector.magnitude(way) > math.kEpsilon then
    local obstacle, _, x, y, z = scene.raycast(headAt, way, vector.magnitude(way), filter)
    if obstacle then
      return vector.create(x, y, z), obstacle
    end
  end
  return target, seen
end

return aim
