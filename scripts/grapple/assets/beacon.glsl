// A shaft of light that fades toward its top, and as the eye comes close.
void surface(inout Surface s) {
  s.opacity *= (1.0 - smoothstep(-25.0, 25.0, s.local.y)) * smoothstep(3.0, 14.0, distance(s.position, eyePosition));
}
