local harness = require "harness"
local tool = require "tool"

-- Waits until the tool has finished `runs` runs, and gives what the last one printed.
local function await(log, runs)
  for _ = 1, 600 do
    local text, printed = harness.read(log), {}
    for run in text:gmatch "(.-)Watching for changes" do printed[#printed + 1] = run end
    if printed[runs] then return printed[runs] end
    harness.shell "sleep 0.05"
  end
  error("no run " .. runs .. " in: " .. harness.read(log))
end

local folder = harness.folder {["levels/a.txt"] = "S~E\n", log = ""}
local process = harness.shell(("cd %s; timeout 120 %s check --watch >>log 2>&1 & echo $!"):format(
  folder, tool.command))

-- What is done, and a piece of the report that follows.
for run, step in ipairs {
  {"true", "1 level checked, 1 failed"},
  {"echo S.E >new && mv new levels/a.txt", "1 level checked, 0 failed"},
  {"mkdir more && echo S~E >more/b.txt && mv more levels", "2 levels checked, 1 failed"},
  {"printf '[tiles]\\nwalkabel = ~' >new && mv new config.ini", "walkabel"},
  {"printf '[tiles]\\nwalkable = . ~' >new && mv new config.ini", "2 levels checked, 0 failed"},
  {"printf 'S#E' 1<>levels/a.txt", "2 levels checked, 1 failed"},
  {"rm levels/a.txt", "1 level checked, 0 failed"},
} do
  harness.test("--watch follows: " .. step[1], function()
    harness.shell(("cd %s && %s"):format(folder, step[1]))
    harness.contains(await(folder .. "/log", run), step[2])
  end)
end

harness.shell("kill " .. process)
harness.finish()
