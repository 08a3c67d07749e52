// The map's brightness is how thick they are.
void surface(inout Surface s) {
  s.opacity *= s.color.r;
  s.color = vec3(0.85);
}
