// A blue sky with drifting clouds. `cover`, from 0 to 1, is how much of it they hide.

vec3 sky(vec3 direction, vec3 color) {
  float toSun = length(direction - sunDirection);
  if (direction.y < 0.0) {
    return mix(horizonColor, groundColor, smoothstep(0.0, 0.6, -direction.y));
  }
  color = mix(zenithColor, horizonColor, exp(-direction.y * 4.5));
  color += vec3(1.0, 0.9, 0.7) * (3.0 * smoothstep(0.032, 0.024, toSun) + 0.45 * exp(-toSun * 7.0)) * smoothstep(0.0, 0.05, direction.y);

  // A layer that curves down to the horizon.
  vec3 at = vec3(direction.xz / (direction.y + 0.25) * 1.9 + vec2(time * 0.012, 4.0), time * 0.004);
  float density = fractalNoise(at) - mix(0.78, 0.2, cover);
  if (density < -0.06) {
    return color;
  }
  // Dark where there is more cloud toward the sun, or toward the zenith.
  float shade = fractalNoise(at + vec3(sunDirection.xz * 0.08 + direction.xz * 0.14, 0.0)) - mix(0.78, 0.2, cover);
  density += (fractalNoise(at * 6.0) - 0.5) * 0.12;
  vec3 cloud = mix(vec3(0.99, 0.98, 0.96), mix(horizonColor, zenithColor, 0.25) * 0.92, smoothstep(-0.05, 0.22, density * 1.6 - shade));
  return mix(color, cloud, smoothstep(0.0, 0.07, density) * smoothstep(0.01, 0.14, direction.y));
}
