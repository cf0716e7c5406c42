-- What an archive's binaries export and need. arg[1] is the system, arg[2] the tool, and the rest
-- are the modules.
local t = require "harness"

-- Each has a command and a pattern for the exported names, the same for the libraries, and those of
-- the system's own libraries that may be among them.
local SYSTEMS = {
  Linux = {
    exports = { "llvm-nm -D --defined-only", " (%a%S+)\n" }, -- _ begins the toolchain's own
    needs = { "llvm-objdump -p", "NEEDED +(%S+)" },
    own = " libc.so.6 libm.so.6 libpthread.so.0 ld-linux-aarch64.so.1 ",
  },
  Darwin = {
    exports = { "llvm-objdump --macho --exports-trie", " _(%a%S+)" },
    needs = { "llvm-objdump --macho --dylibs-used", "\t(/%S+)" },
    own = " /usr/lib/libSystem.B.dylib /usr/lib/libiconv.2.dylib ",
  },
  Windows = {
    exports = { "llvm-readobj --coff-exports", "Name: (%S+)" },
    needs = { "llvm-readobj --coff-imports", "Name: (%S+)" },
    own = " ADVAPI32.dll KERNEL32.dll msvcrt.dll ",
  },
}
local system = SYSTEMS[arg[1]]

-- The names that the query finds in the file, but for the system's own.
local function names(query, path)
  local output, status = t.shell(query[1] .. " " .. t.quote(path))
  t.equal(status, 0)
  local found = {}
  for name in output:gmatch(query[2]) do
    if not system.own:find(" " .. name .. " ", 1, true) then found[#found + 1] = name end
  end
  table.sort(found)
  return found
end

t.test("the tool needs only the system", function() t.equal(names(system.needs, arg[2]), {}) end)

for i = 3, #arg do
  t.test(arg[i] .. " exports only what Lua looks for, and needs only the system and Lua", function()
    t.equal(names(system.exports, arg[i]), { "luaopen_pathfind", "luaopen_pathfind_npc" })
    local lua = arg[i]:find "luajit/pathfind" and "lua51.dll" or "lua54.dll"
    t.equal(names(system.needs, arg[i]), arg[1] == "Windows" and { lua } or {})
  end)
end

t.finish()
