in vec3 fromEye, outward, localPoint, localNormal;
in vec2 textureUv;
in vec4 tinting;

out vec4 result;

vec4 sampleLayer(sampler2D image, int index) {
  vec2 tiling = drawData[3 + index].xy, offset = drawData[3 + index].zw;
#ifdef BOX_MAPPED
  vec3 share = pow(abs(localNormal) + 1e-4, vec3(6.0)), p = localPoint * vec3(1.0, -1.0, 1.0);
  share /= share.x + share.y + share.z;
  return share.x * texture(image, p.zy * tiling + offset) + share.y * texture(image, p.xz * tiling + offset)
    + share.z * texture(image, p.xy * tiling + offset);
#else
  return texture(image, textureUv * tiling + offset);
#endif
}

vec4 blendMultiply(vec4 below, vec4 layer, float strength) {
  return below * mix(vec4(1.0), layer, strength);
}

vec4 blendAdd(vec4 below, vec4 layer, float strength) {
  return vec4(below.rgb + layer.rgb * layer.a * strength, below.a);
}

vec4 blendScreen(vec4 below, vec4 layer, float strength) {
  return vec4(1.0 - (1.0 - below.rgb) * (1.0 - layer.rgb * layer.a * strength), below.a);
}

vec4 blendMix(vec4 below, vec4 layer, float strength) {
  return vec4(mix(below.rgb, layer.rgb, layer.a * strength), below.a);
}

// Tilts a normal by the slope of a height, in metres, across the screen.
vec3 bumped(vec3 normal, float height) {
  vec3 right = dFdx(fromEye), up = dFdy(fromEye), a = cross(up, normal), b = cross(normal, right);
  float area = dot(right, a);
  return safeNormalize(normal - (dFdx(height) * a + dFdy(height) * b) * area / max(area * area, 1e-30));
}

void main() {
  vec4 paint = vec4(1.0), shine = vec4(1.0), texel;
  float height = 0.0;
  LAYERS

  vec3 normal = safeNormalize(gl_FrontFacing ? outward : -outward);
  Surface s = Surface(
    fromEye + eyePosition, normal, localPoint, safeNormalize(-fromEye), textureUv,
    drawData[0].rgb * paint.rgb * tinting.rgb, drawData[1].rgb * drawData[1].w * shine.rgb * tinting.rgb,
    drawData[0].a * paint.a, drawData[2].x, drawData[2].y);
#ifdef BUMPED
  s.normal = bumped(normal, height);
#endif
#ifdef PACK_SURFACE
  loadParameters();
  surface(s);
#endif
#ifdef CUT_OUT
  if (s.opacity < drawData[2].z * drawData[0].a) {
    discard;
  }
#endif
#ifdef TRANSPARENT
  // A pipeline that does not write depth cannot test it either.
  if (gl_FragCoord.z > texelFetch(depthImage, ivec2(gl_FragCoord.xy), 0).r) {
    discard;
  }
#endif

#ifndef SHADOW
  vec3 color = s.color * drawData[1].w + s.emission, gleam = vec3(0.0);
  float opacity = clamp(s.opacity, 0.0, 1.0);
#ifndef UNLIT
  vec3 scattered, mirrored;
  float grazing;
  shade(s, fromEye, normal, scattered, mirrored, grazing);
  color = toSrgb(scattered + mirrored);
  // Glass reflects as much as if it were opaque.
  gleam = toSrgb(mirrored) * (1.0 - opacity) * (1.0 - s.roughness) * min(opacity * 20.0, 1.0);
#endif
  float fog = fogAt(fromEye);
#ifdef ADDITIVE
  result = vec4(tame(color * opacity * tinting.a * (1.0 - fog)), 0.0);
#else
  color = fog > 0.0 ? mix(color, fogColor(fromEye), fog) : color;
#ifdef TRANSPARENT
  result = vec4(tame(color * opacity + gleam * (1.0 - fog)), opacity) * tinting.a;
#else
  result = vec4(tame(color), 1.0);
#endif
#endif
#endif
}
