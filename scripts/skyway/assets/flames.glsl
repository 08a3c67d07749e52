// Flames on the sides of a cube that stands on a pool's surface. They show a flat pool from far down the course.
void surface(inout Surface s) {
  float height = 1.0 - s.uv.y;
  float flicker = noise(s.position * vec3(0.9, 0.35, 0.9) - vec3(0.0, time * 1.6, 0.0));
  float flame = clamp((flicker * 0.8 + 0.3 - height) * 1.8, 0.0, 1.0) * (1.0 - height);
  s.color *= vec3(1.0, 0.25 + 0.55 * flame, 0.05 + 0.15 * flame);
  s.opacity = flame * step(abs(s.normal.y), 0.5);
}
