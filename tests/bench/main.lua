local USAGE = [[
usage: lua_host main.lua BUILD [FOLDER...] [SECTION...] [--each] [--smoke]

  FOLDER   Moving AI maps with their .scen files, or TMX maps, in place of generated ones
  SECTION  any of: %s
  --each   a line for each map
  --smoke  tiny sizes, to check the answers; the figures mean nothing

Figures are geometric means over the maps, in processor time. A target of "20 / 3" is for the mean
and the worst map, "<= 3" is for every map, and "~1" counts as missed above 1.5. Only a wrong answer
fails the run.]]

local SECTIONS = {
  "routes", "ground", "edits", "rules", "libtcod", "features", "scaling", "small", "core", "frames",
  "desires", "sight", "crowds", "platformers", "stalls", "memory", "files", "tool",
}

local here, build = arg[0]:match "^(.-)[^/]*$", arg[1] or "build"
package.path = ("%s?.lua;%s../lua/?.lua"):format(here, here)
package.cpath = ("%s/?.so;%s/tests/bench/?.so"):format(build, build)

local harness = require "harness"
local settings = require "settings"

local function find(folder, extension)
  return harness.glob(("%s/*.%s 2>/dev/null"):format(harness.quote(folder), extension))
end

local function add_folder(folder)
  local maps, tmx = find(folder, "map"), find(folder, "tmx")
  if #maps + #tmx == 0 then error(folder .. " is neither a section nor a folder of maps", 0) end
  table.move(maps, 1, #maps, #settings.moving_ai + 1, settings.moving_ai)
  table.move(tmx, 1, #tmx, #settings.tmx + 1, settings.tmx)
end

local is_section, chosen = {}, {}
for _, name in ipairs(SECTIONS) do is_section[name] = true end
settings.build = build
for _, word in ipairs { table.unpack(arg, 2) } do
  if word == "--help" then
    return print(USAGE:format(table.concat(SECTIONS, " ")))
  elseif word == "--each" or word == "--smoke" then
    settings[word:sub(3)] = true
  elseif is_section[word] then
    chosen[#chosen + 1] = word
  else
    add_folder(word)
  end
end

for _, name in ipairs(#chosen > 0 and chosen or SECTIONS) do
  harness.test(name, function() require("sections." .. name) end)
end
require("report").summary()
harness.finish()
