// The field within a ring, on a quad: a bright rim, `arms` spiralling inward, and `checks` squares round the edge.
void surface(inout Surface s) {
  vec2 p = s.uv * 2.0 - 1.0;
  float r = length(p);
  float angle = atan(p.y, p.x);
  float light = pow(r, 14.0) + 0.12 * r * r * (1.0 + sin(r * 26.0 + time * 4.0));
  if (arms > 0.0) {
    float spiral = 0.5 + 0.5 * sin(angle * arms + 9.0 * sqrt(r) + time * 2.0 + 2.5 * noise(vec3(p * 3.0, time * 0.5)));
    light += 0.25 + 0.6 * spiral * spiral + 1.5 * exp(-r * r * 22.0);
    s.color += vec3(0.7) * exp(-r * r * 12.0);
  }
  if (checks > 0.0 && r > 0.76) {
    light = 0.75 * mod(floor(angle / (2.0 * PI) * checks) + floor((r - 0.76) / 0.12), 2.0);
  }
  // It thins as the camera comes through it.
  s.opacity = min(light, 1.0) * step(r, 1.0) * smoothstep(2.0, 12.0, distance(eyePosition, s.position));
}
