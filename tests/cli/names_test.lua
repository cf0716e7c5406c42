-- Names from files stay text in every output.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains, lacks = harness.test, harness.equal, harness.contains, harness.lacks

local FILE = "a,b:<i>&\"%0A\n::error::\27[2J\255é.txt"
local NAME = "&lt;/b&gt;&lt;script&gt;&quot;%s%n&#10;::stop&#x9b;&#x202e;"
local folder = harness.folder {
  [FILE] = "S#E\n",
  ["b.tmx"] = tool.room("0,1,0", tool.object(1, "start", "", 1) .. tool.object(2, "exit", NAME, 3)),
}

local function assert_escaped(text)
  for _, piece in ipairs {"\27", "\255", "\n::error::", "\n::stop", "\194\155", "\226\128\174"} do
    lacks(text, piece)
  end
end

tool.posix_test("on a terminal", function()
  for _, command in ipairs {
    "check", "show a*", "route a*", "route a* 1,1 1,1", "info a*", "show b.tmx", "route b.tmx",
    "info b.tmx", "check a* --config a*", "info a* --level x", 'check "--$(echo a*)"',
  } do
    local done = tool.run(command, folder)
    contains(done.out .. done.err, "\\x0a::")
    assert_escaped(done.out .. done.err)
  end
  contains(tool.run("check", folder).out, "a,b:<i>&\"%0A\\x0a::error::\\x1b[2J\\xffé.txt:1:3: ")
end)

test("in the lines of a map", function()
  local out = tool.run("check", {["a.txt"] = "// \27]0;title\7\nS#E\n"}).out
  contains(out, "// \\x1b]0;title\\x07")
  assert_escaped(out)
end)

tool.posix_test("in JSON", function()
  local levels = tool.json("check", folder).levels
  equal(levels[1].file, (FILE:gsub("\255", "\\xff")))
  equal(levels[2].exits[1].name, '</b><script>"%s%n\n::stop\194\155\226\128\174')
end)

tool.posix_test("in GitHub's annotations", function()
  local out = tool.run("check --format github", folder).out
  contains(out, "::error file=a%2Cb%3A<i>&\"%250A\\x0a%3A%3Aerror%3A%3A\\x1b[2J\\xffé.txt,line=1,")
  contains(out, '"%25s%25n\\x0a::stop')
  assert_escaped(out)
end)

tool.posix_test("nothing in a log is a command to a CI runner", function()
  local things = tool.object(1, "start", "", 1) .. tool.object(2, "exit", "##teamcity[x]", 3)
  local place = harness.folder {
    ["::error::a.txt"] = "// ##[error]\nS#E\n", ["b.tmx"] = tool.room("0,1,0", things),
    [" \194\160::error::.txt"] = "S#E\n",
    ["##vso[task.complete]/a.txt"] = "S#E\n", ["##vso[task.complete]/config.ini"] = "[tiles]\n",
  }
  for _, command in ipairs {
    "check", "check -f json", "check -f junit", "check -f github", "show ::*", "route ::*",
    "info ::*", "info b.tmx", "route b.tmx", "info '##[error]'",
  } do
    local done = tool.run(command, place)
    local log = ("\n" .. done.out .. done.err):gsub("\194\160", " ")
    equal({log:match "\n *::error::", log:match "##%l*%[" or nil}, {})
  end
  contains(tool.run("check", place).out, "\n\\x3a:error::a.txt:2:3: error: ")
  equal(tool.json("check", place).levels[2].file, "##vso[task.complete]/a.txt")
end)

test("a quoted row that begins with colons is shown as it is", function()
  contains(tool.run("check", {["a.txt"] = "::S#E\n"}).out, "1 | ::S#E\n")
end)

test("in GitHub's step summary", function()
  tool.run("check --format github", folder, "GITHUB_STEP_SUMMARY=summary.md")
  local rows = harness.read(folder .. "/summary.md"):match "<table>(.*)</table>"
  contains(rows, "<code>a,b:&lt;i&gt;&amp;&quot;%0A\\x0a")
  lacks(rows, "\n\n") -- Markdown would resume there
  lacks(rows, "<script")
  assert_escaped(rows)
end)

test("in XML", function()
  local xml = tool.run("check --format junit", folder).out
  contains(xml, "a,b:&lt;i&gt;&amp;&quot;%0A\\x0a")
  contains(xml, "&lt;/b&gt;&lt;script&gt;&quot;%s%n")
  lacks(xml, "<script")
  lacks(xml, "<i>")
  assert_escaped(xml)
end)

test("in the page", function()
  tool.run("check --report out.html", folder)
  local page = harness.read(folder .. "/out.html")
  local levels = tool.page_data(page).levels
  contains(levels[1].title, 'a,b:<i>&"%0A\\x0a')
  contains(levels[2].exits[1].name, '</b><script>"%s%n')
  lacks(page, "</b><script")
  lacks(page, "<i>")
  assert_escaped(page)
end)

tool.posix_test("in a baseline", function()
  tool.run("check --baseline known --update-baseline", folder)
  local report, status = tool.json("check --baseline known", folder)
  equal({status, report.summary.known}, {0, 2})
end)

test("every path may be in any script", function()
  local place = harness.folder {["地図/森🌲.txt"] = "木木S#E\n", ["é.ini"] = "[tiles]\nsolid = 木 '#'\n"}
  local done = tool.run("check 地図 -c é.ini --report 報告.html", place)
  contains(done.out, "地図/森🌲.txt:1:5: error")
  contains(done.out, "1 | 木木S#E\n        |       ^\n")
  contains(harness.read(place .. "/報告.html"), "森🌲")
  local options = " -c é.ini --baseline 地図/既知"
  tool.run("check 地図 --update-baseline" .. options, place)
  contains(harness.read(place .. "/地図/既知"), '"森🌲.txt"')
  equal(tool.run("check 地図 -f github" .. options, place, "GITHUB_STEP_SUMMARY=要約").status, 0)
  contains(harness.read(place .. "/要約"), "1 level checked")
end)

if tool.is_windows then
  test("paths may have backslashes, a drive and wildcards", function()
    local place = harness.folder {["maps/a.txt"] = "S#E\n", ["maps/b.txt"] = "S.E\n"}
    tool.run([[check 'maps\' --baseline 'maps\known' --update-baseline]], place)
    contains(harness.read(place .. "/maps/known"), '"a.txt"')
    local pattern = harness.quote("Z:" .. place:gsub("/", "\\") .. "\\maps\\*.txt")
    local out = tool.run("check --baseline maps/known " .. pattern, place).out
    contains(out, "2 levels checked, 0 failed")
  end)
end

harness.finish()
