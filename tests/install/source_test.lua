-- The module as one source file. arg[1] is the compiler, with its options.
local t = require "harness"
local user = require "user"

local source, prefix = t.folder(), t.folder()
local folder = prefix .. "/lib/lua/5.4"
local module = folder .. "/pathfind.so"

local function build(options, libraries)
  user.run(("%s %s -Wall -Wextra -Werror -shared -fPIC %%s -o %%s -lm"):format(arg[1], options)
    .. " $(pkg-config --cflags lua5.4) $(pkg-config --cflags --libs " .. libraries .. ")",
    source .. "/pathfind.c", module)
end

user.run("lua5.4 tools/amalgamate.lua %s && mkdir -p %s", source, folder)

t.test("it needs only Lua and inih", function()
  build("", "inih")
  user.check_module(prefix)
end)

t.test("PATHFIND_EDITORS adds Tiled and LDtk, and the Lua suites pass", function()
  build("-DPATHFIND_EDITORS", "inih expat jansson zlib libzstd libpcre2-8")
  for _, suite in ipairs(t.glob "tests/lua/*_test.lua") do
    if not suite:find "binary" and not suite:find "examples" then
      user.run("LUA_PATH='tests/lua/?.lua' LUA_CPATH=%s %s %s 1", folder .. "/?.so", arg[-1], suite)
    end
  end
end)

t.test("it exports only what the headers declare", function()
  local headers = user.run("cat %s/*.h", source)
  local symbols = user.run("nm -D --defined-only --format=just-symbols %s", module)
  t.contains(symbols, "luaopen_pathfind")
  for name in symbols:gmatch "%f[%S]%a%S*" do -- _ begins the toolchain's own
    assert(headers:find(name .. "(", 1, true), name)
  end
end)

t.finish()
