// Sepia, with grain and dark corners.
vec3 post(vec2 uv) {
  float grey = dot(sceneColor(uv), vec3(0.3, 0.59, 0.11)) + (hash(vec3(uv * viewSize, time * 24.0)) - 0.5) * grain;
  return grey * vec3(1.15, 1.0, 0.76) * smoothstep(0.95, 0.3, length(uv - 0.5));
}
