-- Makes the bytes of asset files, for `sim.save`.
local samples = require("./samples")
local files = {}

local function fromHex(text)
  return (
    string.gsub(string.gsub(text, "%s", ""), "..", function(pair)
      return string.char(tonumber(pair, 16))
    end)
  )
end

-- Pictures of red, green over blue, yellow; a tone; two fonts; and a compressed square.
for name, text in samples do
  files[name] = fromHex(text)
end

-- A Radiance picture of one colour, which is `mantissas` times 2 ^ `exponent` / 256.
function files.hdr(mantissas, exponent)
  local pixel = string.char(mantissas.x, mantissas.y, mantissas.z, 128 + exponent)
  return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" .. string.rep(pixel, 8)
end

local PNG_CRC, OGG_CRC = {}, {}
for byte = 0, 255 do
  local low, high = byte, bit32.lshift(byte, 24)
  for _ = 1, 8 do
    low = bit32.bxor(bit32.rshift(low, 1), low % 2 * 0xedb88320)
    high = bit32.bxor(bit32.lshift(high, 1), bit32.rshift(high, 31) * 0x04c11db7)
  end
  PNG_CRC[byte], OGG_CRC[byte] = low, high
end

function files.pngChunk(kind, data)
  local crc, text = 0xffffffff, kind .. data
  for at = 1, #text do
    crc = bit32.bxor(PNG_CRC[bit32.bxor(crc, string.byte(text, at)) % 256], bit32.rshift(crc, 8))
  end
  return string.pack(">I4", #data) .. text .. string.pack(">I4", bit32.bnot(crc))
end

-- From up to 64 KiB of rows, with no compression. `kind` is PNG's colour type, and `more` goes before the rows.
function files.rawPng(width, height, depth, kind, rows, more)
  local a, b = 1, 0
  for at = 1, #rows do
    a = (a + string.byte(rows, at)) % 65521
    b = (b + a) % 65521
  end
  local stream = string.pack("<BBBI2I2", 0x78, 1, 1, #rows, 0xffff - #rows) .. rows .. string.pack(">I2I2", b, a)
  return "\137PNG\r\n\26\n"
    .. files.pngChunk("IHDR", string.pack(">I4I4BBBBB", width, height, depth, kind, 0, 0, 0))
    .. (more or "")
    .. files.pngChunk("IDAT", stream)
    .. files.pngChunk("IEND", "")
end

-- `paint(x, y)` gives a pixel's colour as a vector from 0 to 255, and may give its alpha.
function files.png(width, height, paint)
  local rows = {}
  for y = 0, height - 1 do
    table.insert(rows, "\0")
    for x = 0, width - 1 do
      local color, alpha = paint(x, y)
      table.insert(rows, string.char(color.x, color.y, color.z, alpha or 255))
    end
  end
  return files.rawPng(width, height, 8, 6, table.concat(rows))
end

function files.plain(color, alpha)
  return files.png(1, 1, function()
    return color, alpha
  end)
end

-- The top left, top right, bottom left and bottom right, each 8 pixels a side. A `false` is a hole.
function files.quarters(colors)
  return files.png(16, 16, function(x, y)
    local color = colors[1 + x // 8 + 2 * (y // 8)]
    return color or vector.zero, if color then 255 else 0
  end)
end

function files.wav(rate, channels, bits, data, format)
  local frame = channels * bits // 8
  local header = string.pack("<I2I2I4I4I2I2", format or 1, channels, rate, rate * frame, frame, bits)
  return "RIFF" .. string.pack("<s4", "WAVEfmt " .. string.pack("<s4", header) .. "data" .. string.pack("<s4", data))
end

files.beep = files.wav(8000, 1, 16, string.rep(string.pack("<i2i2", 9000, -9000), 40))

-- Mends the checksums of the pages of a damaged copy of `files.ogg`, so that the damage reaches the decoder.
function files.sealOgg(bytes)
  local sealed, start = buffer.fromstring(bytes), 0
  while start < #files.ogg do
    local size = 27 + string.byte(files.ogg, start + 27)
    for segment = 28, size do
      size += string.byte(files.ogg, start + segment)
    end
    buffer.writeu32(sealed, start + 22, 0)
    local crc = 0
    for at = start, start + size - 1 do
      crc = bit32.bxor(bit32.lshift(crc, 8), OGG_CRC[bit32.bxor(bit32.rshift(crc, 24), buffer.readu8(sealed, at))])
    end
    buffer.writeu32(sealed, start + 22, crc)
    start += size
  end
  return buffer.tostring(sealed)
end

function files.base64(bytes)
  local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (
    string.gsub(bytes, "..?.?", function(group)
      local bits, text = string.unpack(">I3", group .. "\0\0"), ""
      for digit = 0, #group do
        local at = bit32.extract(bits, 18 - 6 * digit, 6) + 1
        text ..= string.sub(DIGITS, at, at)
      end
      return text .. string.rep("=", 3 - #group)
    end)
  )
end

-- An empty table is an object.
function files.json(value)
  if type(value) ~= "table" then
    return if type(value) == "string" then `"{string.gsub(value, '[\\"]', "\\%0")}"` else tostring(value)
  end
  local parts = {}
  for key, each in value do
    table.insert(parts, (if #value > 0 then "" else `"{key}":`) .. files.json(each))
  end
  if #value == 0 then
    table.sort(parts)
  end
  return string.format(if #value > 0 then "[%s]" else "{%s}", table.concat(parts, ","))
end

return files
