#version 330

in vec3 position;
in vec3 normal;
// Per instance. The translation is from the eye, which keeps precision far from the world's origin.
in vec3 translation;
in vec4 rotation;
in vec3 scale;
in vec3 tint;

uniform mat4 viewProjection;

out vec3 surfacePoint;
out vec3 surfaceNormal;
flat out vec3 surfaceTint;

vec3 rotated(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  surfacePoint = translation + rotated(position * scale);
  // As normal / scale, but defined for a shape that is scaled flat.
  vec3 size = abs(scale) / max(max(abs(scale.x), abs(scale.y)), max(abs(scale.z), 1e-30));
  surfaceNormal = rotated(normal * size.yzx * size.zxy * (step(0.0, scale) * 2.0 - 1.0));
  surfaceTint = tint;
  gl_Position = viewProjection * vec4(surfacePoint, 1.0);
}
