-- What is too large is refused, and what is large is done, under a cap on memory and time.
local harness = require "harness"
local tool = require "tool"
local test, equal, contains = harness.test, harness.equal, harness.contains

local CAP = "ulimit -v 262144; ulimit -t 20;"

local function entity_bomb()
  local entities = {'<!ENTITY e0 "boom">'}
  for i = 1, 12 do
    entities[i + 1] = ('<!ENTITY e%d "%s">'):format(i, ("&e" .. i - 1 .. ";"):rep(10))
  end
  return "<!DOCTYPE map [" .. table.concat(entities) .. "]>"
    .. tool.room("0,1", tool.object(1, "exit", "&e12;", 1))
end

-- A name, the file, its text, and a piece of the message.
for _, case in ipairs {
  {"a row that is too long", "a.txt", ("."):rep(32768), "32767"},
  {"too many rows", "a.txt", (".\n"):rep(32768), "32767"},
  {"too many cells", "a.txt", ("."):rep(5000) .. ("\n."):rep(5000), "16777216"},
  {"a header that promises too much", "a.map", "type octile\nheight 30000\nwidth 30000\nmap\n.",
   "16777216"},
  {"a map that promises too much", "a.tmx",
   tool.room("0", ""):gsub('width="1" height="1"', 'width="30000" height="30000"'), "16777216"},
  {"entities that multiply", "a.tmx", entity_bomb(), "entit"},
  {"deep JSON", "a.tmj", '{"layers":' .. ("["):rep(100000), "nested"},
} do
  test("refuses " .. case[1], function()
    local report, status = tool.json("check", {[case[2]] = case[3], ["b.txt"] = "SE\n"}, CAP)
    equal({status, report.summary.levels, report.summary.failed}, {2, 2, 1})
    contains(report.levels[1].findings[1].message:gsub(",", ""), case[4])
  end)
end

test("refuses a huge file unread, and endless devices", function()
  contains(tool.run("check", {}, "truncate -s 513M a.txt;" .. CAP).out, "limit of 512 MiB")
  contains(tool.run("check /dev/zero", {}, CAP).out, "not a regular file")
  equal(tool.json("check - </dev/zero", {}, CAP).levels[1].findings[1].rule, "unreadable")
  local done = tool.run("check -", {}, "ulimit -v 2097152; ulimit -t 20; yes |")
  equal(done.status, 2)
  contains(done.err, "limit of 512 MiB")
end)

test("keeps no level that it has checked", function()
  local level = "S" .. ("."):rep(511) .. ("\n" .. ("."):rep(512)):rep(510) .. "\n.E\n"
  local copies = "for i in $(seq 299); do ln 0.txt $i.txt; done; ulimit -v 65536;"
  local done = tool.run("check --jobs 1", {["0.txt"] = level}, copies)
  contains(done.out, "300 levels checked, 0 failed")
end)

test("a page has a drawing of every level", function()
  local copies = "for i in $(seq 501); do ln 0.txt $i.txt; done;" .. CAP
  local done = tool.run("check --jobs 1 --report out.html", {["0.txt"] = "SE\n"}, copies)
  local page = harness.read(done.folder .. "/out.html")
  equal(select(2, page:gsub('"drawing":', "")), 502)
end)

harness.finish()
