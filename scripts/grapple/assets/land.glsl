// Flat patches on the tops of the blocks, and strata down their walls.
void surface(inout Surface s) {
  if (s.normal.y > 0.5) {
    s.color *= 0.95 + 0.05 * step(0.5, noise(s.position * 0.55));
  } else {
    float layer = s.position.y * 1.7 + 0.5 * noise(s.position * 0.6);
    s.color *= 0.86 + 0.2 * hash(vec3(0.5, layer, 0.5));
  }
}
