-- What a platform is like to drive on. The car reads it from whatever it hovers over.

return {
  properties = {
    grip = { type = "number", default = 1, min = 0, max = 3, doc = "Multiplies the car's; with 0 it only slides" },
    charge = { type = "number", default = 1, min = 0, max = 5, doc = "Multiplies how fast the car's jets recharge" },
  },
}
