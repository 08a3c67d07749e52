# The crowds of ../pack. It prints the milliseconds of each tick after the first `warm`.
extends SceneTree

var kind = OS.get_environment("KIND")
var count = int(OS.get_environment("COUNT"))
var ticks = int(OS.get_environment("TICKS"))
# A pile is timed from its fall, since it goes to sleep in the end.
var warm = 0 if kind == "pile" else 110
var aims = []
var prey = Spatial.new()
var tick = 0
var last = 0

class Turner extends Spatial:
	var axis: Vector3
	var rate: float

	func _physics_process(dt: float) -> void:
		global_rotate(axis, deg2rad(rate * dt))

class Pursuer extends MeshInstance:
	var prey: Spatial
	var pace: float

	func _physics_process(dt: float) -> void:
		var place := translation
		var outward := place.normalized()
		var along := (prey.translation - place).slide(outward)
		if along.length() > 1e-3:
			along = along.normalized()
			place = 50.0 * (place + along * (pace * dt)).normalized()
			look_at_from_position(place, place + along, outward)

class Shot extends MeshInstance:
	var ticks_left := 100

	func _physics_process(dt: float) -> void:
		translate(Vector3(0, 0, -30.0 * dt))
		ticks_left -= 1
		if ticks_left == 0:
			queue_free()

class Feeler extends Area:
	var touches := 0

	func touch(_other: Area) -> void:
		touches += 1

func direction(index: int, among: int = count) -> Vector3:
	var height: float = (2.0 * index + 1) / among - 1
	var angle := index * PI * (3 - sqrt(5))
	return Vector3(sin(angle), 0, cos(angle)) * sqrt(1 - height * height) + Vector3.UP * height

func add_box(body: PhysicsBody, place: Vector3, box: BoxShape) -> void:
	body.shape_owner_add_shape(body.create_shape_owner(body), box)
	body.translation = place
	root.add_child(body)

func add_boxes() -> void:
	var box := BoxShape.new()
	box.extents = Vector3.ONE / 2
	for index in range(count):
		if kind == "pile":
			var layer: int = index / 100
			add_box(RigidBody.new(), 1.2 * Vector3(index % 10 + layer % 3 / 3.0, layer + 1, index / 10 % 10 + layer % 2 / 2.0), box)
			continue
		add_box(StaticBody.new(), 50 * direction(index), box)
		if index < count / 2:
			aims.append(100 * direction(index, count / 2))
	if kind == "pile":
		var ground := BoxShape.new()
		ground.extents = Vector3(100, 0.5, 100)
		add_box(StaticBody.new(), Vector3(0, -0.5, 0), ground)

func _initialize() -> void:
	root.add_child(prey)
	if kind in ["rays", "pile"]:
		add_boxes()
		return
	var ball := SphereShape.new()
	ball.radius = 0.5
	for index in range(0 if kind == "churn" else count):
		var body: Spatial = Pursuer.new() if kind == "chase" else Feeler.new() if kind == "sensors" else MeshInstance.new()
		body.translation = 50 * direction(index)
		if kind == "chase":
			body.prey = prey
			body.pace = 1 + index % 5
			root.add_child(body)
			continue
		if kind == "sensors":
			body.shape_owner_add_shape(body.create_shape_owner(body), ball)
			body.connect("area_entered", body, "touch")
		var turner := Turner.new()
		turner.axis = (body.translation.cross(direction((index * 31 + 7) % count)) + Vector3.ONE * 1e-3).normalized()
		turner.rate = 10 + index % 50
		turner.add_child(body)
		root.add_child(turner)

func _iteration(_dt: float) -> bool:
	tick += 1
	if tick > warm:
		print("ms ", (OS.get_ticks_usec() - last) / 1000.0)
	last = OS.get_ticks_usec()
	prey.translation = 50 * Vector3(cos(tick / 120.0), 0, sin(tick / 120.0))
	for index in range(count / 100 if kind == "churn" else 0):
		var shot := Shot.new()
		shot.rotation_degrees.y = index * 3.6
		root.add_child(shot)
	var space := root.world.direct_space_state
	var from: Vector3 = prey.translation / 10
	for aim in aims:
		space.intersect_ray(from, from + aim)
	if tick == warm + ticks:
		quit()
	return false
