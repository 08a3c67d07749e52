// What every shader starts with. Colours are sRGB, and may pass 1, unless a name says linear.
// Positions are from the eye, which keeps precision far from the world's origin.

// Laid out in view.rs.
uniform vec4 frameData[71];
// Each draw's own. From 3 on, two for each layer; from 19 on, a pack's parameters.
uniform vec4 drawData[35];

uniform sampler2D layer0, layer1, layer2, layer3, layer4, layer5, layer6, layer7;
uniform sampler2D nearShadows, farShadows, environment, frameImage, depthImage;

const float PI = 3.14159265;
const float GAMMA = 2.2;

#define time frameData[6].w
#define eyePosition frameData[7].xyz
#define sunDirection frameData[10].xyz
#define hasReflections (frameData[8].w > 0.0)
#define viewSize frameData[12].zw

// GLSL leaves `smoothstep` undefined unless its edges rise, and `pow` undefined for a negative base, and drivers do
// differ there. These stand in for them, so that every shader looks the same on every device.
#define DEFINE_SMOOTHSTEP(EDGE, VALUE) VALUE orrerySmoothstep(EDGE a, EDGE b, VALUE x) { return smoothstep(0.0, 1.0, (x - a) / (b - a)); }
DEFINE_SMOOTHSTEP(float, float)
DEFINE_SMOOTHSTEP(float, vec2)
DEFINE_SMOOTHSTEP(float, vec3)
DEFINE_SMOOTHSTEP(float, vec4)
DEFINE_SMOOTHSTEP(vec2, vec2)
DEFINE_SMOOTHSTEP(vec3, vec3)
DEFINE_SMOOTHSTEP(vec4, vec4)
#define smoothstep orrerySmoothstep
#define pow(base, exponent) pow(abs(base), exponent)

mat4 frameMatrix(int first) {
  return mat4(frameData[first], frameData[first + 1], frameData[first + 2], frameData[first + 3]);
}

vec3 toLinear(vec3 color) {
  return pow(max(color, 0.0), vec3(GAMMA));
}

vec3 toSrgb(vec3 linear) {
  return pow(max(linear, 0.0), vec3(1.0 / GAMMA));
}

// With no NaN, and within a 16-bit float.
vec3 tame(vec3 color) {
  return any(isnan(color)) ? vec3(0.0) : clamp(color, 0.0, 100.0);
}

vec3 safeNormalize(vec3 v) {
  return v * inversesqrt(max(dot(v, v), 1e-30));
}

// From 0 to 1, and the same throughout each unit cube.
float hash(vec3 point) {
  uvec3 cell = uvec3(ivec3(floor(point)));
  uint bits = cell.x * 0x8da6b343u ^ cell.y * 0xd8163841u ^ cell.z * 0xcb1ab31fu;
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return float(bits >> 8) / 16777216.0;
}

// Smooth, from 0 to 1, with features about one unit across.
float noise(vec3 point) {
  vec3 cell = floor(point), t = smoothstep(0.0, 1.0, point - cell);
  vec2 o = vec2(0.0, 1.0);
  vec4 low = vec4(hash(cell), hash(cell + o.yxx), hash(cell + o.xyx), hash(cell + o.yyx));
  vec4 high = vec4(hash(cell + o.xxy), hash(cell + o.yxy), hash(cell + o.xyy), hash(cell + 1.0));
  vec4 square = mix(low, high, t.z);
  vec2 edge = mix(square.xy, square.zw, t.y);
  return mix(edge.x, edge.y, t.x);
}

// Four octaves of it.
float fractalNoise(vec3 point) {
  const mat3 TURN = mat3(0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28);
  vec3 finer = TURN * point, finest = TURN * finer;
  return (8.0 * noise(point) + 4.0 * noise(finer) + 2.0 * noise(finest) + noise(TURN * finest)) / 15.0;
}

// At most one star in each cell of a tilted lattice, and about a pixel wide at any size of view.
vec3 starField(vec3 direction, float cells) {
  vec3 at = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6) * direction * cells;
  vec4 dice = fract(hash(at) * vec4(1.0, 61.0, 373.0, 1627.0));
  vec3 star = floor(at) + 0.2 + 0.6 * dice.yzw;
  float away = length(at - normalize(star) * cells) / clamp(cells / viewSize.y, 0.03, 0.14);
  float shine = (0.2 + 1.5 * pow(dice.x, 7.0)) * exp(-away * away) * step(abs(length(star) - cells), 0.1);
  return shine * mix(vec3(1.0, 0.82, 0.65), vec3(0.7, 0.84, 1.0), fract(dice.x * 97.0));
}

// Its middle is toward -Z, and V runs down.
vec2 panoramaUv(vec3 direction) {
  return vec2(atan(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

vec3 linearSky(vec3 direction, float blur) {
  return textureLod(environment, panoramaUv(direction), blur * 5.0).rgb;
}

// `blur` is from 0 to 1.
vec3 skyColor(vec3 direction, float blur) {
  return toSrgb(linearSky(direction, blur));
}

// Of what a depth buffer holds: metres along the camera's axis.
float metresDeep(float depth) {
  float near = frameData[4].w, far = frameData[5].w;
  return near * far / (near + (1.0 - depth) * (far - near));
}

// How much of a point the fog hides.
float fogAt(vec3 fromEye) {
  return frameData[11].w == 0.0 ? 0.0 : smoothstep(frameData[12].x, frameData[12].y, length(fromEye));
}

vec3 fogColor(vec3 fromEye) {
  return frameData[11].w == 1.0 ? frameData[11].rgb : skyColor(safeNormalize(fromEye), 0.2);
}

// Where a point of the world is on the screen, from 0 to 1 with Y up, and its depth in metres.
vec3 toScreen(vec3 point) {
  vec4 clip = frameMatrix(0) * vec4(point - eyePosition, 1.0);
  return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.w);
}

#ifdef SEES_FRAME
vec3 sceneColor(vec2 uv) {
  return textureLod(frameImage, uv, 0.0).rgb;
}

float sceneDepth(vec2 uv) {
  return metresDeep(textureLod(depthImage, uv, 0.0).r);
}
#endif

struct Surface {
  // In the world.
  vec3 position;
  vec3 normal;
  // From the object's origin along its own axes, in metres.
  vec3 local;
  // Toward the eye.
  vec3 view;
  vec2 uv;
  vec3 color;
  vec3 emission;
  float opacity;
  float roughness;
  float metalness;
};
