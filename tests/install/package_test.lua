-- `cmake --install` of the build in arg[1], whose version is arg[2].
local t = require "harness"
local user = require "user"

local prefix = user.install(arg[1])

t.test("the module and the tool work", function()
  user.check_module(prefix)
  user.check_tool(prefix)
end)

t.test("the package has the version of the code", function()
  t.equal(user.run("%s --version", prefix .. "/bin/pathfind"), "pathfind " .. arg[2] .. "\n")
end)

t.test("the man page, completion and annotations are where their readers look", function()
  t.equal(t.read(prefix .. "/share/lua/5.4/pathfind/meta.lua"), t.read "lua/pathfind/meta.lua")
  t.equal(t.read(prefix .. "/share/man/man1/pathfind.1"), t.read "docs/pathfind.1")
  t.equal(t.read(prefix .. "/share/bash-completion/completions/pathfind"),
    t.read "src/cli/pathfind.bash")
end)

t.test("each header stands alone", function()
  for _, header in ipairs(t.glob "src/*.h") do
    user.run("cc -fsyntax-only %s", prefix .. "/include/" .. header:match "[^/]+$")
  end
end)

t.test("find_package gives both libraries", function()
  user.build_game("CMAKE_PREFIX_PATH=" .. prefix)
end)

t.test("the core needs no other library", function()
  local build = t.folder()
  user.run("cmake -S tests/install/engine -B %s -D CMAKE_PREFIX_PATH=%s "
    .. "-D CMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON && cmake --build %s", build, prefix, build)
  user.run("%s", build .. "/golden")
end)

t.test("pkg-config gives both libraries, wherever the prefix is moved", function()
  local folder = t.folder()
  user.run("cp -R %s %s", prefix, folder .. "/moved")
  local files = user.run("find %s -name pkgconfig", folder):match "[^\n]+"
  local compile = "cc %s -o %s $(PKG_CONFIG_PATH=%s pkg-config --cflags --libs %s)"
  user.run(compile, "tests/install/game/route.c", folder .. "/route", files, "pathfind")
  user.run(compile, "examples/host.c", folder .. "/host", files, "pathfind-lua lua5.4")
  user.check_programs(folder)
end)

t.finish()
