// Paint for a round deck, on a plane of its size: a line round its edge, and a dashed ring that turns within that.
float ring(float r, float at, float width) {
  float blur = fwidth(r);
  return (1.0 - smoothstep(width - blur, width + blur, abs(r - at))) * min(width / blur, 1.0);
}

void surface(inout Surface s) {
  vec2 p = s.uv * 2.0 - 1.0;
  float r = length(p);
  float dashes = smoothstep(-0.5, -0.3, sin(atan(p.y, p.x) * 12.0 + time));
  s.opacity = ring(r, 0.975, 0.02) + 0.5 * ring(r, 0.55, 0.025) * dashes + 0.5 * ring(r, 0.18, 0.012);
}
