// One triangle over the whole target, as far away as can be.

in vec2 corner;

out vec2 screenUv;

void main() {
  screenUv = corner * 0.5 + 0.5;
  gl_Position = vec4(corner, 1.0, 1.0);
}
