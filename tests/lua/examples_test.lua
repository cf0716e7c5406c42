-- Runs each example, and each block of Lua in the docs. arg[1] is the interpreter.
local t = require "harness"

local function run(command)
  local output, status = t.shell(command .. " 2>&1")
  assert(status == 0, output)
  return output
end

local function run_script(path) return run(t.quote(arg[1]) .. " " .. t.quote(path)) end

local OUTPUTS = {
  ["examples/quickstart.lua"] = { "From 2,2 to 26,12: 34 steps", "the route is blocked" },
  ["examples/roguelike.lua"] = { "The goblins queue at distances 1, 2, 3", "The rat is at 14,6" },
  ["examples/tower_defence.lua"] = { "No tower at 1,4", "No tower at 7,6", "6 creeps walked" },
  ["examples/tactics.lua"] = { "The knight can reach", "enemy 1 from 11,4, for 3 points" },
  ["examples/guards.lua"] = { "W: walking", "W: arrived, E: arrived" },
  ["examples/armies.lua"] = { "All 90 arrived" },
  ["examples/screen.lua"] = {},
}

for _, path in ipairs(t.glob "examples/*.lua") do
  t.test(path, function()
    local output = run_script(path)
    for _, piece in ipairs(OUTPUTS[path]) do t.contains(output, piece) end
  end)
end

t.test("examples/host.c", function()
  t.contains(run("LUA_CPATH= " .. t.quote(arg[2])), "The NPC reached 26,12 in 34 turns")
end)

-- A block may say what it prints, in comments that begin "-->".
local scratch = t.folder() .. "/block.lua"
local LOVE = [[local love = { system = { getOS = function() return "Linux" end },
  filesystem = { getSourceBaseDirectory = function() return "." end } } ]]
for _, page in ipairs(t.glob "README.md docs/*.md 2>/dev/null") do
  local number = 0
  for block in t.read(page):gmatch "```lua\n(.-)```" do
    number = number + 1
    t.test(("block %d of %s"):format(number, page), function()
      local output = run_script(t.write(scratch, LOVE .. block)):gsub("[ \t]+", " ")
      for printed in block:gmatch "%-%-> ([^\n]+)" do
        t.contains(output, (printed:gsub(" +", " ")))
      end
    end)
  end
end

t.finish()
