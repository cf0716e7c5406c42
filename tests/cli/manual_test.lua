-- The help, the manual, the man page and the completion agree.
local harness = require "harness"
local tool = require "tool"
local test, equal = harness.test, harness.equal

local help = tool.run("--help", {}).out

local function set_of(text, pattern)
  local set = {}
  for word in text:gmatch(pattern) do set[word] = true end
  return set
end

local function options_in(text) return set_of(text, "%-%-%l[%l-]+") end

-- What bash offers for the last of the words, in a folder with one level.
local function offered(words)
  local script = ("source src/cli/pathfind.bash; cd %s; COMP_WORDS=(pathfind %s);"
    .. ' COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pathfind; printf "%%s\\n" "${COMPREPLY[@]}"')
  local command = script:format(harness.folder {["a.txt"] = ""}, words)
  return set_of(harness.shell("bash -c " .. harness.quote(command)), "[^\n]+")
end

test("the help names every option that the parser knows", function()
  local known = set_of(harness.read "src/cli/main.c", "OPTION_([%u_]+)")
  for option in pairs(options_in(help)) do known[option:sub(3):upper():gsub("-", "_")] = nil end
  equal(known, {COUNT = true})
end)

test("the manual and the man page name the same options", function()
  equal(options_in(harness.read "docs/tool.md"), options_in(help))
  equal(options_in((harness.read "docs/pathfind.1"):gsub("\\%-", "-")), options_in(help))
end)

test("they name every extension", function()
  for extension in help:match "check reads:([^\n]+)":gmatch "%S+" do
    harness.contains(harness.read "docs/tool.md", "`" .. extension .. "`")
    harness.contains(harness.read "docs/pathfind.1", extension)
  end
end)

test("the manual's examples on the sample levels are what the tool prints", function()
  local examples = 0
  local manual = harness.read "docs/tool.md"
  for arguments, shown in manual:gmatch "%$ pathfind (%l+ levels/%S+)(\n.-)```" do
    local printed = "\n" .. tool.run(arguments, ".").out
    for line in shown:gsub("\n%.%.%.", ""):gmatch "\n[^\n]+" do harness.contains(printed, line) end
    examples = examples + 1
  end
  equal(examples, 2)
end)

test("completion offers the commands, and the options of each", function()
  local commands = set_of(help:match "Commands:(.-)\n\n", "\n  (%l+)")
  equal(offered '""', commands)
  for command in pairs(commands) do
    equal(offered(command .. " --"), options_in(tool.run(command .. " --help", {}).out))
  end
end)

test("completion offers the values of options", function()
  equal(offered 'check --as ""', set_of(help:match "KIND is one of:([^\n]+)", "%S+"))
  equal(offered "check --format j", {json = true, junit = true})
  equal(offered "show --format = j", {json = true})
  equal(offered "check a", {}) -- file names are left to the shell
end)

harness.finish()
