-- A module that nothing requires until a test does.
return { word = "good" }
