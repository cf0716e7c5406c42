-- The command line, and colour.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local FILES = {["a.txt"] = "S#E\n"}

for arguments, message in pairs {
  [""] = "name a command",
  ["chek"] = "check, route, show, info or init, not \"chek\"; did you mean \"check\"?",
  ["check --stirct"] = "did you mean --strict?",
  ["check -x"] = "unknown option -x",
  ["check --config"] = "--config takes a value",
  ["check -j"] = "--jobs takes a value",
  ["check --strict=yes"] = "--strict takes no value",
  ["check --format xml"] = "text, json, github or junit, not \"xml\"",
  ["check --as png"] = "--as takes auto, characters",
  ["check --color pink"] = "auto, always or never",
  ["check --jobs 0"] = "from 1 to 256",
  ["check --jobs 257"] = "from 1 to 256",
  ["check --jobs 2x"] = "not '2x'",
  ["check --report config.ini"] = "will not overwrite 'config.ini'",
  ["show a.txt --png stone.TSX"] = "will not overwrite",
  ["check --png a.png"] = "--png is an option of show",
  ["check --update-baseline"] = "needs --baseline",
  ["check --watch --baseline b --update-baseline"] = "would accept every new finding",
  ["check - -"] = "only once",
  ["check --watch -"] = "only once",
  ["check --report a.txt"] = "will not overwrite 'a.txt'",
  ["show a.txt --png a.txt"] = "will not overwrite 'a.txt'",
  ["show a.txt --format junit"] = "only check",
  ["show"] = "usage: pathfind show LEVEL",
  ["info a.txt a.txt"] = "usage: pathfind info PATH",
  ["route a.txt 1,1"] = "usage: pathfind route LEVEL [X,Y X,Y]",
  ["route a.txt 1,1 2"] = "not '2'",
  ["route a.txt 1.5,1 2,1"] = "not '1.5,1'",
  ["route a.txt 1,1 1,4294967297"] = "not '1,4294967297'",
} do
  test("refuses: pathfind " .. arguments, function()
    local done = tool.run(arguments .. " </dev/null", FILES)
    equal({done.status, done.out}, {2, ""})
    contains(done.err, message)
  end)
end

test("--version is the project's", function()
  local version = harness.read("CMakeLists.txt"):match "project%(pathfind VERSION (%S+)"
  local done = tool.run("--version", {})
  equal({done.status, done.out}, {0, "pathfind " .. version .. "\n"})
end)

test("a command's help has its own options, the extensions and the exit statuses", function()
  local done = tool.run("check --help", {})
  equal(done.status, 0)
  for _, piece in ipairs {"--baseline FILE", " .tmx", " .ldtk", "Exit status"} do
    contains(done.out, piece)
  end
  lacks(done.out, "--png")
end)

test("options may stand anywhere, and -- ends them", function()
  equal(tool.run("-f json check -j1 -- --a.txt", {["--a.txt"] = "SE\n"}).status, 0)
end)

test("output that cannot be written is an error", function()
  local done = tool.run("check >/dev/full", {["a.txt"] = "SE\n"})
  equal(done.status, 2)
  contains(done.err, "cannot be written")
end)

test("colour is for terminals that want it", function()
  contains(tool.on_terminal("check", FILES, ""), "\27[1;31merror")
  contains(tool.on_terminal("check", FILES, "NO_COLOR="), "\27[1;31m")
  contains(tool.run("check --color always", FILES).out, "\27[")
  for _, plain in ipairs {
    tool.on_terminal("check", FILES, "NO_COLOR=1"),
    tool.on_terminal("show a.txt", FILES, "TERM=dumb"),
    tool.on_terminal("check --color never", FILES, ""),
    tool.on_terminal("check --format json", FILES, ""),
    tool.run("check", FILES).out,
  } do
    contains(plain, "exit-unreachable")
    lacks(plain:gsub("\27%[%?25[hl]", ""):gsub("\27%[K", ""), "\27") -- which wine's console adds
  end
end)

harness.finish()
