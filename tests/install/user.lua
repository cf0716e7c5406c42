-- What a user does with the project, in folders outside the checkout.
local t = require "harness"

local user = {}

-- Runs `command`, with each %s filled by one quoted word, and gives its output. It must succeed.
function user.run(command, ...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = t.quote(word) end
  command = command:format(t.unpack(words))
  -- Unoptimised builds are several times quicker.
  local output, status = t.shell("exec 2>&1; unset LUA_PATH LUA_CPATH; "
    .. "export CMAKE_BUILD_TYPE=None; " .. command)
  if status ~= 0 then error(("%s\n%s"):format(command, output), 2) end
  return output
end

user.checkout = user.run("pwd"):match "[^\n]+"

-- A new git repository that holds the checkout's present files, committed or not.
function user.repository()
  local folder = t.folder() .. "/pathfind"
  user.run("mkdir %s && cp -R CMakeLists.txt *.rockspec cmake docs lua src %s", folder, folder)
  user.run("cd %s && git init -b main && git add . && "
    .. "git -c user.name=test -c user.email= -c commit.gpgsign=false commit -m test", folder)
  return folder
end

local function level_folder() return t.folder { ["level.txt"] = "S#E\n.#.\n...\n" } end

-- Checks the module that was installed under `prefix`.
function user.check_module(prefix)
  local output = user.run("cd %s && LUA_CPATH_5_4=%s LUA_PATH_5_4= lua5.4 %s", level_folder(),
    prefix .. "/lib/lua/5.4/?.so", user.checkout .. "/tests/install/main_job.lua")
  t.equal(output, "6 steps, arrived\n")
end

function user.check_tool(prefix)
  local tool, folder = prefix .. "/bin/pathfind", level_folder()
  t.contains(user.run("cd %s && %s check .", folder, tool), "1 level")
  t.contains(user.run("cd %s && %s route level.txt", folder, tool), "6 steps")
end

-- Checks builds of game/route.c and examples/host.c.
function user.check_programs(folder)
  t.equal(user.run("%s", folder .. "/route"), "ok: 6 steps, cost 6.83\n")
  t.contains(user.run("%s", folder .. "/host"), "The NPC reached")
end

-- Builds the project in game/ with one -D setting, checks its programs, and gives their folder.
function user.build_game(setting)
  local build = t.folder()
  user.run("cmake -S tests/install/game -B %s -D %s && cmake --build %s", build, setting, build)
  user.check_programs(build)
  return build
end

-- Gives the prefix. Naming the one component spares the manifest of a real install.
function user.install(build)
  local prefix = t.folder() .. "/a prefix"
  user.run("cmake --install %s --prefix %s --component Unspecified", build, prefix)
  return prefix
end

return user
