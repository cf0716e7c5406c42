-- The project as a part of a game's own CMake build.
local t = require "harness"
local user = require "user"

local function check_game(setting)
  local build = user.build_game(setting)
  t.contains(user.run("ctest --test-dir %s --show-only", build), "Total Tests: 0")

  local prefix = user.install(build)
  user.check_module(prefix)
  user.check_tool(prefix)
  t.equal(user.run("find %s -name '*.h' -o -name '*.a'", prefix), "")
end

t.test("add_subdirectory", function() check_game("SUBDIRECTORY=" .. user.checkout) end)
t.test("FetchContent", function() check_game("REPOSITORY=file://" .. user.repository()) end)

t.finish()
