in vec4 vertexColor;
flat in vec4 tinting;

out vec4 result;

void main() {
  float side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef FACETED
  vec3 normal = safeNormalize(cross(dFdx(fromEye), dFdy(fromEye)));
#else
  vec3 normal = safeNormalize(outward * side);
#endif
  vec4 paint = vec4(1.0), shine = vec4(1.0), texel;
  // The front face's normal, and the occlusion, roughness and metalness, as the maps have them.
  vec3 mapped = normal * side, maps = vec3(1.0);
  float height = 0.0;
  LAYERS

#ifdef MIXES_LINEAR_COLORS
  vec3 dye = toSrgb(vertexColor.rgb);
#else
  vec3 dye = vertexColor.rgb;
#endif
  paint *= vec4(dye, vertexColor.a);
#ifdef VERTICES_TINT_EMISSION
  shine.rgb *= dye;
#endif
  Surface s = Surface(
    fromEye + eyePosition, mapped * side, localPoint, safeNormalize(-fromEye), textureUv,
    drawData[0].rgb * paint.rgb * tinting.rgb, drawData[1].rgb * drawData[1].w * shine.rgb * tinting.rgb,
    drawData[0].a * paint.a, drawData[2].x * maps.g, drawData[2].y * maps.b);
#ifdef BUMPED
  s.normal = bumped(s.normal, height);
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
#ifdef IGNORES_ALPHA
  s.opacity = 1.0;
#endif
#ifdef PARTLY_SOLID
#if defined(SHADOW)
  bool isDrawn = s.opacity >= 0.5;
#elif defined(TRANSPARENT)
  bool isDrawn = s.opacity < 0.99;
#else
  bool isDrawn = s.opacity >= 0.99;
#endif
  if (!isDrawn) {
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
  shade(s, fromEye, normal, maps.r, scattered, mirrored, grazing);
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
