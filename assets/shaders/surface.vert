in vec3 meshPoint, meshNormal, meshColor;
in vec2 meshUv;
#ifdef DETAILED
in vec2 meshSecondUv;
in float meshAlpha;
in vec4 meshTangent, meshBones, meshWeights;
#else
#define meshSecondUv meshUv
#define meshAlpha 1.0
#define meshTangent vec4(0.0)
#endif
// Per instance.
in vec3 instanceTranslation, instanceScale;
in vec4 instanceRotation, instanceTint;
in float instancePose;

out vec3 fromEye, outward, localPoint, localNormal;
out vec2 textureUv;
out vec4 vertexColor;
flat out vec4 tinting;
#ifdef DETAILED
out vec2 secondUv;
out vec4 tangentAndSide;
#endif

vec3 rotated(vec3 v) {
  return v + 2.0 * cross(instanceRotation.xyz, cross(instanceRotation.xyz, v) + instanceRotation.w * v);
}

void main() {
  vec3 point = meshPoint, normal = meshNormal, tangent = meshTangent.xyz;
#ifdef BENDS
  applyMorphs(int(instancePose), point, normal);
#ifdef DETAILED
  applySkin(int(instancePose), meshBones, meshWeights, point, normal, tangent);
#endif
#endif
  localPoint = point * instanceScale;
  // As normal / scale, but defined for a shape that is scaled flat.
  vec3 size = abs(instanceScale);
  size /= max(max(size.x, size.y), max(size.z, 1e-30));
  localNormal = safeNormalize(normal * size.yzx * size.zxy * (step(0.0, instanceScale) * 2.0 - 1.0));
  fromEye = instanceTranslation + rotated(localPoint);
  outward = rotated(localNormal);
#ifdef PACK_VERTEX
  loadParameters();
  vec3 moved = fromEye + eyePosition;
  vertex(moved, outward);
  fromEye = moved - eyePosition;
#endif
  textureUv = meshUv;
#ifdef DETAILED
  secondUv = meshSecondUv;
  // A mirror puts the bitangent on the other side.
  tangentAndSide = vec4(rotated(safeNormalize(tangent * instanceScale)), meshTangent.w * drawData[2].w);
#endif
#ifdef MIXES_LINEAR_COLORS
  vertexColor = vec4(toLinear(meshColor), meshAlpha);
#else
  vertexColor = vec4(meshColor, meshAlpha);
#endif
  tinting = instanceTint;
#ifdef POINTS
  gl_PointSize = 2.0;
#endif
  gl_Position = frameMatrix(0) * vec4(fromEye, 1.0);
#ifdef SHADOW
  // What is nearer to the sun than the map reaches still casts.
  gl_Position.z = max(gl_Position.z, -1.0);
#endif
}
