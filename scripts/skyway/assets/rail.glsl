// Pulses that run along a platform's edge, toward its -Z.
void surface(inout Surface s) {
  float pulse = fract(-s.local.z / 8.0 - time * 0.8);
  s.color *= 0.6 + 0.75 * pulse * pulse;
}
