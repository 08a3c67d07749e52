// A gas giant: in the direction `toward`, `radius` degrees from its middle to its limb, and lit from sunDirection.

const vec3 POLE = normalize(vec3(-0.22, 0.96, 0.14));

// The clouds at a point of the unit sphere.
vec3 clouds(vec3 normal) {
  vec3 east = normalize(cross(toward, POLE)), front = cross(east, POLE);
  vec3 p = vec3(dot(normal, east), dot(normal, POLE), dot(normal, front));
  // The storm, which the bands part round, and wind into.
  vec2 fromSpot = (p.xy - vec2(0.16, -0.3)) / vec2(0.2, 0.115);
  float spot = length(fromSpot), twist = 3.5 * exp(-spot * spot * 0.8);
  p.xy += (mat2(cos(twist), sin(twist), -sin(twist), cos(twist)) * fromSpot - fromSpot) * vec2(0.2, 0.115) * 0.5;
  p.y -= 0.05 * fromSpot.y * exp(-spot * spot * 0.35);

  vec3 wind = vec3(time * 0.004, 0.0, 0.0);
  float eddies = fractalNoise((p + wind) * vec3(7.0, 15.0, 7.0));
  float curls = fractalNoise((p - wind) * vec3(13.0, 30.0, 13.0) + eddies * 4.0);
  float latitude = p.y + turbulence * ((eddies - 0.5) * 0.085 + (curls - 0.5) * 0.045);
  float belts = smoothstep(-0.55, 0.65, -cos(latitude * 15.0 + 0.7 * sin(latitude * 7.0)) * (1.0 - 0.6 * abs(p.y)));
  float streaks = fractalNoise(vec3(p.xz * 0.8, latitude * 26.0));
  vec3 color = mix(zoneColor, beltColor, clamp(belts * 0.85 + (streaks - 0.5) * 1.1, 0.0, 1.0)) * (0.85 + 0.3 * streaks);
  color = mix(color, poleColor * (0.75 + 0.5 * streaks), smoothstep(0.55, 0.95, abs(latitude)));
  color = mix(color, vec3(0.96), 0.7 * smoothstep(0.66, 0.85, 0.6 * streaks + 0.5 * curls));

  spot += (curls - 0.5) * 0.3;
  color = mix(color, zoneColor, 0.8 * smoothstep(1.3, 1.05, spot));
  return mix(color, spotColor * (0.75 + 0.45 * eddies + 0.06 * sin(spot * 13.0)), smoothstep(1.0, 0.8, spot));
}

// The rings, as a colour and an opacity, where a ray from the eye meets the plane of the equator.
vec4 ring(vec3 direction, vec3 centre) {
  float along = dot(centre, POLE) / dot(direction, POLE);
  vec3 point = direction * along - centre;
  float r = length(point), sunward = dot(point, sunDirection);
  bool hidden = along > dot(direction, centre) && length(cross(direction, centre)) < 1.0;
  if (rings == 0.0 || !(along > 0.0 && r < 2.0) || hidden) {
    return vec4(0.0);
  }
  float density = smoothstep(1.35, 1.42, r) * smoothstep(2.0, 1.9, r) * smoothstep(0.02, 0.05, abs(r - 1.72));
  float lit = sunward > 0.0 ? 1.0 : smoothstep(0.96, 1.04, length(point - sunDirection * sunward));
  density *= 0.15 + 0.6 * noise(vec3(r * 17.0)) + 0.25 * noise(vec3(r * 47.0));
  return vec4(mix(airColor, vec3(1.0), 0.55) * (0.08 + 0.92 * lit), rings * density);
}

vec3 sky(vec3 direction, vec3 color) {
  // The planet is a unit sphere, and `miss` is from its centre to the nearest point of the ray.
  vec3 centre = normalize(toward) / sin(radians(radius));
  vec3 miss = direction * max(dot(direction, centre), 0.0) - centre;
  float r = length(miss), edge = smoothstep(1.0 - 2.0 * length(centre) / viewSize.y, 1.0, r);
  float toSun = length(direction - sunDirection);
  vec3 space = color * 0.6 + starField(direction, 37.0) + starField(direction, 90.0) * 0.5;
  space += vec3(1.0, 0.92, 0.8) * (4.0 * smoothstep(0.016, 0.01, toSun) + 0.5 * exp(-toSun * 14.0));
  space += airColor * 0.55 * exp(-max(r - 1.0, 0.0) * 45.0) * smoothstep(-0.3, 0.6, dot(miss / r, sunDirection));
  if (edge < 1.0) {
    float facing = sqrt(1.0 - r * r);
    vec3 normal = miss - direction * facing;
    float sun = dot(normal, sunDirection), light = pow(smoothstep(-0.12, 1.1, sun), 0.55);
    vec3 planet = mix(clouds(normal), airColor, 0.75 * pow(1.0 - facing, 2.5)) * (0.045 + 0.9 * light);
    space = mix(planet, space, edge);
  }
  vec4 dust = ring(direction, centre);
  return mix(space, dust.rgb, dust.a);
}
