// A spiral galaxy: in the direction `toward`, and `radius` degrees from its core to its tips.

// `at` is in the plane of the disc, whose radius is 1.
vec3 disc(vec2 at) {
  float r = length(at), winding = 3.6 * log(r + 0.06);
  // Noise that is wound up with the arms streaks along them.
  vec2 wound = mat2(cos(winding), sin(winding), -sin(winding), cos(winding)) * at;
  float wisps = fractalNoise(vec3(wound * 6.0, r * 5.0)), clumps = fractalNoise(vec3(at * 22.0, 3.0));
  float phase = 2.0 * atan(wound.y, wound.x + 1e-6) + (wisps - 0.5) * 3.0;
  float arms = pow(0.5 + 0.5 * cos(phase), 1.6), fade = smoothstep(1.15, 0.5, r), outer = smoothstep(0.08, 0.35, r);
  vec3 color = mix(vec3(1.0, 0.78, 0.55), vec3(0.4, 0.55, 1.0), smoothstep(0.1, 0.55, r));
  color *= fade * (0.7 * exp(-r * 1.6) + arms * outer * (0.15 + 0.85 * clumps));
  color += vec3(0.9, 0.25, 0.45) * smoothstep(0.64, 0.82, clumps) * arms * outer * fade;
  color += vec3(0.7, 0.8, 1.0) * smoothstep(0.78, 1.0, noise(vec3(at * vec2(170.0, 75.0), 0.0))) * arms * outer * fade * 0.7;
  float dust = smoothstep(0.5, 1.0, cos(phase + 1.7 + (clumps - 0.5) * 3.0)) * smoothstep(0.06, 0.2, r);
  return color * (1.0 - dust * vec3(0.6, 0.7, 0.76));
}

vec3 sky(vec3 direction, vec3 color) {
  vec3 space = color * 0.4 + starField(direction, 37.0) * 1.2 + starField(direction, 90.0) * 0.6;
  vec3 ahead = normalize(toward), across = normalize(cross(ahead, vec3(0.36, 0.93, 0.0)));
  float depth = dot(direction, ahead);
  vec2 at = vec2(dot(direction, across), dot(direction, cross(across, ahead))) / (max(depth, 0.01) * tan(radians(radius)));
  // Seen from 24 degrees above its plane.
  vec2 inPlane = at / vec2(1.0, 0.4);
  if (length(inPlane) < 1.15) {
    space += disc(inPlane);
  }
  float core = length(at / vec2(1.0, 0.6));
  space += vec3(1.0, 0.84, 0.62) * (1.1 * exp(-core * 22.0) + 0.45 * exp(-core * 7.0)) + vec3(0.12, 0.1, 0.26) * exp(-core * 1.6);
  // Its two companions.
  float companions = exp(-length((at - vec2(0.34, 0.42)) * vec2(45.0, 28.0))) + exp(-length(at - vec2(-0.42, -0.4)) * 70.0);
  return space + vec3(0.9, 0.82, 0.75) * companions;
}
