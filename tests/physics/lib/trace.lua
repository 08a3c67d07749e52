-- What the probes have been told, and the tests' hooks: by object, then by handler.
return { notes = {}, hooks = {} }
