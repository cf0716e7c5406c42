-- A map of walls and floor as each kind of file. Each has a spawn at x1, y1 and an exit at x2, y2
-- of `query`, if the kind can hold them.
local maps = require "maps"

local save = {}

local function numbers(map, between, after_row)
  local digits, lines = { ["."] = "0" .. between, ["#"] = "1" .. between }, {}
  for y, row in ipairs(map.rows) do lines[y] = row:gsub(".", digits):sub(1, -2) end
  return table.concat(lines, after_row)
end

function save.characters(map, query)
  local rows, x1, y1, x2, y2 = { table.unpack(map.rows) }, table.unpack(query)
  rows[y1] = maps.put(rows[y1], x1, "S")
  rows[y2] = maps.put(rows[y2], x2, "E")
  return table.concat(rows, "\n") .. "\n"
end

function save.numbers(map) return numbers(map, ",", "\n") end

function save.maze(map, q)
  local header = { map.height, map.width, q[2] - 1, q[1] - 1, q[4] - 1, q[3] - 1 }
  return table.concat(header, " ") .. "\n" .. numbers(map, " ", "\n")
end

function save.movingai(map)
  local header = ("type octile\nheight %d\nwidth %d\nmap\n"):format(map.height, map.width)
  return header .. table.concat(map.rows, "\n"):gsub("#", "@")
end

local TMX = [[
<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="$width" height="$height"
     tilewidth="1" tileheight="1">
 <tileset firstgid="1" name="tiles" tilewidth="1" tileheight="1" tilecount="256" columns="16"/>
 <layer name="Ground" width="$width" height="$height"><data encoding="csv">$ground</data></layer>
 <layer name="Fringe" width="$width" height="$height"><data encoding="csv">$fringe</data></layer>
 <layer name="Collision" width="$width" height="$height"><data encoding="csv">$walls</data></layer>
 <objectgroup name="Objects">
  <object id="1" name="spawn" x="$x1" y="$y1" width="1" height="1"/>
  <object id="2" name="exit" x="$x2" y="$y2" width="1" height="1"/>
 </objectgroup>
</map>]]

local TMJ = [[
{"type": "map", "orientation": "orthogonal", "width": $width, "height": $height,
 "tilewidth": 1, "tileheight": 1, "tilesets": [{"firstgid": 1, "name": "tiles", "tilecount": 256}],
 "layers": [
  {"type": "tilelayer", "name": "Ground", "width": $width, "height": $height, "data": [$ground]},
  {"type": "tilelayer", "name": "Fringe", "width": $width, "height": $height, "data": [$fringe]},
  {"type": "tilelayer", "name": "Collision", "width": $width, "height": $height, "data": [$walls]}
]}]]

local LDTK = [[
{"jsonVersion": "1.5.3", "defs": {}, "levels": [
 {"identifier": "Level", "pxWid": $width, "pxHei": $height, "layerInstances": [
  {"__identifier": "Collisions", "__type": "IntGrid", "__cWid": $width, "__cHei": $height,
   "__gridSize": 1, "intGridCsv": [$walls]}]}]}]]

local function from_template(template)
  return function(map, q)
    local walls = numbers(map, ",", ",\n")
    return (template:gsub("%$(%w+)", {
      width = map.width, height = map.height, walls = walls,
      ground = walls:gsub("%d", function() return math.random(100, 115) end),
      fringe = walls:gsub("1", function() return math.random(20, 27) end),
      x1 = q[1] - 1, y1 = q[2] - 1, x2 = q[3] - 1, y2 = q[4] - 1,
    }))
  end
end

save.tmx, save.tmj, save.ldtk = from_template(TMX), from_template(TMJ), from_template(LDTK)

return save
