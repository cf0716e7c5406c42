local harness = require "harness"
local tool = require "tool"

-- What each finished run printed.
local function runs_in(log)
  local runs = {}
  for run in harness.read(log):gmatch "(.-)Watching for changes" do runs[#runs + 1] = run end
  return runs
end

local function await(log, number)
  for _ = 1, 600 do
    local run = runs_in(log)[number]
    if run then return run end
    harness.shell "sleep 0.05"
  end
  error("no run " .. number .. " in: " .. harness.read(log))
end

-- Each step is a shell command, and a piece of the report that must follow it.
local function watch(arguments, steps)
  local folder = harness.folder {["levels/a.txt"] = "S~E\n", log = ""}
  local process = harness.shell(("cd %s; timeout 120 %s check --watch %s >>log 2>&1 & echo $!")
    :format(folder, tool.command, arguments))
  for number, step in ipairs(steps) do
    harness.test("--watch follows: " .. step[1], function()
      harness.shell(("cd %s && %s"):format(folder, step[1]))
      harness.contains(await(folder .. "/log", number), step[2])
    end)
  end
  harness.test("--watch then waits", function()
    harness.shell "sleep 0.5"
    harness.equal(#runs_in(folder .. "/log"), #steps)
  end)
  harness.shell("kill " .. process)
end

watch("", {
  {"true", "1 level checked, 1 failed"},
  {"echo S.E >new && mv new levels/a.txt", "1 level checked, 0 failed"},
  {"mkdir more && echo S~E >more/b.txt && mv more levels", "2 levels checked, 1 failed"},
  {"printf '[tiles]\\nwalkabel = ~' >new && mv new config.ini", "walkabel"},
  {"printf '[tiles]\\nwalkable = . ~' >new && mv new config.ini", "2 levels checked, 0 failed"},
  {"printf 'S#E' 1<>levels/a.txt", "2 levels checked, 1 failed"},
  {"rm levels/a.txt", "1 level checked, 0 failed"},
})

watch("levels --report levels/out.html", {
  {"true", "a.txt:1:3"},
  {"mv levels away", "cannot be read"},
  {"mv away levels", "a.txt:1:3"},
})

watch("levels", {
  {"true", "1 level checked"},
  {"echo {} >new && mv new game.tiled-project", "1 level checked"},
})

watch("out.html --report out.html", {{"true", "cannot be read"}})

harness.finish()
