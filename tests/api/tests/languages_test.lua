local save = require("./support").save

beforeEach(function()
  save {
    ["locales/en.ftl"] = "hello = Hello, { $name }!\nbye = Bye\n    .loud = BYE\ncats = { $n } cats",
    ["locales/pl.ftl"] = "language-name = Polski\ncats = { $n ->\n [one] kot\n [few] koty\n *[many] kotów\n}",
    ["locales/pt.ftl"] = "hello = Olá, { $name }!\nbye = Adeus",
    ["locales/pt-BR.ftl"] = utf8.char(0xFEFF) .. "bye = Tchau\r\n",
  }
end)

it("a message is in the player's language, or its parent's, or English", function()
  expect(hud.translate("hello", { name = "{ $x }" })).toBe("Hello, { $x }!")
  settings.set("language", "pt-BR")
  expect({ hud.translate("bye"), hud.translate("hello", { name = "Ada" }), hud.translate("bye.loud") }).toEqual {
    "Tchau",
    "Olá, Ada!",
    "BYE",
  }
  settings.set("language", "ja")
  expect(hud.translate("cats", { n = 2.5 })).toBe("2.5 cats")
end)

it("plurals follow the language's own rules", function()
  settings.set("language", "pl")
  for count, word in { [1] = "kot", [22] = "koty", [25] = "kotów", [1e-30] = "kotów", [-9e14] = "kotów" } do
    expect(hud.translate("cats", { n = count })).toBe(word)
  end
  expect(hud.getLanguages()[2]).toEqual { code = "pl", name = "Polski" }
end)

it("a missing key or value is reported, and stops nothing", function()
  expect({ hud.canTranslate("helo"), hud.translate("helo"), hud.translate("hello") }).toEqual {
    false,
    "helo",
    "Hello, {$name}!",
  }
  local errors = table.concat(sim.takeErrors())
  expect(errors).toContain("did you mean `hello`")
  expect(errors).toContain("needs the value `name`")
end)

it("a patch gives std's menus another language, and changes one that they have", function()
  save { ["patches/std/locales/it.ftl"] = "menu-play = Gioca", ["patches/std/locales/en.ftl"] = "menu-quit = Leave" }
  settings.set("language", "it")
  expect({ hud.translate("std:menu-play"), hud.translate("std:menu-quit"), hud.translate("std:menu-back") }).toEqual {
    "Gioca",
    "Leave",
    "Back",
  }
end)

it("a bad save is refused with its line, and the old texts stay", function()
  for text, cause in
    {
      ["a = A\nbye = { oops"] = "not valid Fluent",
      ["bye = A\nbye = B"] = "given twice",
      ["a = A\nbye = { DATETIME($d) }"] = "is unknown",
      ["a = A\nbye = { NUMBER(1, minimumFractionDigits: 999999999) }"] = "unknown option",
      ["a = A\nbye = " .. string.rep("{", 5000)] = "500 brackets",
    }
  do
    local message = save { ["locales/en.ftl"] = text }
    expect(message).toContain(cause)
    expect(message).toContain("api/locales/en.ftl:2")
    expect(hud.translate("bye")).toBe("Bye")
  end
  expect(save { ["locales/german.ftl"] = "a = A" }).toContain("not named after a language")
end)
