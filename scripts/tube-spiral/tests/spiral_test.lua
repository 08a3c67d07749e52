it("the spiral is laid between the game's pieces, joined at both ends, and driven through", function()
  sim.load("tube:run")
  local ship = scene.find("car")
  local car, hull = object.getBehaviour(ship, "tube:car"), object.getBehaviour(ship, "tube:hull")
  local pieces = object.getBehaviour(car.course, "tube:course").track.pieces
  car.autopilot = true

  local found
  for _ = 1, 120 do
    sim.advance(1)
    for index, piece in pieces do
      if piece.name == "spiral" and piece.to < car.distance then
        found = found or index
      end
    end
    if found then
      break
    end
  end
  assert(found, "no spiral was passed")
  local before, spiral, after = pieces[found - 1], pieces[found], pieces[found + 1]
  expect(spiral.to - spiral.from).toBe(900)
  expect(spiral.nodes[1]).toBeNear(before.nodes[#before.nodes])
  expect(after.nodes[1]).toBeNear(spiral.nodes[2])
  expect(hull.hits).toBe(0)
end)
