// An Earth from orbit: in the direction `toward`, `radius` degrees from its middle to its limb, and lit from sunDirection.

const vec3 AIR = vec3(0.3, 0.58, 1.0);

vec3 turned(vec3 p, float angle) {
  return vec3(p.x * cos(angle) - p.z * sin(angle), p.y, p.x * sin(angle) + p.z * cos(angle));
}

vec3 globe(vec3 normal, vec3 direction, float facing) {
  // Whole turns in two hours, when the time starts again.
  vec3 p = turned(normal, time * PI / 3600.0), q = turned(normal, time * PI / 1800.0);
  float rough = fractalNoise(p * 15.0), height = fractalNoise(p * 2.3 + vec3(3.1, 7.7, 1.3)) + (rough - 0.5) * 0.13 - 0.52;
  float land = smoothstep(0.0, 0.004, height), dry = noise(p * 4.0 + 9.0) + (rough - 0.5) * 0.8 + height * 1.5 - abs(p.y) * 0.3;
  vec3 ground = mix(vec3(0.14, 0.36, 0.14), vec3(0.76, 0.62, 0.38), smoothstep(0.35, 0.8, dry)) * (0.7 + 0.6 * rough);
  vec3 sea = mix(vec3(0.02, 0.15, 0.4), vec3(0.06, 0.45, 0.6), exp(min(height, 0.0) * 45.0));
  vec3 color = mix(mix(sea, ground, land), vec3(0.92), smoothstep(0.9, 0.92, abs(p.y) + (rough - 0.5) * 0.2));

  vec3 gust = vec3(noise(q * 4.0), noise(q * 4.0 + 17.0), 0.0);
  float vapour = fractalNoise(q * vec3(4.0, 7.0, 4.0) + gust * 1.4) + (fractalNoise(q * 34.0 + gust * 5.0) - 0.5) * 0.36;
  float cloud = smoothstep(0.52, 0.68, vapour), sun = dot(normal, sunDirection);
  color += vec3(0.5, 0.45, 0.35) * pow(max(dot(reflect(direction, normal), sunDirection), 0.0), 40.0) * (1.0 - land);
  color = mix(color * (1.0 - 0.25 * smoothstep(0.48, 0.58, vapour)), vec3(0.97), cloud);
  color = mix(color, AIR * 1.1, 0.08 + 0.8 * pow(1.0 - facing, 2.6));
  color *= vec3(0.04, 0.055, 0.1) + pow(smoothstep(-0.1, 0.75, sun), 0.55) * mix(vec3(0.95, 0.62, 0.45), vec3(0.93), smoothstep(0.0, 0.3, sun));

  float cities = smoothstep(0.68, 0.95, noise(p * 190.0)) * smoothstep(0.48, 0.68, rough) * land * (1.0 - cloud);
  return color + vec3(1.0, 0.7, 0.3) * cities * smoothstep(0.08, -0.08, sun);
}

vec3 sky(vec3 direction, vec3 color) {
  // The planet is a unit sphere, and `miss` is from its centre to the nearest point of the ray.
  vec3 centre = normalize(toward) / sin(radians(radius));
  vec3 miss = direction * max(dot(direction, centre), 0.0) - centre;
  float r = length(miss), edge = smoothstep(1.0 - 2.0 * length(centre) / viewSize.y, 1.0, r);
  float toSun = length(direction - sunDirection);
  vec3 space = color * 0.6 + starField(direction, 37.0) + starField(direction, 90.0) * 0.5;
  space += vec3(1.0, 0.92, 0.8) * (4.0 * smoothstep(0.016, 0.01, toSun) + 0.5 * exp(-toSun * 14.0));
  space += AIR * exp(-max(r - 1.0, 0.0) * 55.0) * (0.08 + smoothstep(-0.3, 0.5, dot(miss / r, sunDirection)));
  if (edge == 1.0) {
    return space;
  }
  float facing = sqrt(1.0 - r * r);
  return mix(globe(miss - direction * facing, direction, facing), space, edge);
}
