in vec3 fromEye;
in vec2 uv;
in vec4 color;
flat in vec4 style;

out vec4 result;

// Textures here have their colours multiplied by their alpha.

#ifdef HUD
// The style is a box's half width and height, radius and border; or -1 for a glyph, or -2 for an image.
// The first vector of the draw's data has the corners of the area that it is cut off at.
void main() {
  vec4 paint = color, image = texture(layer0, uv);
  if (style.x >= 0.0) {
    vec2 beyond = abs(uv) - style.xy + style.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - style.z;
    paint.a *= clamp(0.5 - outside, 0.0, 1.0) * (style.w > 0.0 ? clamp(0.5 + outside + style.w, 0.0, 1.0) : 1.0);
  } else if (style.x == -1.0) {
    paint.a *= textureLod(layer1, uv / vec2(textureSize(layer1, 0)), 0.0).r;
  }
  vec2 inside = step(drawData[0].xy, fromEye.xy) * step(fromEye.xy, drawData[0].zw);
  paint.a *= inside.x * inside.y;
  result = vec4(paint.rgb * paint.a, paint.a) * (style.x == -2.0 ? image : vec4(1.0));
}
#else
// The style is how soft it is along U and V, how much it hides of what is behind, and the metres over which it fades
// into a surface. With 0 metres it shows through.
void main() {
  vec4 paint = color, image = texture(layer0, uv);
  vec2 off = (uv * 2.0 - 1.0) * style.xy;
  float fall = max(1.0 - dot(off, off), 0.0);
  paint.a *= fall * fall;
  if (style.w > 0.0) {
    float gap = metresDeep(texelFetch(depthImage, ivec2(gl_FragCoord.xy), 0).r) - 1.0 / gl_FragCoord.w;
    paint.a *= clamp(gap / style.w, 0.0, 1.0) * (1.0 - fogAt(fromEye));
  }
  result = vec4(tame(paint.rgb * paint.a * image.rgb), paint.a * image.a * style.z);
}
#endif
