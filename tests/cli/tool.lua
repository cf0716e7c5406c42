-- Runs the real tool, whose path is the suite's first argument, on scratch files.
local harness = require "harness"
local json = require "json"

local tool = {command = harness.quote(arg[1])}

tool.is_windows = arg[1]:find "%.exe" ~= nil

-- A test that needs what Windows lacks: any bytes in a file's name, FIFOs, or modes.
function tool.posix_test(name, body)
  if not tool.is_windows then harness.test(name, body) end
end

-- `place` is a folder, or files to put in a new one. `arguments` and `before` are for the shell.
-- Gives `out`, `err`, `status` and `folder`.
function tool.run(arguments, place, before)
  local folder = type(place) == "string" and place or harness.folder(place)
  local errors = harness.folder() .. "/errors"
  local out, status = harness.shell(("unset GITHUB_STEP_SUMMARY; cd %s && %s %s %s 2>%s"):format(
    harness.quote(folder), before or "", tool.command, arguments, errors))
  local err = harness.read(errors)
  harness.lacks(err, "Sanitizer")
  harness.lacks(err, "runtime error")
  return {out = out, err = err, status = status, folder = folder}
end

-- Gives the decoded output, and the exit status.
function tool.json(arguments, place, before)
  local done = tool.run("--format json " .. arguments, place, before)
  return json.decode(done.out), done.status
end

-- The run that a page of --report holds.
function tool.page_data(page)
  return json.decode(page:match 'type="application/json">(.-)</script>')
end

-- What a terminal is sent. `before` sets the environment.
function tool.on_terminal(arguments, files, before)
  local command = ("env -u NO_COLOR TERM=xterm %s %s %s"):format(before, tool.command, arguments)
  return (harness.shell(("cd %s && script -qec %s /dev/null </dev/null"):format(
    harness.folder(files), harness.quote(command))))
end

-- One member of each item.
function tool.column(items, key)
  local values = {}
  for i, item in ipairs(items) do values[i] = item[key] end
  return values
end

-- A Tiled map of one row of 8-pixel cells.
function tool.room(walls, objects)
  local _, commas = walls:gsub(",", "")
  return ([[
<map orientation="orthogonal" width="%d" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="stone" tilewidth="8" tileheight="8" tilecount="2"/>
<layer name="Walls" width="%d" height="1"><data encoding="csv">%s</data></layer>
<objectgroup name="Things">
%s
</objectgroup></map>]]):format(commas + 1, commas + 1, walls, objects)
end

-- `column` counts from 1.
function tool.object(id, class, name, column)
  return ('<object id="%d" type="%s" name="%s" x="%d" y="4"/>\n'):format(
    id, class, name, column * 8 - 4)
end

-- A Tiled map of 8-pixel cells. `layers` is a list of {name, rows}, or the rows of a layer called
-- Walls, as in "#./.o": # is the tile 1, o is 2 and a dot is empty.
function tool.map(layers, objects)
  if type(layers) == "string" then layers = {{"Walls", layers}} end
  local size = ('width="%d" height="%d"'):format(#layers[1][2]:match "[^/]+",
                                                 select(2, layers[1][2]:gsub("/", "")) + 1)
  local parts = {}
  for i, layer in ipairs(layers) do
    local tiles = layer[2]:gsub(".", {["/"] = "", ["."] = "0,", ["#"] = "1,", o = "2,"})
    parts[i] = ('<layer name="%s" %s><data encoding="csv">%s</data></layer>'):format(
      layer[1], size, tiles:sub(1, -2))
  end
  return ('<map %s tilewidth="8" tileheight="8"><tileset firstgid="1" name="stone" tilecount="2"/>'
    .. '%s<objectgroup name="Things">%s</objectgroup></map>'):format(
    size, table.concat(parts), table.concat(objects or {}))
end

-- An object for tool.map, on a cell counted from 1. `properties` is {key, value, key, value...}.
function tool.thing(class, name, x, y, properties)
  local parts = {}
  for i = 1, #(properties or {}), 2 do
    local key, value = properties[i], properties[i + 1]
    parts[#parts + 1] = ('<property name="%s" value="%s"/>'):format(key, value)
  end
  return ('<object type="%s" name="%s" x="%d" y="%d" width="8" height="8"><properties>%s'
    .. "</properties></object>"):format(class, name, x * 8 - 8, y * 8 - 8, table.concat(parts))
end

-- The status of a check, followed by "level rule" for each of its errors.
function tool.errors(arguments, place)
  local report, status = tool.json("check " .. arguments, place)
  local found = {status}
  for _, level in ipairs(report.levels) do
    for _, finding in ipairs(level.findings) do
      if finding.severity == "error" then found[#found + 1] = level.name .. " " .. finding.rule end
    end
  end
  return found
end

-- An LDtk project whose levels are each one row of an IntGrid: {name, "0,1,0"}. Each has a spawn
-- on its first cell and an exit on its last.
function tool.project(levels)
  local function entity(class, id, column)
    return ('{"__identifier": "%s", "iid": "%s", "px": [%d, 0], "__pivot": [0, 0], "width": 8,'
      .. ' "height": 8, "fieldInstances": []}'):format(class, id, column * 8)
  end
  local parts = {}
  for i, level in ipairs(levels) do
    local name, width = level[1], select(2, level[2]:gsub(",", "")) + 1
    local size = ('"__cWid": %d, "__cHei": 1, "__gridSize": 8'):format(width)
    parts[i] = ([[{"identifier": "%s", "iid": "%s", "pxWid": %d, "pxHei": 8, "layerInstances": [
      {"__identifier": "Things", "__type": "Entities", %s, "entityInstances": [%s, %s]},
      {"__identifier": "Walls", "__type": "IntGrid", %s, "intGridCsv": [%s]}]}]]):format(
      name, name, width * 8, size, entity("Start", name .. "1", 0),
      entity("Exit", name .. "2", width - 1), size, level[2])
  end
  return ('{"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": {"layers": [], "tilesets": []},'
    .. ' "levels": [%s]}'):format(table.concat(parts, ","))
end

return tool
