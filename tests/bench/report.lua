-- The tables. In each row, `measure(map)` gives a figure and, if it has one, pathfind's seconds.
local settings = require "settings"

local report = {}

local LINE = "%-44s %9s %8s %-15s %6s %-18s %s"
local ABOUT = 1.5
local heading, missed = nil, {}

local function show(...) print((LINE:format(...):gsub(" +$", ""))) end

local function figure(value)
  return (value >= 100 and "%.0f" or value >= 10 and "%.1f" or "%.2f"):format(value)
end

local function duration(seconds)
  if not seconds then return "" end
  if seconds >= 1e-3 then return figure(seconds * 1e3) .. " ms" end
  return figure(seconds * 1e6) .. " us"
end

local function geometric_mean(samples, key)
  local sum = 0
  for _, sample in ipairs(samples) do
    if not sample[key] then return nil end
    sum = sum + math.log(math.max(sample[key], 0))
  end
  return math.exp(sum / #samples)
end

-- `sign` is 1 where more is better, and -1 where less is.
local function row(name, unit, maps, measure, sign, check)
  local samples, worst = {}, nil
  for i, map in ipairs(maps) do
    local value, seconds = measure(map)
    samples[i] = { name = map.name, value = value, seconds = seconds }
    if not worst or sign * value < sign * worst.value then worst = samples[i] end
  end
  local mean, several = geometric_mean(samples, "value"), #samples > 1
  local target, met = check(mean, worst.value)
  if target and not met and not settings.smoke then
    target, missed[#missed + 1] = target .. " MISSED", heading .. ": " .. name
  end
  show(name, duration(geometric_mean(samples, "seconds")), figure(mean), unit,
    several and figure(worst.value) or "", several and worst.name or "", target or "")
  for _, sample in ipairs(several and settings.each and samples or {}) do
    show("  " .. sample.name, duration(sample.seconds), figure(sample.value), "", "", "", "")
  end
  io.stdout:flush()
end

function report.heading(title)
  heading = title
  print()
  show(title:upper(), "time", "mean", "", "worst", "", "target")
end

-- How many times faster than `rival`. The targets are the least for the mean and for any map.
function report.speedup(name, rival, maps, measure, mean_target, worst_target)
  row(name, "x " .. rival, maps, measure, 1, function(mean, worst)
    if not mean_target then return nil end
    if not worst_target then return tostring(mean_target), mean >= mean_target end
    return mean_target .. " / " .. worst_target, mean >= mean_target and worst >= worst_target
  end)
end

-- A figure that should be low: on no map above `limit`, which is a number or "same".
function report.cost(name, unit, maps, measure, limit)
  row(name, unit, maps, measure, -1, function(_, worst)
    if limit == "same" then return "~1", worst <= ABOUT end
    return limit and "<= " .. limit, limit and worst <= limit
  end)
end

function report.summary()
  if settings.smoke then return end
  print(("\nTargets missed: %d"):format(#missed))
  for _, name in ipairs(missed) do print("  " .. name) end
end

return report
