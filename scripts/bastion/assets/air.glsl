// On a ball round the planet: a haze that is thickest at the horizon. `edge` is the planet's share of the ball's radius.
void surface(inout Surface s) {
  float facing = dot(s.normal, s.view), offset = sqrt(max(1.0 - facing * facing, 0.0));
  s.opacity *= offset < edge ? pow(offset / edge, 16.0) : pow((1.0 - offset) / (1.0 - edge), 2.5);
}
