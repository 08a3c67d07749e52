// The steps from a drawn frame to a finished one. Each reads `frameImage`.

in vec2 screenUv;

out vec4 result;

vec3 nearby(float x, float y) {
  return textureLod(frameImage, screenUv + vec2(x, y) / vec2(textureSize(frameImage, 0)), 0.0).rgb;
}

float brightness(vec3 color) {
  return dot(color, vec3(0.3, 0.59, 0.11));
}

float peak(vec3 color) {
  return max(color.r, max(color.g, color.b));
}

#if defined(SHRINK) || defined(THRESHOLD)
vec3 kept(vec3 color) {
#ifdef THRESHOLD
  color = min(color, 6.0);
  color *= smoothstep(0.85, 1.6, peak(color));
#endif
  return color;
}

vec4 process() {
  vec3 corners = kept(nearby(-1.0, -1.0)) + kept(nearby(1.0, -1.0)) + kept(nearby(-1.0, 1.0)) + kept(nearby(1.0, 1.0));
  return vec4((corners + 4.0 * kept(nearby(0.0, 0.0))) / 8.0, 1.0);
}

#elif defined(SPREAD)
// Added over the next larger level.
vec4 process() {
  vec3 sides = nearby(-1.0, 0.0) + nearby(1.0, 0.0) + nearby(0.0, -1.0) + nearby(0.0, 1.0);
  vec3 corners = nearby(-0.5, -0.5) + nearby(0.5, -0.5) + nearby(-0.5, 0.5) + nearby(0.5, 0.5);
  return vec4((sides + 2.0 * corners) / 12.0, 0.0);
}

#elif defined(COMPOSE)
vec3 clipped(float x, float y) {
  return min(nearby(x, y), 1.0);
}

vec4 process() {
  vec3 color = nearby(0.0, 0.0);
  // What is too bright to show pales toward white.
  color = min(color + 0.2 * max(peak(color) - 1.0, 0.0), 1.0);
  if (drawData[0].y > 0.0) {
    vec3 rising = clipped(1.0, 1.0) - clipped(-1.0, -1.0), falling = clipped(1.0, -1.0) - clipped(-1.0, 1.0);
    vec3 x = rising + falling + 2.0 * (clipped(1.0, 0.0) - clipped(-1.0, 0.0));
    vec3 y = rising - falling + 2.0 * (clipped(0.0, 1.0) - clipped(0.0, -1.0));
    color *= 1.0 - min(drawData[0].y * dot(sqrt(x * x + y * y), vec3(1.0 / 3.0)), 1.0);
  }
  if (drawData[0].x > 0.0) {
    color = 1.0 - (1.0 - color) * exp(-textureLod(layer0, screenUv, 0.0).rgb * drawData[0].x * 0.25);
  }
  return vec4(color, 1.0);
}

#elif defined(ANTIALIAS)
// Blurs along each edge, and not across it.
vec4 process() {
  vec3 color = nearby(0.0, 0.0);
  vec4 l = vec4(brightness(nearby(-0.5, -0.5)), brightness(nearby(0.5, -0.5)), brightness(nearby(-0.5, 0.5)), brightness(nearby(0.5, 0.5)));
  float least = min(brightness(color), min(min(l.x, l.y), min(l.z, l.w)));
  float most = max(brightness(color), max(max(l.x, l.y), max(l.z, l.w)));
  if (most - least < max(0.03, most * 0.1)) {
    return vec4(color, 1.0);
  }
  vec2 along = safeNormalize(vec3(l.x + l.y - l.z - l.w, l.y + l.w - l.x - l.z, 0.0)).xy;
  vec2 far = clamp(along / (min(abs(along.x), abs(along.y)) * 4.0 + 1e-3), -3.0, 3.0);
  vec3 close = (nearby(along.x * 0.5, along.y * 0.5) + nearby(along.x * -0.5, along.y * -0.5)) / 2.0;
  vec3 wide = close / 2.0 + (nearby(far.x, far.y) + nearby(-far.x, -far.y)) / 4.0;
  return vec4(brightness(wide) < least || brightness(wide) > most ? close : wide, 1.0);
}

#elif defined(BLUR)
// A spiral of taps hides the squares of the mipmap.
vec4 process() {
  float reach = drawData[0].x * 0.025 * viewSize.y, level = log2(max(reach * 0.5, 1.0));
  vec3 sum = vec3(0.0);
  for (float i = 0.5; i < 12.0; i++) {
    sum += textureLod(frameImage, screenUv + vec2(cos(i * 2.4), sin(i * 2.4)) * sqrt(i / 12.0) * reach / viewSize, level).rgb;
  }
  return vec4(sum / 12.0, 1.0);
}

#elif defined(PACK)
vec4 process() {
  loadParameters();
  return vec4(tame(post(screenUv)), 1.0);
}

#else
vec4 process() {
  return vec4(nearby(0.0, 0.0), 1.0);
}
#endif

void main() {
  result = process();
}
