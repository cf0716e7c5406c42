-- pathfind.so, at arg[1], is one file that takes Lua from its host.
local t = require "harness"

t.test("only the functions that open it are exported", function()
  local symbols = t.shell("nm -D --defined-only --format=just-symbols " .. t.quote(arg[1]))
  symbols = symbols:gsub("%f[%S]_[^\n]*\n", "") -- _ begins the toolchain's own
  t.equal(symbols, "luaopen_pathfind\nluaopen_pathfind_npc\n")
end)

t.test("no Lua library is linked", function()
  local libraries = t.shell("objdump -p " .. t.quote(arg[1]) .. " | grep NEEDED")
  t.contains(libraries, "libc")
  t.lacks(libraries, "lua")
end)

t.test("pathfind.npc is inside, and may be required first", function()
  package.path = ""
  local npc = require "pathfind.npc"
  local walker = npc.new(require("pathfind").parse "S.E", 1, 1)
  walker:patrol { { x = 3, y = 1 }, { x = 1, y = 1 } }
  walker:update(0)
  t.equal(walker.state, "walking")
end)

t.finish()
