// Bends a vertex by morph targets and bones. poses.rs lays out the data.

#ifdef BENDS
uniform sampler2D poseData, morphData;

vec4 dataAt(sampler2D data, int texel) {
  return texelFetch(data, ivec2(texel & 2047, texel >> 11), 0);
}

void applyMorphs(int record, inout vec3 point, inout vec3 normal) {
  int count = int(dataAt(poseData, record).y);
  for (int i = 1; i <= count; i++) {
    vec4 target = dataAt(poseData, record + i);
    int texel = int(target.x) + 2 * gl_VertexID;
    point += target.y * dataAt(morphData, texel).xyz;
    normal += target.y * dataAt(morphData, texel + 1).xyz;
  }
}

void applySkin(int record, vec4 bones, vec4 weights, inout vec3 point, inout vec3 normal, inout vec3 tangent) {
  int first = int(dataAt(poseData, record).x);
  if (first == 0) {
    return;
  }
  mat3x4 rows = mat3x4(0.0);
  for (int i = 0; i < 4; i++) {
    int texel = first + 3 * int(bones[i]);
    rows += weights[i] * mat3x4(dataAt(poseData, texel), dataAt(poseData, texel + 1), dataAt(poseData, texel + 2));
  }
  point = vec4(point, 1.0) * rows;
  tangent = vec4(tangent, 0.0) * rows;
  // As the inverse transpose, but defined for a bone that is scaled flat.
  vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
  normal *= mat3(cross(y, z), cross(z, x), cross(x, y)) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);
}
#endif
