-- "min" is what every Lua from 5.1 to 5.5 and LuaJIT have in common.
std = "min"
max_line_length = 100

files["examples/love/"] = { std = "luajit+love" }
files["examples/platformer/"] = { std = "luajit+love" }
files["lua/pathfind/meta.lua"] = { unused = false }
files["tests/"] = { std = "max" }
files["tests/lua/love/"] = { std = "luajit+love" }
files["tests/lua/platformer/"] = { std = "luajit+love" }
