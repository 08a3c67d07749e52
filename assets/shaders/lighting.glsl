// The light that a surface sends to the eye. All is linear here.

// -1 outside the map.
float sunlitIn(sampler2D map, int matrix, float texelMetres, vec3 point, vec3 normal) {
  vec3 at = (frameMatrix(matrix) * vec4(point + (normal * 2.0 + sunDirection) * texelMetres, 1.0)).xyz;
  float edge = max(abs(at.x), max(abs(at.y), at.z));
  if (edge > 0.99) {
    return -1.0;
  }
  vec2 place = (at.xy * 0.5 + 0.5) * vec2(textureSize(map, 0)) - 1.0, part = fract(place);
  vec3 across = vec3(1.0 - part.x, 1.0, part.x), down = vec3(1.0 - part.y, 1.0, part.y);
  float lit = 0.0, depth = max(at.z, -0.999) * 0.5 + 0.5;
  for (int y = 0; y < 3; y++) {
    for (int x = 0; x < 3; x++) {
      lit += across[x] * down[y] * step(depth, texelFetch(map, ivec2(place) + ivec2(x, y), 0).r);
    }
  }
  return matrix == 14 ? lit / 4.0 : mix(lit / 4.0, 1.0, smoothstep(0.85, 0.99, edge));
}

float sunlit(vec3 point, vec3 normal) {
  if (frameData[9].w == 0.0) {
    return 1.0;
  }
  float near = sunlitIn(nearShadows, 14, frameData[22].x, point, normal);
  return near >= 0.0 ? near : abs(sunlitIn(farShadows, 18, frameData[22].y, point, normal));
}

// GGX, with an approximate shadowing term.
float highlight(Surface s, vec3 toLight) {
  vec3 halfway = safeNormalize(toLight + s.view);
  float width = max(s.roughness * s.roughness, 0.004), facing = max(dot(s.normal, halfway), 0.0);
  float lobe = width / (facing * facing * (width * width - 1.0) + 1.0), slant = dot(toLight, halfway);
  return min(lobe * lobe / (max(slant * slant, 0.1) * (4.0 * width + 2.0)), 400.0);
}

// How much of a light reaches a point, and from where. A light is three vectors: its place and range, or its direction
// and 0; its colour, and whether it weakens with the square of the distance; and the plane that cuts out its cone.
float lightAt(int light, vec3 point, out vec3 toLight) {
  vec4 place = frameData[light];
  if (place.w == 0.0) {
    toLight = place.xyz;
    return 1.0;
  }
  toLight = place.xyz - point;
  float squared = dot(toLight, toLight), part = min(squared / (place.w * place.w), 1.0);
  float fade = frameData[light + 1].w > 0.0 ? (1.0 - part * part) / max(squared, 1e-4) : (1.0 - part) * (1.0 - part);
  toLight = safeNormalize(toLight);
  float cone = clamp(dot(frameData[light + 2], vec4(toLight, 1.0)), 0.0, 1.0);
  return fade * cone * cone;
}

// `flatNormal` is the mesh's own, which keeps a surface from shadowing itself. `open` is how much of the light from all
// round reaches the point.
void shade(Surface s, vec3 point, vec3 flatNormal, float open, out vec3 scattered, out vec3 mirrored, out float grazing) {
  float skyLight = frameData[7].w, facing = max(dot(s.normal, sunDirection), 0.0);
  vec3 sun = facing > 0.0 ? frameData[9].rgb * facing * sunlit(point, flatNormal) : vec3(0.0);
  vec3 diffuse = frameData[8].rgb * open + sun, specular = sun * highlight(s, sunDirection), around = frameData[8].rgb;
  for (int i = 0; i < int(frameData[10].w); i++) {
    vec3 toLight;
    float reach = lightAt(23 + 3 * i, point, toLight);
    if (reach > 0.0) {
      vec3 light = frameData[24 + 3 * i].rgb * reach * max(dot(s.normal, toLight), 0.0);
      diffuse += light;
      specular += light * highlight(s, toLight);
    }
  }
  if (skyLight > 0.0) {
    vec3 sky = skyLight * linearSky(s.normal, 1.0);
    diffuse += sky * open;
    around += frameData[8].w > 0.0 ? linearSky(reflect(-s.view, s.normal), s.roughness) : sky;
  }
  float polish = (1.0 - s.roughness) * (1.0 - s.roughness);
  grazing = polish * pow(1.0 - clamp(dot(s.normal, s.view), 0.0, 1.0), 5.0);
  vec3 albedo = toLinear(s.color), reflectance = mix(vec3(0.04), albedo, s.metalness);
  // Metal keeps a little, or it would be black under a black sky.
  scattered = albedo * (1.0 - 0.85 * s.metalness) * diffuse + toLinear(s.emission);
  mirrored = reflectance * specular + around * open * mix(reflectance * max(polish, s.metalness), vec3(1.0), grazing);
}
