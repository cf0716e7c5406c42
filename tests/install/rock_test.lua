-- The rockspec, in a checkout and from a git URL.
local t = require "harness"
local user = require "user"

local ROCKSPEC = "pathfind-scm-1.rockspec"

local function check_rock(folder, verb)
  local tree = t.folder()
  user.run("cd %s && luarocks --lua-version 5.4 --tree %s %s %s", folder, tree, verb, ROCKSPEC)
  user.check_module(tree)
  user.check_tool(tree)
end

t.test("luarocks make", function() check_rock(user.repository(), "make") end)

t.test("luarocks build", function()
  local folder = t.folder()
  user.run("cd %s && luarocks new_version %s scm-1 %s", folder, user.checkout .. "/" .. ROCKSPEC,
    "git+file://" .. user.repository())
  check_rock(folder, "build")
end)

t.finish()
