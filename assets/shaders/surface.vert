in vec3 meshPoint, meshNormal, meshColor;
in vec2 meshUv;
// Per instance.
in vec3 instanceTranslation, instanceScale;
in vec4 instanceRotation, instanceTint;

out vec3 fromEye, outward, localPoint, localNormal;
out vec2 textureUv;
out vec4 tinting;

vec3 rotated(vec3 v) {
  return v + 2.0 * cross(instanceRotation.xyz, cross(instanceRotation.xyz, v) + instanceRotation.w * v);
}

void main() {
  localPoint = meshPoint * instanceScale;
  // As normal / scale, but defined for a shape that is scaled flat.
  vec3 size = abs(instanceScale);
  size /= max(max(size.x, size.y), max(size.z, 1e-30));
  localNormal = safeNormalize(meshNormal * size.yzx * size.zxy * (step(0.0, instanceScale) * 2.0 - 1.0));
  fromEye = instanceTranslation + rotated(localPoint);
  outward = rotated(localNormal);
#ifdef PACK_VERTEX
  loadParameters();
  vec3 moved = fromEye + eyePosition;
  vertex(moved, outward);
  fromEye = moved - eyePosition;
#endif
  textureUv = meshUv;
  tinting = vec4(meshColor, 1.0) * instanceTint;
  gl_Position = frameMatrix(0) * vec4(fromEye, 1.0);
#ifdef SHADOW
  // What is nearer to the sun than the map reaches still casts.
  gl_Position.z = max(gl_Position.z, -1.0);
#endif
}
