// Stars, over the sky's image.

// At most one star in each cell of a tilted lattice, and about a pixel wide at any size of view.
vec3 stars(vec3 direction, float cells) {
  vec3 at = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6) * direction * cells;
  vec4 dice = fract(hash(at) * vec4(1.0, 61.0, 373.0, 1627.0));
  vec3 star = floor(at) + 0.2 + 0.6 * dice.yzw;
  float away = length(at - normalize(star) * cells) / clamp(cells / viewSize.y, 0.03, 0.14);
  float shine = (0.2 + 1.5 * pow(dice.x, 7.0)) * exp(-away * away) * step(abs(length(star) - cells), 0.1);
  return shine * mix(vec3(1.0, 0.82, 0.65), vec3(0.7, 0.84, 1.0), fract(dice.x * 97.0));
}

vec3 sky(vec3 direction, vec3 color) {
  return color + stars(direction, 37.0) * 1.2 + stars(direction, 90.0) * (0.4 + 2.5 * color.b);
}
