// On a ball round the sun, which is at the origin: a glow with slow streamers. `edge` is the sun's radius, in metres.
void surface(inout Surface s) {
  vec3 nearest = s.position - s.view * dot(s.position, s.view);
  float height = length(nearest) / edge - 1.0;
  float streamers = noise(normalize(nearest) * 7.0 + time * 0.15) + noise(normalize(nearest) * 17.0 - time * 0.2) * 0.5;
  float near = exp(-max(height, 0.0) * (5.5 - 2.2 * streamers)), far = 0.5 / (1.0 + max(height, 0.0) * 0.8);
  s.color = vec3(1.0, 0.58, 0.16) * near * 0.8 + vec3(1.0, 0.42, 0.22) * far * pow(dot(s.normal, s.view), 4.0);
  s.opacity = smoothstep(-0.25, 0.02, height);
}
