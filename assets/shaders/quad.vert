// From the eye or, for the HUD, in pixels from the top left.
in vec3 quadPoint;
in vec2 quadUv;
in vec4 quadColor, quadStyle;

out vec3 fromEye;
out vec2 uv;
out vec4 color;
flat out vec4 style;

void main() {
  fromEye = quadPoint;
  uv = quadUv;
  color = quadColor;
  style = quadStyle;
#ifdef HUD
  gl_Position = vec4((quadPoint.xy / viewSize * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
#else
  gl_Position = frameMatrix(0) * vec4(quadPoint, 1.0);
#endif
}
