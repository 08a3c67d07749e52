// On a plane through a planet of radius `edge`: bands from `inner` to `outer` metres, crossed by the planet's shadow.
void surface(inout Surface s) {
  float radius = length(s.local), part = (radius - inner) / (outer - inner);
  float bands = noise(vec3(radius * 1.1)) * 0.7 + noise(vec3(radius * 3.0)) * 0.3;
  float gap = smoothstep(0.02, 0.05, abs(part - 0.66));
  s.opacity = smoothstep(0.0, 0.1, part) * smoothstep(1.0, 0.96, part) * gap * (0.35 + 0.65 * bands);

  // The sun is at the origin, `orbitRadius` metres from the planet.
  float behind = length(s.position) - orbitRadius;
  float shade = behind > 0.0 ? smoothstep(edge + 0.7, edge - 0.7, sqrt(max(radius * radius - behind * behind, 0.0))) : 0.0;
  s.color *= (0.7 + 0.4 * bands) * (1.0 - 0.8 * shade);
}
