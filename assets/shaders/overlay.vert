#version 330

// From 0 to 1, starting at the top left.
in vec2 corner;

// The part of the view's height that the panel covers.
uniform float height;

out vec2 uv;

void main() {
  uv = corner;
  gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0 * height, 0.0, 1.0);
}
