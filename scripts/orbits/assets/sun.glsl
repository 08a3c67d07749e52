// Boiling cells, which darken and redden toward the limb.
void surface(inout Surface s) {
  float cells = fractalNoise(s.local * 0.5 + noise(s.local * 0.25 + time * 0.2) * 1.5);
  float heat = pow(max(dot(s.normal, s.view), 0.0), 0.8) * 0.75 + (cells - 0.5) * 0.9;
  s.color = mix(vec3(1.1, 0.36, 0.05), vec3(1.4, 0.95, 0.42), clamp(heat + 0.1, 0.0, 1.0));
}
