// Paint for a deck, on a plane of its size: chevrons that point down the course, and stripes that warn of its ends.
float slope(float value) {
  return length(vec2(dFdx(value), dFdy(value)));
}

// 1 for the first `share` of each unit of `at`, with soft edges.
float band(float at, float share) {
  float blur = min(slope(at), 0.5);
  return mix(1.0 - smoothstep(share - blur, share + blur, abs(fract(at) - 0.5) * 2.0), share, blur * 2.0);
}

void surface(inout Surface s) {
  float halfLength = 0.5 * slope(s.local.z) / slope(s.uv.y);
  float isEnd = step(halfLength - 3.0, abs(s.local.z));
  float chevrons = band((s.local.z - abs(s.local.x)) / 14.0, 0.07) * step(abs(s.local.x), 1.8);
  s.opacity = mix(0.55 * chevrons, 0.9 * band((s.local.x + s.local.z) / 2.0, 0.5), isEnd);
}
