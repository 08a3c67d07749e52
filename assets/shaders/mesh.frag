#version 330

const int MAX_LIGHTS = 8;
const float GAMMA = 2.2;

in vec3 surfacePoint;
in vec3 surfaceNormal;
flat in vec3 surfaceTint;

// sRGB, with 1 in alpha if it is unlit. The colours of lights are linear.
uniform vec4 material;
uniform vec3 ambient;
uniform vec3 sunColor;
uniform vec3 sunDirection;
uniform int lightCount;
// The position from the eye, and the range.
uniform vec4 lightPlaces[MAX_LIGHTS];
uniform vec3 lightColors[MAX_LIGHTS];

out vec4 color;

void main() {
  vec3 paint = material.rgb * surfaceTint;
  if (material.a > 0.5) {
    color = vec4(paint, 1.0);
    return;
  }
  vec3 normal = surfaceNormal * inversesqrt(max(dot(surfaceNormal, surfaceNormal), 1e-30));
  vec3 light = ambient + sunColor * max(dot(normal, sunDirection), 0.0);
  for (int i = 0; i < lightCount; i++) {
    vec3 toLight = lightPlaces[i].xyz - surfacePoint;
    float away = max(length(toLight), 1e-6);
    float reach = min(away / lightPlaces[i].w, 1.0);
    float fade = 1.0 - reach * reach;
    light += lightColors[i] * fade * fade * max(dot(normal, toLight) / away, 0.0);
  }
  color = vec4(paint * pow(light, vec3(1.0 / GAMMA)), 1.0);
}
