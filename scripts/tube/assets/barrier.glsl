// A hot frame round warning stripes. The UVs are the metres to the nearest edge, each way.

void surface(inout Surface s) {
  float edge = min(s.uv.x, s.uv.y);
  float frame = 1.0 - smoothstep(0.16, 0.24, edge);
  float stripe = smoothstep(-0.15, 0.15, sin(atan(s.local.x, s.local.y) * 24.0 + length(s.local.xy) * 2.2 - time * 5.0));
  vec3 panel = mix(vec3(0.22, 0.02, 0.04), vec3(0.95, 0.13, 0.1), stripe * step(0.5, edge));
  s.emission = mix(panel, vec3(1.6, 0.6, 0.2), frame * (0.45 + 0.55 * step(0.001, edge)));
}
