local t = require "harness"

t.test("checks fail when they should", function()
  t.raises("got {1 = 1}, want {1 = 1, 2 = 2}", t.equal, { 1 }, { 1, 2 })
  t.raises("got '1.500 nil', want '1'", t.values, "1", 1.5, nil)
  t.raises("lacks", t.contains, "abc", "a.c")
  t.raises("contains", t.lacks, "abc", "b")
  t.raises("no error", t.raises, "anything", tostring, 1)
end)

t.test("commands give their output and status", function()
  local folder = t.folder { ["it's/a.txt"] = "text\n" }
  t.equal({ t.shell("cat " .. t.quote(folder .. "/it's/a.txt") .. "; exit 3") }, { "text\n", 3 })
end)

t.finish()
