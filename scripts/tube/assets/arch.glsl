// Dark metal with a strip of light, in the object's tint, along the middle of each face.

void surface(inout Surface s) {
  s.emission = s.color * (0.1 + 1.5 * smoothstep(0.36, 0.44, min(s.uv.x * 0.5, s.uv.y)));
  s.color = vec3(0.3, 0.33, 0.42);
}
