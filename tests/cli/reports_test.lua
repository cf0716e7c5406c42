-- The formats of `check`.
local harness = require "harness"
local json = require "json"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local MIXED = {
  ["config.ini"] = "[tiles]\noneway.east = >\n",
  ["a-good.txt"] = "S.E\n",
  ["b-trap.txt"] = "E.S>.\n",
  ["c-shut.txt"] = "// A note\n#####\nS.#.E\n#####\n",
  ["d-ragged.txt"] = "0 0\n0\n",
}
local SUMMARY = "4 levels checked, 2 failed: 2 errors, 1 warning; walked from above\n"

local function caret_of(level, config)
  local out = tool.run("check", {["a.txt"] = level, ["config.ini"] = config}).out
  local line, indent = out:match "| ([^\n]*)\n +| ( *)%^\n"
  return {line, #indent}
end

test("text has the place, the lines around it, the config and a summary", function()
  local done = tool.run("check", MIXED)
  contains(done.out, "c-shut.txt:3:5: error: ")
  contains(done.out, [[
 [exit-unreachable]
      1 | // A note
      2 | #####
      3 | S.#.E
        |     ^
      4 | #####
]])
  equal({done.status, done.out:match "config: .*", done.err},
        {2, "config: config.ini\n" .. SUMMARY, ""})
end)

test("the caret stands under its cell", function()
  equal(caret_of "\239\187\191S#E\r\n", {"S#E", 2})
  equal(caret_of "S█E\n", {"S█E", 2})
  equal(caret_of "S壁E\n", {"S壁E", 3})
  equal(caret_of("8,\t100, 9\n", "[tiles]\nspawn = 8\nexit = 9\n"), {"8, 100, 9", 8})
  equal(caret_of("S" .. ("#"):rep(500) .. "E" .. ("#"):rep(500)),
        {"... " .. ("#"):rep(36) .. "E" .. ("#"):rep(35) .. " ...", 40})
  contains(tool.run("check - <a.txt", {["a.txt"] = "S#E\n"}).out, "1 | S#E\n")
end)

test("an editor's finding names its layer and object, and guesses are said once", function()
  local things = tool.object(1, "start", "", 1) .. tool.object(7, "exit", "Gate", 3)
  local room = tool.room("0,1,0", things)
  local out = tool.run("check", {["a.tmx"] = room, ["b.tmx"] = room, ["c.txt"] = "SE\n"}).out
  contains(out, "a.tmx:6:1: error: ")
  contains(out, '\n    layer "Things", object "Gate", ID 7\n')
  contains(out:lower(), "guessed: solid = layer=walls  (for a.tmx and 1 more)\n")
  contains(out, "config: no config.ini found")
  lacks(out, "<object")
end)

test("--strict fails on warnings", function()
  equal(tool.run("check b-trap.txt", MIXED).status, 0)
  equal(tool.run("check --strict b-trap.txt", MIXED).status, 1)
  contains(tool.run("check --strict --format junit b-trap.txt", MIXED).out, '<failure type="trap"')
end)

test("json", function()
  local report = tool.json("check", MIXED)
  local shut = report.levels[3]
  contains(shut.findings[1].message, "cut off")
  shut.findings[1].message = nil
  equal(shut, {
    file = "c-shut.txt", name = "c-shut", origin = 1, width = 5, height = 3, config = "config.ini",
    view = "top", guesses = {},
    exits = {{x = 5, y = 2, name = "", reachable = false, cost = json.null}},
    findings = {{rule = "exit-unreachable", severity = "error", x = 5, y = 2, line = 3, column = 5,
                 fix = {{x = 3, y = 2}}}},
  })
  equal(report.summary, {levels = 4, failed = 2, errors = 2, warnings = 1, skipped = 0, known = 0,
                         fixed = 0, from_above = 3, from_the_side = 0})
end)

test("json counts cells from the origin, and keeps a config's findings apart", function()
  local report = tool.json("check", {
    ["a.tmx"] = tool.room("0,0,1", tool.object(1, "start", "", 1) .. tool.object(2, "exit", "", 2)),
    ["config.ini"] = "[tiles]\nsolid = layer=Walls\ncost.2 = layer=Mud\n[movement]\norigin = 0\n",
  })
  equal({#report.levels, report.levels[1].exits[1].x, report.levels[1].exits[1].y}, {1, 1, 0})
  equal({report.configs[1].file, report.configs[1].findings[1].line}, {"config.ini", 3})
end)

test("github", function()
  local out = tool.run("check --format github", MIXED).out
  contains(out, "::warning file=b-trap.txt,line=1,")
  contains(out, "\n::error file=c-shut.txt,line=3,col=5,title=exit-unreachable::the exit")
  contains(out, "\n::error file=d-ragged.txt,line=2,")
  contains(out, SUMMARY)
end)

local function step_summary(files, before)
  files["summary.md"] = before
  local done = tool.run("check --format github", files, "GITHUB_STEP_SUMMARY=summary.md")
  return harness.read(done.folder .. "/summary.md")
end

test("github's step summary is added to, and lists every finding, errors first", function()
  local page = step_summary({["config.ini"] = MIXED["config.ini"], ["a.txt"] = "E.S>.\n",
                             ["b.txt"] = "S" .. ("#E"):rep(12)}, "Earlier")
  contains(page, "Earlier\n### pathfind check\n\n2 levels checked, 1 failed: 12 errors, 1 warning")
  equal(page:gsub("\n<tr><td>(%a)[^\n]*", "%1"):match "</tr>(%a*)", ("e"):rep(12) .. "w")
  contains(page, "<td>exit-unreachable</td><td><code>b.txt:1:25</code></td><td><code>the exit")
end)

test("github's step summary stays under 1 MiB, and counts what it leaves out", function()
  local page = step_summary({["a.txt"] = "S" .. ("#E"):rep(2000)}, ("-"):rep(900000))
  assert(#page <= 1024 * 1024)
  local _, listed = page:gsub("exit%-unreachable", "")
  assert(listed > 100)
  contains(page, ("The log has %d more."):format(2000 - listed))
end)

test("a step summary that cannot be written is mentioned, and fails no level", function()
  local done = tool.run("check -f github", {["a.txt"] = "SE\n"}, "GITHUB_STEP_SUMMARY=no/where")
  equal({done.status, done.err}, {0, "pathfind: no/where: the step summary cannot be written\n"})
end)

test("every format counts the files that were skipped", function()
  local folder = harness.folder {["a.txt"] = "SE\n", ["README.txt"] = "Hello", ["b.png"] = "",
                                 ["package.json"] = '{"name": "game"}'}
  local said = "from above; 2 files skipped"
  for _, format in ipairs {"text", "github", "junit"} do
    contains(tool.run("check --report out.html --format " .. format, folder).out, said)
  end
  contains(harness.read(folder .. "/out.html"), said)
  equal(tool.json("check", folder).summary.skipped, 2)
end)

test("junit", function()
  local out = tool.run("check --format junit", MIXED).out
  contains(out, '<testcase classname="pathfind" name="a-good.txt"/>') -- xUnit allows no `file`
  contains(out, '<testsuite name="pathfind" tests="4" failures="1" errors="1">')
  equal(out:gsub("<%?.-%?>", ""):gsub("[^<]*<(/?[%w-]+)[^>]-(/?)>%s*", "%1%2 "),
        "testsuites testsuite testcase/ testcase system-out /system-out /testcase testcase failure "
        .. "/failure /testcase testcase error /error /testcase system-out /system-out /testsuite "
        .. "/testsuites ")
end)

-- tests/page drives it in a browser.
test("the page has every level, draws those that were read, and needs no other file", function()
  local done = tool.run("check --report out.html", MIXED)
  local page = harness.read(done.folder .. "/out.html")
  local listed = {}
  for i, level in ipairs(tool.page_data(page).levels) do
    listed[i] = ("%s %s%s"):format(level.title, level.outcome, level.drawing and " drawn" or "")
  end
  equal(listed, {"a-good.txt passed drawn", "b-trap.txt warned drawn", "c-shut.txt failed drawn",
                 "d-ragged.txt failed"})
  contains(page, "default-src 'none'")
  for address in page:gmatch ' [hs]r[ec]f?="([^"]*)' do equal(address, "#") end
  contains(done.out, SUMMARY)
end)

test("a page is replaced whole or not at all", function()
  local folder = harness.folder {["a.txt"] = "S.E\n", ["out.html"] = "old"}
  local done = tool.run("check --report out.html", folder, "trap '' XFSZ; ulimit -f 1;")
  contains(done.err, "out.html: cannot be written")
  equal({done.status, harness.read(folder .. "/out.html")}, {2, "old"})
  tool.run("check --report link.html", folder,
           "chmod 640 out.html; ln out.html held; ln -s out.html link.html;")
  equal(harness.read(folder .. "/held"), "old")
  contains(harness.read(folder .. "/out.html"), "</html>")
  equal(harness.shell("ls " .. folder), "a.txt\nheld\nlink.html\nout.html\n")
  local mode = harness.shell("stat -c %a " .. folder .. "/out.html")
  if not tool.is_windows then equal(mode, "640\n") end
  equal(tool.run("check --report nowhere/out.html", folder).status, 2)
end)

tool.posix_test("a page can go down a pipe", function()
  contains(tool.run("check --report /dev/stdout", {["a.txt"] = "S.E\n"}).out, "</html>")
end)

test("a finding quotes the line that it names, however lines end", function()
  contains(tool.run("check", {["a.txt"] = "###\r\r\n###\r\r\nS#E\r\r\n"}).out, "3 | S#E\n")
end)

harness.finish()
