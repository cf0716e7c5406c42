-- pathfind.so, at arg[1], is one file that takes Lua from its host.
local t = require "harness"

t.test("only luaopen_pathfind is exported", function()
  local symbols = t.shell("nm -D --defined-only --format=just-symbols " .. t.quote(arg[1]))
  t.equal(symbols:gsub("%f[%S]_[^\n]*\n", ""), "luaopen_pathfind\n") -- _ begins the toolchain's own
end)

t.test("no Lua library is linked", function()
  local libraries = t.shell("objdump -p " .. t.quote(arg[1]) .. " | grep NEEDED")
  t.contains(libraries, "libc")
  t.lacks(libraries, "lua")
end)

t.finish()
