// Stars, over the sky's image.

// At most one star in each cell of a lattice, and about a pixel wide at any size of view.
vec3 stars(vec3 direction, float cells) {
  vec3 at = direction * cells, cell = floor(at);
  float chance = hash(cell);
  vec3 star = cell + 0.3 + 0.4 * fract(chance * vec3(61.0, 373.0, 1627.0));
  float away = length(at - normalize(star) * cells), size = clamp(cells / viewSize.y * 1.1, 0.04, 0.15);
  float shine = (0.2 + 1.5 * pow(chance, 9.0)) * exp(-away * away / (size * size)) * step(abs(length(star) - cells), 0.2);
  return shine * mix(vec3(1.0, 0.82, 0.65), vec3(0.7, 0.84, 1.0), fract(chance * 97.0));
}

vec3 sky(vec3 direction, vec3 color) {
  return color + stars(direction, 37.0) * 1.2 + stars(direction, 90.0) * (0.4 + 2.5 * color.b);
}
