local save = require("./support").save

local SHOP = {
  { id = "sword", code = "007", price = 1.5, stock = 1200, sold = true },
  { id = 'bow; long, "old"', code = 12, price = -20.25, sold = false },
}

describe("a table is the same", function()
  local bow = '"bow; long, ""old"""'
  for name, file in
    {
      ["as clean CSV"] = { "csv", `id,code,price,stock,sold\nsword,007,1.5,1200,true\n{bow},12,-20.25,,false\n` },
      ["with a BOM, semicolons and decimal commas"] = {
        "csv",
        `\u{FEFF}id;code;price;stock;sold\r\nsword;007;1,5;1.200;TRUE\r\n{bow};12;-20,25;;FALSE\r\n`,
      },
      ["with a title, empty rows and an empty column"] = {
        "csv",
        `Prices, spring;;;;;\n;;;;;\n;id;code;price;stock;sold\n\n;sword;007;1,5;1200;TRUE\n;;;;;\n;{bow};12;-20,25;;FALSE`,
      },
      ["with decimal commas in quotes"] = {
        "csv",
        `Shop\nid,code,price,stock,sold\nsword,"007","1,5",1200,true\n{bow},12,"-20,25",,false`,
      },
      ["with tabs and spaces"] = {
        "csv",
        `id \t code\tprice\tstock\tsold\n sword\t007\t1.50\t1,200\ttrue\n{bow}\t12\t−20.25\t \tfalse`,
      },
      ["with Excel's first line"] = {
        "csv",
        `sep=|\nid|code|price|stock|sold\nsword|007|1.5|1200|true\n{bow}|12|-20.25||false`,
      },
      ["as JSON"] = {
        "json",
        '[{"id":"sword","code":"007","price":1.5,"stock":1200,"sold":true},'
          .. '{"id":"bow; long, \\"old\\"","code":12,"price":-20.25,"stock":null,"sold":false}]',
      },
    }
  do
    it(name, function()
      expect(save { [`data/shop.{file[1]}`] = file[2] }).toBe("")
      expect(script.getData("shop")).toEqual(SHOP)
    end)
  end
end)

it("a file of one column is read, with its decimal commas", function()
  expect(save { ["data/a.csv"] = "price\n1,5\n2,5\n", ["data/b.csv"] = "name\nsword\nbow, long\n" }).toBe("")
  expect({ script.getData("a"), script.getData("b")[2] }).toEqual {
    { { price = 1.5 }, { price = 2.5 } },
    { name = "bow, long" },
  }
end)

describe("a file is refused with its line and its cause:", function()
  for cause, file in
    {
      ["may be 1.25 or 1250"] = { "csv", "id;price\na;1\nb;1.250", 3 },
      ["has both `1.5` and `2,5`"] = { "csv", "id;price\na;1.5\nb;2,5", 3 },
      ["set apart by"] = { "csv", "a;b,c\nd;e,f", 1 },
      ["two columns are named `id`"] = { "csv", "id,id\na,b", 1 },
      ["column 3, which has no name"] = { "csv", "id,price\na,1\nb,2,5", 3 },
      ["never closed"] = { "csv", 'id,price\n"a,1\nb,2\n', 2 },
      ["a formula that has failed"] = { "csv", "id,price\na,1\nb,#DIV/0!", 3 },
      ["only numbers"] = { "csv", "1,2\n3,4", 1 },
      ["may be a title"] = { "csv", "Names\n\nname\nAda", 1 },
      ["UTF-8"] = { "csv", "id,price\nGr\252n,1", 2 },
      ["given twice"] = { "json", '{"a": 1,\n"a": 2}', 2 },
      ["cannot hold null"] = { "json", "[1,\n\nnull]", 3 },
      ["trailing comma"] = { "json", '{"a": 1,\n}', 2 },
    }
  do
    it(cause, function()
      local message = save { [`data/bad.{file[1]}`] = file[2] }
      expect(message).toContain(cause)
      expect(message).toContain(`api/data/bad.{file[1]}:{file[3]}`)
    end)
  end
end)

it("the table is frozen at every depth, and is the same one each time", function()
  save { ["data/deep.toml"] = "remove = 1\n[a.b]\nc = [[1]]" }
  local data = script.getData("deep")
  expect({ table.isfrozen(data), table.isfrozen(data.a.b.c[1]), data.remove }).toEqual { true, true, 1 }
  expect(script.getData("api:deep")).toBe(data)
end)

it("a save runs again whatever read the file, and a bad one changes nothing", function()
  save {
    ["lib/tuning.lua"] = 'return { speed = script.getData("probe").speed }',
    ["behaviours/reader.lua"] = 'local t = require("tuning") return { onEnterFrame = function(self) self.speed = t.speed end }',
  }
  local reader = object.getBehaviour(scene.spawn { behaviours = { reader = {} } }, "reader")
  save { ["data/probe.toml"] = "speed = 4" }
  expect(reader.speed).toBe(4)
  expect(save { ["data/probe.toml"] = "speed = " }).toContain("api/data/probe.toml:1")
  expect(reader.speed).toBe(4)
end)

it("a patch changes, adds and removes rows by their first cell, and keys at any depth", function()
  expect(save { ["patches/api-base/data/wares.csv"] = "id,price,remove\nsword,9,\naxe,,true\nlamp,3," }).toBe("")
  expect(script.getData("api-base:wares")).toEqual { { id = "sword", price = 9, weight = 2 }, { id = "lamp", price = 3 } }
  expect(save { ["patches/api-base/data/rules.json"] = '{"hero": {"lives": 5, "remove": ["name"]}}' }).toBe("")
  expect(script.getData("api-base:rules")).toEqual { hero = { lives = 5, speed = 2 } }
  expect(save { ["patches/api-base/data/wares.toml"] = "price = 3" }).toContain("`price` is not a row")
end)
