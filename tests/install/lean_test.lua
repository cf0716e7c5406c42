-- PATHFIND_EDITORS=OFF, on a system where pkg-config knows of nothing that is not needed.
local t = require "harness"
local user = require "user"

local build, known = t.folder(), t.folder()

local function build_with(libraries, tool)
  for _, name in ipairs(libraries) do
    user.run("cp \"$(pkg-config --variable=pcfiledir %s)\"/%s %s", name, name .. ".pc", known)
  end
  user.run("PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=%s cmake -S . -B %s -DPATHFIND_EDITORS=OFF " .. tool,
    known, build)
  user.run("cmake --build %s", build)
  return user.install(build)
end

t.test("the module needs inih alone", function()
  user.check_module(build_with({ "inih", "lua5.4" }, ""))
  local needed = user.run("objdump -p %s | grep NEEDED", build .. "/pathfind.so")
  for name in needed:gmatch "lib(%w+)%.so" do t.contains(" inih m c ", " " .. name .. " ") end
end)

t.test("the tool can be asked for, given its own libraries", function()
  user.check_tool(build_with({ "jansson", "libpng", "zlib" }, "-DPATHFIND_TOOL=ON"))
end)

t.finish()
