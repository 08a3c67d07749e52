// Toon water. All but the swell is worked out for each pixel, so that a sea looks like a pond.

// Long waves only: a sea's vertices are metres apart.
void vertex(inout vec3 position, inout vec3 normal) {
  position.y += waveHeight * 0.5 * (sin(position.x * 0.21 + time * 1.1) + cos(position.z * 0.17 + time * 0.8));
}

// The slope of the ripples, along X and Z.
vec2 ripples(vec2 at, float wobble) {
  vec2 a = vec2(0.8, 0.6), b = vec2(-0.5, 0.87), c = vec2(0.2, -0.98);
  return a * cos(dot(at, a) * 0.9 + time * 1.3 + wobble * 6.0) + b * sin(dot(at, b) * 1.5 + time * 1.7 - wobble * 5.0)
    + c * 0.7 * cos(dot(at, c) * 2.9 + time * 2.3 + wobble * 9.0);
}

// A step that is one pixel wide, and stays sharp where the value jumps.
float above(float edge, float value) {
  return clamp((value - edge) / clamp(fwidth(value), 1e-5, 0.4) + 0.5, 0.0, 1.0);
}

// 1 well within the screen, and 0 at its edge and behind the camera.
float onScreen(vec3 seen) {
  vec2 inside = smoothstep(0.0, 1.0, min(seen.xy, 1.0 - seen.xy) / vec2(0.04, 0.15));
  return seen.z > 0.0 ? inside.x * inside.y : 0.0;
}

// Follows the ray across the screen until it passes behind something. Where the screen has no answer, the sky has.
vec3 reflection(vec3 from, vec3 ray) {
  vec3 sky = skyColor(ray, 0.1);
  if (!hasReflections) {
    return sky;
  }
  float near = 0.0, far = 0.5;
  bool hit = false;
  for (int i = 0; i < 11 && !hit; i++) {
    vec3 seen = toScreen(from + ray * far);
    if (onScreen(seen) == 0.0) {
      return sky;
    }
    float behind = seen.z - sceneDepth(seen.xy);
    hit = behind > 0.0 && behind < (far - near) * 1.5 + 0.5;
    if (!hit) {
      near = far;
      far *= 1.7;
    }
  }
  if (!hit) {
    return sky;
  }
  for (int i = 0; i < 3; i++) {
    float middle = (near + far) / 2.0;
    vec3 seen = toScreen(from + ray * middle);
    if (seen.z > sceneDepth(seen.xy)) {
      far = middle;
    } else {
      near = middle;
    }
  }
  vec3 seen = toScreen(from + ray * far);
  return mix(sky, sceneColor(seen.xy), onScreen(seen));
}

void surface(inout Surface s) {
  vec2 at = s.position.xz;
  bool under = s.normal.y < 0.0;
  // Detail fades before it is finer than a pixel.
  float pixel = length(fwidth(at)), detail = 1.0 - smoothstep(0.3, 1.6, pixel);
  float broad = noise(vec3(at * 0.07, time * 0.08));
  float swirl = noise(vec3(at * 0.3 + broad * 2.0, time * 0.25));
  float fine = noise(vec3(mat2(0.8, 0.6, -0.6, 0.8) * at * 0.9 + swirl * 1.5, time * 0.4));
  vec2 slope = ripples(at, swirl) * 0.022 * detail;
  vec3 normal = normalize(s.normal - vec3(slope.x, 0.0, slope.y));

  // How far below the surface the thing behind this pixel is.
  vec3 seen = toScreen(s.position);
  float height = abs(eyePosition.y - s.position.y), beyond = max(sceneDepth(seen.xy) / seen.z - 1.0, 0.0);
  float depth = beyond * max(height, 0.1 * seen.z);
  vec2 bent = seen.xy + slope * min(depth, 1.0) * 2.0 / max(seen.z, 4.0);
  vec3 behind = sceneColor(sceneDepth(bent) > seen.z ? bent : seen.xy);

  float pattern = 0.5 * swirl + 0.3 * fine + 0.2 * broad + 0.02;
  float bands = 0.1 * (1.0 - above(0.4, pattern)) + above(0.8, pattern);
  float shore = min(depth / foamDepth, 5.0) + (fine - 0.5) * 0.7;
  float surf = 1.0 - above(0.8, shore) + 0.5 * above(0.75, sin(shore * 3.0 + time * 1.6)) * smoothstep(3.5, 1.0, shore);
  float foam = clamp(bands * (1.0 - smoothstep(1.0, 4.0, pixel)) + surf, 0.0, 1.0);

  float grazing = pow(1.0 - abs(dot(normal, s.view)), 2.5);
  // From below, one sees out only overhead.
  float murk = under ? 0.3 + 0.65 * smoothstep(0.0, 0.5, grazing) : 1.0 - exp(-2.0 * depth / clarity);
  float mirror = under ? 0.0 : 0.14 + 0.62 * grazing;
  vec3 ray = reflect(-s.view, normal), glow = behind * mix(vec3(1.0), shallowColor, 0.6) * (1.0 - murk) * (1.0 - mirror);
  if (!under) {
    ray.y = abs(ray.y);
    glow += reflection(s.position, ray) * mirror;
  }
  float glint = above(0.997, dot(reflect(-s.view, normalize(normal + vec3(fine - 0.5, 0.0, swirl - 0.5) * 0.15)), sunDirection));

  // The body of the water is lit and shadowed like any surface. What shows in it or through it is lit already.
  vec3 body = mix(shallowColor, s.color * (0.9 + 0.2 * broad), under ? clamp(0.35 + grazing * 0.5 + (slope.x + slope.y) * 5.0, 0.0, 1.0) : smoothstep(0.3, 1.0, murk));
  vec3 whole = body * murk * (1.0 - mirror) + glow;
  float given = 1.0 - murk * (1.0 - mirror);
  s.color = mix(whole * pow(1.0 - given, 1.0 / 2.2), vec3(1.0), foam);
  s.emission = whole * pow(given, 1.0 / 2.2) * (1.0 - foam) + 0.3 * foam + glint * 0.8 * detail;
  s.normal = vec3(0.0, 1.0, 0.0);
}
