// Stars, over the sky's image.

vec3 sky(vec3 direction, vec3 color) {
  return color + starField(direction, 37.0) * 1.2 + starField(direction, 90.0) * (0.4 + 2.5 * color.b);
}
