// Bright at the rim, and clear in the middle.

void surface(inout Surface s) {
  s.opacity = 0.05 + pow(1.0 - abs(dot(s.normal, s.view)), 3.0);
}
