// The sea gleams, and the towns light up at dusk. The sun is at the origin.
void surface(inout Surface s) {
  s.roughness = mix(0.9, 0.45, smoothstep(0.1, 0.25, s.color.b - s.color.r));
  s.emission *= smoothstep(-0.15, 0.15, dot(s.normal, normalize(s.position)));
}
