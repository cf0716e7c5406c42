--- The terminal, for the other examples.
local screen = {}

--- Prints a caption and the level's tiles, with the actors of each list drawn over them.
---@param caption string
---@param level pathfind.Level
---@param ... {x: integer, y: integer, glyph: string}[]
function screen.show(caption, level, ...)
  local picture = level:clone()
  for _, actors in ipairs { ... } do
    for _, actor in ipairs(actors) do picture:set(actor.x, actor.y, actor.glyph) end
  end
  print(caption)
  for y = 1, picture.height do
    for x = 1, picture.width do io.write(picture:get(x, y)) end
    print()
  end
  print()
end

return screen
