---@meta pathfind
--- Annotations for the Lua language server. Nothing loads this file; docs/lua.md is the reference.

---@alias pathfind.Cell {x: integer, y: integer}|integer[]
---@alias pathfind.Cells pathfind.Cell[]|pathfind.View|pathfind.Field|pathfind.Crowd
---@alias pathfind.Point {x: integer, y: integer}
---@alias pathfind.Marker {x: integer, y: integer, name: string}
---@alias pathfind.Tile integer|string An ID, or one character.
---@alias pathfind.Reason "out_of_bounds"|"start_blocked"|"goal_blocked"|"unreachable"|"too_far"
---@alias pathfind.Move "walk"|"climb"|"jump"|"fall"|"link"
---@alias pathfind.Format "auto"|"characters"|"numbers"|"maze"|"movingai"|"tmx"|"tmj"|"ldtk"
---@alias pathfind.Section table<string, pathfind.Tile|pathfind.Tile[]> Keys as in config.ini.
---@alias pathfind.ConfigTable table<string, pathfind.Section>

---@class pathfind.Config

---@class pathfind.ReadOptions
---@field read? fun(path: string): string?, any Gives a file's bytes, or nil if there is none.

---@class pathfind.LoadOptions: pathfind.ReadOptions
---@field config? string|pathfind.Config|pathfind.ConfigTable
---@field format? pathfind.Format
---@field level? string One level of an LDtk project.

---@class pathfind.ParseOptions: pathfind.LoadOptions
---@field path? string Names the text in messages; its tilesets are found from here.

---@class pathfind.NewOptions: pathfind.ReadOptions
---@field config? string|pathfind.Config|pathfind.ConfigTable
---@field path? string Names the table in messages; its tilesets are found from here.

---@class pathfind.CostOptions
---@field blocked? pathfind.Cells Solid for this query, but for its own start and goals.
---@field avoid? pathfind.Cells Costlier by `avoid_cost`.
---@field avoid_cost? integer Default 10.
---@field max_cost? number A goal not reached within this is "too_far".

---@class pathfind.RangeOptions: pathfind.CostOptions
---@field stop? pathfind.Cells A move ends on entering one of these.

---@class pathfind.GoalOptions: pathfind.CostOptions
---@field within? integer Stop this many moves from the goal, which may be solid.
---@field sight? boolean With `within`: stop only where the goal is visible.

---@class pathfind.FieldOptions: pathfind.GoalOptions
---@field costs? number[] Added to each goal's cost. They may be negative.

---@class pathfind.RouteOptions: pathfind.GoalOptions
---@field closest? boolean If the goal cannot be reached, go as near as possible.

---@class pathfind.NearestOptions: pathfind.RouteOptions, pathfind.FieldOptions

---@class pathfind.FileRouteOptions: pathfind.LoadOptions, pathfind.RouteOptions

---@class pathfind.LinkOptions
---@field cost? integer Default 1.
---@field oneway? boolean

---@class pathfind.Finding
---@field rule string
---@field severity "error"|"warning"
---@field message string
---@field fix pathfind.Point[] Solid cells to open.
---@field blocks? pathfind.Point[] From the side: empty cells to make solid, as part of that fix.
---@field x? integer
---@field y? integer
---@field agent? string
---@field line? integer
---@field column? integer
---@field layer? string
---@field object? string
---@field object_id? string
---@field question? string What an `undecided` finding left open.
---@field target? string What a `link-broken` or `unsure` finding is about.
---@field cuts_off? string[] The file of each level that cannot be reached because of it.
---@field cuts_off_levels? string[] Their names.
---@field related_file? string The other level that it is about.
---@field related_level? string
---@field related_x? integer
---@field related_y? integer

---@class pathfind.CacheStats
---@field levels integer
---@field bytes integer
---@field hits integer
---@field misses integer

---@class pathfind
---@field version string
---@field _crowds table What pathfind.npc is built on. It is not for scripts.
local pathfind = {}

--- A new, unedited level, as its files now stand. Loading it again parses nothing.
---@param path string
---@param opts? pathfind.LoadOptions
---@return pathfind.Level?
---@return string? message
function pathfind.load(path, opts) end

--- A level from the text of a level file.
---@param text string
---@param opts? pathfind.ParseOptions
---@return pathfind.Level?
---@return string? message
function pathfind.parse(text, opts) end

--- A level from `rows[y][x]`, from a list of strings, or from a Tiled Lua export or STI map.
---@param rows pathfind.Tile[][]|string[]|table
---@param opts? pathfind.NewOptions
---@return pathfind.Level?
---@return string? message
function pathfind.new(rows, opts) end

--- A config from a file, or from a table that mirrors one.
---@param config string|pathfind.ConfigTable
---@param opts? pathfind.ReadOptions
---@return pathfind.Config?
---@return string? message
function pathfind.config(config, opts) end

--- A config from the text of a config.ini.
---@param text string
---@return pathfind.Config?
---@return string? message
function pathfind.parse_config(text) end

--- `load` and `route` in one call.
---@param path string
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.FileRouteOptions
---@return pathfind.Route?
---@return pathfind.Reason|string|nil
function pathfind.route(path, x1, y1, x2, y2, opts) end

--- Forgets one cached file, or all.
---@param path? string
function pathfind.unload(path) end

---@return pathfind.CacheStats
function pathfind.cache_stats() end

--- An agent, or a level standing for its default agent.
---@class pathfind.Mover
local Mover = {}

--- A cheapest route.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.RouteOptions
---@return pathfind.Route?
---@return pathfind.Reason?
function Mover:route(x1, y1, x2, y2, opts) end

--- The cost of that route. Makes no garbage.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.RouteOptions
---@return number?
---@return pathfind.Reason?
function Mover:distance(x1, y1, x2, y2, opts) end

--- The first step of that route, or the start if it has none. Makes no garbage.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.RouteOptions
---@return integer? x
---@return integer y Or, if `x` is nil, the reason.
function Mover:step(x1, y1, x2, y2, opts) end

--- Whether there is such a route. Makes no garbage.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.RouteOptions
---@return boolean
function Mover:reachable(x1, y1, x2, y2, opts) end

---@param x integer
---@param y integer
---@return boolean
function Mover:walkable(x, y) end

--- The route to the cheapest of `cells`, and its index: the lowest on a tie.
---@param x integer
---@param y integer
---@param cells pathfind.Cells
---@param opts? pathfind.NearestOptions
---@return pathfind.Route?
---@return integer index Or, if there is no route, the reason.
function Mover:nearest(x, y, cells, opts) end

--- Costs from everywhere to the nearest of `cells`.
---@param cells pathfind.Cells
---@param opts? pathfind.FieldOptions
---@return pathfind.Field
function Mover:field(cells, opts) end

--- Costs from `x, y` to each cell within `budget`.
---@param x integer
---@param y integer
---@param budget number
---@param opts? pathfind.RangeOptions
---@return pathfind.Field
function Mover:range(x, y, budget, opts) end

--- Whether walls on `cells` would leave one of `from_cells` with no way to any of `to_cells`.
---@param cells pathfind.Cells
---@param from_cells pathfind.Cells
---@param to_cells pathfind.Cells
---@return boolean
function Mover:would_block(cells, from_cells, to_cells) end

--- A label shared by the cells that steps join; nil where the body does not fit.
---@param x integer
---@param y integer
---@return integer?
function Mover:region(x, y) end

--- The cells that one step reaches.
---@param x integer
---@param y integer
---@return {x: integer, y: integer, cost: number}[]
function Mover:neighbours(x, y) end

--- From the side, each cell where a jump or a fall from this one can land.
---@param x integer
---@param y integer
---@return {x: integer, y: integer, cost: number, move: "jump"|"fall", height: integer}[]
function Mover:jumps(x, y) end

--- Whether the body fits here and, from the side, something holds it.
---@param x integer
---@param y integer
---@return boolean
function Mover:can_stand(x, y) end

--- Where a body that is let go here comes to rest, or nil and a reason.
---@param x integer
---@param y integer
---@return integer? x
---@return integer|pathfind.Reason y
function Mover:landing(x, y) end

--- What can be seen from a cell.
---@param x integer
---@param y integer
---@param radius number In a straight line, or in steps on hexagons.
---@return pathfind.View
function Mover:fov(x, y, radius) end

--- Whether either cell would be in the other's view, at any radius.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@return boolean
function Mover:visible(x1, y1, x2, y2) end

--- Builds every cache now. Never needed for a right answer.
function Mover:prepare() end

--- A number that rises with every edit that matters to this mover.
---@return integer
function Mover:revision() end

---@class pathfind.Agent: pathfind.Mover

---@class pathfind.Level: pathfind.Mover
---@field width integer
---@field height integer
local Level = {}

--- A tile: by default the topmost.
---@param x integer
---@param y integer
---@param layer? string Its name, or "Group/Name".
---@return pathfind.Tile?
---@return "out_of_bounds"?
function Level:get(x, y, layer) end

--- Changes a tile, and with it the cell's markers. With a layer, nil empties the cell.
---@param x integer
---@param y integer
---@param tile pathfind.Tile?
---@param layer? string
function Level:set(x, y, tile, layer) end

--- Makes a cell solid, whatever the rules say.
---@param x integer
---@param y integer
function Level:block(x, y) end

--- Makes a cell floor, whatever the rules say.
---@param x integer
---@param y integer
function Level:open(x, y) end

--- Undoes `block` or `open`.
---@param x integer
---@param y integer
function Level:restore(x, y) end

--- Adds one step between two cells.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
---@param opts? pathfind.LinkOptions
function Level:link(x1, y1, x2, y2, opts) end

---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
function Level:unlink(x1, y1, x2, y2) end

--- Adds a thin wall between two neighbours.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
function Level:fence(x1, y1, x2, y2) end

--- Removes the thin wall between two neighbours, whatever put it there.
---@param x1 integer
---@param y1 integer
---@param x2 integer
---@param y2 integer
function Level:unfence(x1, y1, x2, y2) end

---@return pathfind.Marker[]
function Level:spawns() end

---@return pathfind.Marker[]
function Level:exits() end

--- The cell that holds a pixel. It may be off the level.
---@param px number
---@param py number
---@return integer x
---@return integer y
function Level:to_cell(px, py) end

--- The pixel at a cell's centre.
---@param x integer
---@param y integer
---@return number px
---@return number py
function Level:to_pixel(x, y) end

--- A mover with rules of its own, which follows the level's edits.
---@param agent string|pathfind.Section The NAME of an [agent.NAME], or the rules themselves.
---@param rules? pathfind.Section Changes to a named agent.
---@return pathfind.Agent
function Level:agent(agent, rules) end

--- What `pathfind check` reports of this level, as edited. It reads the levels linked with it.
---@return boolean ok Whether no finding is an error.
---@return pathfind.Finding[]
---@return pathfind.Point[]? opened The first cell of each wall under `opens` that it relied on.
function Level:validate() end

--- The level as text.
---@param what? pathfind.Route|pathfind.Field
---@return string
function Level:draw(what) end

--- A copy, edits included.
---@return pathfind.Level
function Level:clone() end

--- Whether its files have changed since it was loaded.
---@return boolean
function Level:stale() end

--- Frees it now, with its agents and fields.
function Level:close() end

---@class pathfind.Route
---@field cost number
---@field partial boolean Whether `closest` stopped short of the goal.
---@operator len: integer
local Route = {}

--- The cell after step `i`, where 0 is the start; nil past either end.
---@param i integer
---@return integer x
---@return integer y
function Route:at(i) end

--- Iterates over `i, x, y` from step 1.
---@return fun(): integer, integer, integer
function Route:steps() end

--- Every cell, from the start to the end.
---@return pathfind.Point[]
function Route:totable() end

--- The start, the turns and the end.
---@return pathfind.Point[]
function Route:waypoints() end

--- The corners of an any-angle route.
---@param radius? number Cells to keep clear of walls, from 0 (the default) to 0.5.
---@return pathfind.Point[]
function Route:smooth(radius) end

--- Whether it can still be walked from step `i`.
---@param i? integer Default 0.
---@return boolean
function Route:valid(i) end

--- How step `i` is taken, and how many rows a jump rises; nil past either end.
---@param i integer From 1.
---@return pathfind.Move? move
---@return integer? height
function Route:move(i) end

--- Each cell that step `i` passes, with both its ends; nil past either end of the route.
---@param i integer From 1.
---@return pathfind.Point[]?
function Route:arc(i) end

--- A cost for each cell. It follows the level's edits.
---@class pathfind.Field
local Field = {}

--- Nil where there is no way. Makes no garbage.
---@param x integer
---@param y integer
---@return number?
function Field:cost(x, y) end

--- The best downhill step: nil on a goal, or where the walker must wait. Makes no garbage.
---@param x integer
---@param y integer
---@param blocked_cells? pathfind.Cells
---@return integer? x
---@return integer y
function Field:next(x, y, blocked_cells) end

--- The route from a cell to its goal or, in a range, from the centre to the cell.
---@param x integer
---@param y integer
---@return pathfind.Route?
---@return pathfind.Reason?
function Field:route(x, y) end

--- Iterates over `x, y, cost`: row by row, or column by column where columns are staggered.
---@return fun(): integer, integer, number
function Field:cells() end

--- New goals, in the same memory.
---@param cells pathfind.Cells
---@param costs? number[] Added to each one's cost. Without them, nothing is.
function Field:move(cells, costs) end

--- A field whose `next` leads away from this one's goals. Its costs are negative.
---@return pathfind.Field
function Field:flee() end

--- Frees it now.
function Field:close() end

--- A field of view. It follows the level's edits.
---@class pathfind.View
local View = {}

--- Makes no garbage.
---@param x integer
---@param y integer
---@return boolean
function View:sees(x, y) end

--- Iterates over `x, y` of the cells that are in view now.
---@return fun(): integer, integer
function View:cells() end

--- Looks from another cell. Makes no garbage.
---@param x integer
---@param y integer
function View:move(x, y) end

--- Frees it now.
function View:close() end

---@alias pathfind.NpcState "idle"|"walking"|"waiting"|"arrived"|"stuck"|"removed"

---@class pathfind.ActorOptions
---@field speed? number Cells of plain floor a second; costlier steps take longer. Default 1.
---@field patience? number How long it waits at a pinned NPC before a long detour. Default 1.
---@field pinned? boolean It moves only by its own orders.

---@class pathfind.AddOptions: pathfind.ActorOptions
---@field agent? pathfind.Mover Whose rules and size it has. By default, the crowd's.

---@class pathfind.NpcOptions: pathfind.ActorOptions
---@field others? pathfind.Cell[]|pathfind.Crowd NPCs that share a list are one crowd.

--- NPCs that give way to each other, from `npc.crowd` in pathfind.npc.
---@class pathfind.Crowd
local Crowd = {}

--- A new NPC, which is idle.
---@param x integer
---@param y integer
---@param options? pathfind.AddOptions
---@return pathfind.Npc?
---@return "occupied"|pathfind.Reason|nil
function Crowd:add(x, y, options) end

--- Packs a group round a point.
---@param npcs pathfind.Npc[]
---@param x integer
---@param y integer
---@return true?
---@return "out_of_bounds"?
function Crowd:send(npcs, x, y) end

--- The NPC whose body holds this cell.
---@param x integer
---@param y integer
---@return pathfind.Npc?
function Crowd:at(x, y) end

--- Moves every NPC on, in real time.
---@param seconds number
function Crowd:update(seconds) end

--- Moves every NPC by at most one step.
function Crowd:turn() end

--- Frees it now.
function Crowd:close() end

--- Its standing orders are in npc.lua.
---@class pathfind.Npc
---@field x integer The cell that it stands on, or is stepping into. Read only.
---@field y integer
---@field state pathfind.NpcState Read only.
---@field reason? pathfind.Reason Why it is stuck. Read only.
---@field move pathfind.Move How its present step is taken. Read only.
---@field route? pathfind.Route The way that it would take from here. Read only.
---@field mover pathfind.Mover The level or agent whose rules it walks by.
---@field speed number
---@field patience number
---@field pinned boolean
---@field others? pathfind.Cell[]|pathfind.Crowd Only for an NPC from `npc.new`.
---@field standing_order? fun(self: pathfind.Npc) It runs before each update or turn.
---@field [string] any A game may keep its own fields here.
local Npc = {}

--- Sets its goal. If there is no way now, it is stuck until the level opens one.
---@param x integer
---@param y integer
---@param opts? pathfind.RouteOptions
---@return true?
---@return pathfind.Reason?
function Npc:go(x, y, opts) end

--- Sends it away from a cell, as a flee field would.
---@param x integer
---@param y integer
---@param opts? pathfind.CostOptions
---@return true?
---@return pathfind.Reason?
function Npc:retreat(x, y, opts) end

--- Drops its orders. It still finishes the step that it is taking.
function Npc:stop() end

--- Puts it on a cell at once, with no orders.
---@param x integer
---@param y integer
---@return true?
---@return "occupied"|pathfind.Reason|nil
function Npc:place(x, y) end

--- Moves it alone on.
---@param seconds number
---@return pathfind.NpcState
function Npc:update(seconds) end

--- Where to draw it: in cells, with fractions, or in the pixels of `level` if that is given.
---@param level? pathfind.Level
---@return number x
---@return number y
function Npc:position(level) end

--- Takes it out of its crowd, for good.
function Npc:remove() end

return pathfind
