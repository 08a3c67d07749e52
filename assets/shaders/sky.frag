in vec2 screenUv;

out vec4 result;

vec3 face(sampler2D image, vec2 at) {
  vec2 margin = 0.5 / vec2(textureSize(image, 0));
  return textureLod(image, clamp(at * vec2(0.5, -0.5) + 0.5, margin, 1.0 - margin), 0.0).rgb;
}

// Each face is as seen from inside. The sides are upright, and the top and the bottom join the one toward -Z.
vec3 box(vec3 d) {
  vec3 size = abs(d);
  if (size.x >= max(size.y, size.z)) {
    return d.x > 0.0 ? face(layer0, d.zy / size.x) : face(layer1, vec2(-d.z, d.y) / size.x);
  }
  if (size.y >= size.z) {
    return d.y > 0.0 ? face(layer2, d.xz / size.y) : face(layer3, vec2(d.x, -d.z) / size.y);
  }
  return d.z > 0.0 ? face(layer4, vec2(-d.x, d.y) / size.z) : face(layer5, d.xy / size.z);
}

void main() {
#ifdef BAKING
  float around = (screenUv.x - 0.5) * 2.0 * PI, down = screenUv.y * PI;
  vec3 direction = vec3(sin(around) * sin(down), cos(down), -cos(around) * sin(down));
#else
  vec2 at = screenUv * 2.0 - 1.0;
  vec3 direction = normalize(frameData[6].xyz + frameData[4].xyz * at.x + frameData[5].xyz * at.y);
#endif
  vec3 color = frameData[13].rgb;
#if IMAGES == 1
  vec2 uv = panoramaUv(direction);
  color = textureLod(layer0, vec2(uv.x, clamp(uv.y, 0.002, 0.998)), 0.0).rgb;
#elif IMAGES == 6
  color = box(direction);
#endif
#ifdef PACK
  loadParameters();
  color = sky(direction, color);
#endif
#ifdef BAKING
  // The sun's disc must not light the scene a second time.
  color = toLinear(min(tame(color), 1.5));
#endif
  result = vec4(tame(color), 1.0);
}
