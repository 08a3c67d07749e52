// For an unlit material: a gem that is lit from within, in any sky. Its rim and a band that climbs it bloom.
void surface(inout Surface s) {
  float rim = pow(1.0 - abs(dot(s.normal, s.view)), 2.0);
  float side = 0.5 + 0.5 * dot(s.normal, normalize(sunDirection + s.view * 0.5));
  float band = pow(0.5 + 0.5 * sin(s.local.y * 7.0 - time * 3.0), 12.0);
  s.color *= 0.35 + 0.75 * side * side + 1.1 * rim + 0.7 * band;
}
