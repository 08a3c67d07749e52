// Plates with lit seams, and windows between them. The mesh's colour is that of the lights.

// How much of a pixel, `blur` metres wide, lies on a line `width` across at `away` metres from it.
float line(float away, float width, float blur) {
  return clamp((width * 0.5 - away) / blur + 0.5, 0.0, 1.0) * min(width / blur, 1.0);
}

void surface(inout Surface s) {
  vec2 size = vec2(4.2, 20.0); // of a plate, in metres; twelve go round
  vec2 at = vec2(s.uv.x * 12.0, s.uv.y / size.y);
  vec2 cell = floor(at), within = fract(at);
  vec2 edge = min(within, 1.0 - within) * size;
  vec2 blur = max(fwidth(at) * size, 0.001);
  vec3 light = s.color;

  float isWindow = step(1.5, mod(cell.x, 3.0));
  float pane = min(min(edge.x - 0.3, edge.y - 2.0), (edge.x + edge.y * 0.5 - 2.2) * 0.7);
  s.opacity = 1.0 - isWindow * step(0.0, pane);

  float rail = line(edge.x, 0.1, blur.x);
  float hoop = line(edge.y, 0.6, blur.y);
  float dash = step(mod(cell.x, 3.0), 0.5) * line(within.x * -size.x + size.x, 0.5, blur.x) * step(6.5, edge.y);
  float pulse = pow(fract(s.uv.y / 120.0 + time * 0.4), 6.0);
  float seam = line(abs(fract(at.y * 4.0) - 0.5) * 5.0, 0.15, blur.y);
  float far = smoothstep(80.0, 300.0, distance(s.position, eyePosition)); // where the lines are too thin to light it

  s.color = (vec3(0.06, 0.08, 0.17) + 0.06 * hash(vec3(cell.x, floor(at.y * 4.0 + 0.5), 0.0))) * (1.0 - 0.6 * seam);
  float spill = 0.04 + 0.28 * far + 0.2 * exp(-edge.x * 1.6) + 0.18 * exp(-edge.y * 0.6);
  s.emission = s.color * 0.45 + light * (spill + rail * (0.8 + 1.2 * pulse) + hoop * 1.05) + vec3(dash * 0.9);
}
