// Reads a material's layers, and applies them. materials.rs writes the calls.

in vec3 fromEye, outward, localPoint, localNormal;
in vec2 textureUv;
#ifdef DETAILED
in vec2 secondUv;
in vec4 tangentAndSide;
#else
#define secondUv textureUv
#endif

float layerStrength(int index) {
  return drawData[4 + 2 * index].z;
}

vec2 layerUv(int index, vec2 uv) {
  return mat2(drawData[3 + 2 * index]) * uv + drawData[4 + 2 * index].xy;
}

// How much a texture that is laid on from six sides comes from along X, Y and Z.
vec3 boxShares() {
#ifdef FACETED
  vec3 share = pow(abs(safeNormalize(cross(dFdx(localPoint), dFdy(localPoint)))) + 1e-4, vec3(6.0));
#else
  vec3 share = pow(abs(localNormal) + 1e-4, vec3(6.0));
#endif
  return share / (share.x + share.y + share.z);
}

vec4 sampleLayer(sampler2D image, int index, vec2 uv) {
#ifdef BOX_MAPPED
  vec3 share = boxShares(), p = localPoint * vec3(1.0, -1.0, 1.0);
  return share.x * texture(image, layerUv(index, p.zy)) + share.y * texture(image, layerUv(index, p.xz))
    + share.z * texture(image, layerUv(index, p.xy));
#else
  return texture(image, layerUv(index, uv));
#endif
}

// Reads a normal map, whose green points up the picture. `given` is the mesh's own tangent, or zero to find one.
vec3 tiltByMap(sampler2D image, int index, vec2 uv, vec3 normal, vec4 given) {
  uv = layerUv(index, uv);
  vec3 tilt = texture(image, uv).xyz * 2.0 - 1.0, right = dFdx(fromEye), up = dFdy(fromEye);
  vec2 uvRight = dFdx(uv), uvUp = dFdy(uv);
  float side = sign(uvRight.x * uvUp.y - uvUp.x * uvRight.y);
  vec3 alongU = (uvUp.y * right - uvRight.y * up) * side, alongV = (uvRight.x * up - uvUp.x * right) * side;
  vec3 tangent = given.w == 0.0 ? alongU : given.xyz;
  tangent = safeNormalize(tangent - normal * dot(normal, tangent));
  vec3 bitangent = cross(normal, tangent);
  bitangent *= given.w == 0.0 ? -sign(dot(bitangent, alongV)) : sign(given.w);
  return safeNormalize((tangent * tilt.x + bitangent * tilt.y) * layerStrength(index) + normal * max(tilt.z, 0.01));
}

vec3 mapNormal(sampler2D image, int index, vec2 uv, vec3 normal) {
#if defined(BOX_MAPPED)
  vec3 share = boxShares(), p = localPoint * vec3(1.0, -1.0, 1.0);
  return safeNormalize(share.x * tiltByMap(image, index, p.zy, normal, vec4(0.0))
    + share.y * tiltByMap(image, index, p.xz, normal, vec4(0.0))
    + share.z * tiltByMap(image, index, p.xy, normal, vec4(0.0)));
#elif defined(DETAILED)
  return tiltByMap(image, index, uv, normal, tangentAndSide);
#else
  return tiltByMap(image, index, uv, normal, vec4(0.0));
#endif
}

vec4 blendMultiply(vec4 below, vec4 layer, float strength) {
  return below * mix(vec4(1.0), layer, strength);
}

vec4 blendAdd(vec4 below, vec4 layer, float strength) {
  return vec4(below.rgb + layer.rgb * layer.a * strength, below.a);
}

vec4 blendScreen(vec4 below, vec4 layer, float strength) {
  return vec4(1.0 - (1.0 - below.rgb) * (1.0 - layer.rgb * layer.a * strength), below.a);
}

vec4 blendMix(vec4 below, vec4 layer, float strength) {
  return vec4(mix(below.rgb, layer.rgb, layer.a * strength), below.a);
}

// Tilts a normal by the slope of a height, in metres, across the screen.
vec3 bumped(vec3 normal, float height) {
  vec3 right = dFdx(fromEye), up = dFdy(fromEye), a = cross(up, normal), b = cross(normal, right);
  float area = dot(right, a);
  return safeNormalize(normal - (dFdx(height) * a + dFdy(height) * b) * area / max(area * area, 1e-30));
}
