// On a ball round a planet: a haze that is thickest at the horizon. `edge` is the planet's share of the ball's radius.
void surface(inout Surface s) {
  float facing = dot(s.normal, s.view), offset = sqrt(max(1.0 - facing * facing, 0.0));
  float thickness = offset < edge ? pow(offset / edge, 7.0) : pow((1.0 - offset) / (1.0 - edge), 2.0);
  float day = smoothstep(-0.6, 0.4, dot(s.normal, -normalize(s.position))); // the sun is at the origin
  s.opacity *= thickness * (0.25 + 0.75 * day);
}
