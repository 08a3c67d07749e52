#version 330

in vec2 uv;

uniform sampler2D panel;

out vec4 color;

void main() {
  color = texture(panel, uv);
}
