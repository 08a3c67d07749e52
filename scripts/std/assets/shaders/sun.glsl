// The Sun, close by: toward sunDirection, and `radius` degrees from its middle to its limb.

vec3 heatColor(float heat) {
  return vec3(1.5, 1.0, 0.5) * pow(vec3(max(heat, 0.0)), vec3(0.7, 1.7, 3.6));
}

vec3 photosphere(vec3 normal, float facing) {
  float churn = fractalNoise(normal * 5.0 + time * 0.02);
  float grains = 1.0 - abs(2.0 * fractalNoise(normal * 26.0 + churn * 3.0 - time * 0.05) - 1.0);
  float spots = smoothstep(0.72, 0.82, churn + 0.06 * grains - 0.05);
  float heat = (0.44 + 0.42 * facing) * (1.4 - 0.45 * grains - 0.4 * (churn - 0.5)) * (1.0 - 0.8 * spots);
  return heatColor(heat) * 0.85 + heatColor(0.8) * pow(1.0 - facing, 5.0);
}

// `height` is above the limb, in radii.
vec3 corona(vec3 outward, float height) {
  float rays = noise(outward * 5.0 + time * 0.03) + 0.5 * noise(outward * 15.0 - time * 0.05);
  vec3 glow = vec3(1.0, 0.42, 0.12) * 0.8 * exp(-height * (6.0 - 2.6 * rays));
  if (height < 0.4) {
    float flame = fractalNoise(outward * (9.0 + height * 9.0) + sunDirection * (height * 7.0 - time * 0.12));
    glow += heatColor(0.85 * smoothstep(0.0, 0.45, flame * flame * rays - height * 2.0 + 0.12)) * smoothstep(0.4, 0.2, height) * 0.6;
  }
  return glow * smoothstep(2.0, 1.0, height);
}

vec3 sky(vec3 direction, vec3 color) {
  float toward = dot(direction, sunDirection), angle = acos(clamp(toward, -1.0, 1.0)), r = angle / radians(radius);
  vec3 outward = normalize(direction - sunDirection * toward + 1e-6);
  float edge = smoothstep(0.994, 1.0, r);
  vec3 space = color * 0.6 + (starField(direction, 37.0) + starField(direction, 90.0) * 0.5) * smoothstep(1.3, 2.5, r);
  space += vec3(0.4, 0.12, 0.04) * exp(-r * 0.55);
  // Sunlit dust, above and behind. Its light gives shape to the shaded side of things.
  float dust = smoothstep(0.1, 1.0, dot(direction, vec3(0.4, 0.7, 0.59)));
  if (dust > 0.0) {
    float wisps = fractalNoise(direction * 4.0 + fractalNoise(direction * 2.5) * 2.0);
    space += mix(vec3(0.3, 0.27, 0.38), vec3(0.72, 0.6, 0.44), wisps * dust) * dust * (0.2 + 1.3 * wisps);
  }
  if (edge > 0.0 && r < 3.0) {
    space += corona(outward, max(r - 1.0, 0.0));
  }
  if (edge == 1.0) {
    return space;
  }
  float facing = sqrt(max(1.0 - r * r, 0.0));
  return mix(photosphere(outward * r - sunDirection * facing, facing), space, edge);
}
