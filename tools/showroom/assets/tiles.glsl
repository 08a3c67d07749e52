// Checks of 1 m, which fade to an even colour before they are finer than a pixel.
void surface(inout Surface s) {
  vec2 at = s.position.xz, side = clamp((abs(fract(at / 2.0) * 2.0 - 1.0) - 0.5) / fwidth(at), -1.0, 1.0);
  s.color *= 1.0 + 0.14 * side.x * side.y;
}
