// What shows between the plates: patches of power that drift through the seams.
void surface(inout Surface s) {
  float power = smoothstep(0.4, 0.85, noise(s.local * 0.13 + vec3(0.0, time * 0.25, 0.0)));
  s.color *= 0.28 + 1.2 * power;
}
