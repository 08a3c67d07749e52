// On a plane through the sun: a circle, a pixel or two wide, at each of three `radii`.
void surface(inout Surface s) {
  float radius = length(s.local);
  vec3 outward = s.local / radius * 0.1;
  float pixelsInMetre = 10.0 * length((toScreen(s.position + outward).xy - toScreen(s.position).xy) * viewSize);
  vec3 pixelsOff = abs(radii - radius) * pixelsInMetre;
  s.opacity *= smoothstep(1.3, 0.0, min(pixelsOff.x, min(pixelsOff.y, pixelsOff.z)));
}
