// Clear in the middle and bright at the rim, so that the ship shows through.
void surface(inout Surface s) {
  s.opacity = 0.08 + pow(1.0 - abs(dot(s.normal, s.view)), 2.0);
}
