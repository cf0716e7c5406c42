-- What the command line chose.
local settings = { build = "build", each = false, smoke = false, moving_ai = {}, tmx = {} }

-- The side of a map, cut down in a smoke run.
function settings.side(cells) return settings.smoke and 32 + cells // 64 or cells end

-- A number of repeats, likewise.
function settings.count(times) return settings.smoke and math.min(times, 8) or times end

return settings
