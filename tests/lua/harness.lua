-- The test harness, for every version of Lua. A suite calls `test` for each case, then `finish`.
local harness = {}

local passed, failed = 0, 0
local folders = {}

harness.unpack = table.unpack or unpack

-- Checks

local function describe(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = tostring(key) .. " = " .. describe(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function alike(one, other)
  if type(one) ~= "table" or type(other) ~= "table" then return one == other end
  for key, item in pairs(one) do
    if not alike(item, other[key]) then return false end
  end
  for key in pairs(other) do
    if one[key] == nil then return false end
  end
  return true
end

-- Tables are compared by their contents.
function harness.equal(got, want)
  if alike(got, want) then return end
  error(("got %s, want %s"):format(describe(got), describe(want)), 2)
end

-- Compares several values with `want`, which has them separated by spaces. Fractions are rounded to
-- three places, and from Lua 5.3 on a whole float differs from an integer.
function harness.values(want, ...)
  local words = {}
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local is_fraction = type(value) == "number" and value % 1 ~= 0
    words[i] = is_fraction and ("%.3f"):format(value) or tostring(value)
  end
  local got = table.concat(words, " ")
  if got ~= want then error(("got '%s', want '%s'"):format(got, want), 2) end
end

local function check_piece(text, piece, wanted)
  if type(text) == "string" and (text:find(piece, 1, true) ~= nil) == wanted then return end
  error(("%s %s %q"):format(describe(text), wanted and "lacks" or "contains", piece), 3)
end

-- `piece` is plain text, not a pattern.
function harness.contains(text, piece) check_piece(text, piece, true) end
function harness.lacks(text, piece) check_piece(text, piece, false) end

-- Checks that `action(...)` raises an error whose message contains `piece`.
function harness.raises(piece, action, ...)
  local ok, message = pcall(action, ...)
  if ok then error(("no error, want %q"):format(piece), 2) end
  check_piece(message, piece, true)
end

-- Files and commands

-- Windows's shell is cmd, which has commands of its own.
local is_windows = package.config:sub(1, 1) == "\\"
local COMMANDS = is_windows
  and { make = "mkdir $1", remove = "rmdir /s /q $1", link = "mklink /h $2 $1", where = "cd" }
  or { make = "mkdir -p $1", remove = "rm -rf $1", link = "ln $1 $2", where = "pwd" }

-- One word for the shell.
function harness.quote(word)
  if is_windows then return '"' .. word:gsub("/", "\\") .. '"' end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- Gives a shell command's standard output and, but on Windows, its exit status.
function harness.shell(command)
  if is_windows then
    local pipe = assert(io.popen(command))
    local output = pipe:read "*a"
    pipe:close()
    return output
  end
  local path = os.tmpname() -- WebAssembly has no io.popen
  os.execute(("{ (%s\n); printf '\\n%%d' $?; } | cat >%s"):format(command, path))
  local output, status = harness.read(path):match "^(.*)\n(%d+)$"
  os.remove(path)
  return output, tonumber(status)
end

local function run(name, ...)
  local paths = { ... }
  local function quoted(number) return harness.quote(paths[tonumber(number)]) end
  return harness.shell((COMMANDS[name]:gsub("%$(%d)", quoted)))
end

function harness.current_folder() return (run("where"):match "[^\r\n]+":gsub("\\", "/")) end

-- Gives the file a second name.
function harness.hard_link(file, name) run("link", file, name) end

function harness.sleep(seconds)
  if not is_windows then return harness.shell("sleep " .. seconds) end
  local stop = os.clock() + seconds -- on Windows this is the time that has passed
  repeat until os.clock() >= stop
end

function harness.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "*a"
  file:close()
  return text
end

-- Makes the file's folder if need be, and gives back `path`.
function harness.write(path, text)
  local file = io.open(path, "wb")
  if not file then
    run("make", path:match "^(.*)/")
    file = assert(io.open(path, "wb"))
  end
  assert(file:write(text))
  file:close()
  return path
end

local function new_folder()
  if not is_windows then return assert(harness.shell("mktemp -d"):match "[^\n]+") end
  local folder = os.tmpname():gsub("\\", "/"):gsub("%.$", "")
  os.remove(folder)
  if not folder:find ":" then folder = os.getenv "TEMP":gsub("\\", "/") .. folder end
  run("make", folder)
  return folder
end

-- A new folder holding `files`, a table of texts by relative path. `finish` removes it.
function harness.folder(files)
  local folder = new_folder()
  folders[#folders + 1] = folder
  for name, text in pairs(files or {}) do harness.write(folder .. "/" .. name, text) end
  return folder
end

-- The paths that a shell pattern matches.
function harness.glob(pattern)
  local paths = {}
  for path in harness.shell("ls -d " .. pattern):gmatch "[^\n]+" do paths[#paths + 1] = path end
  return paths
end

-- Running

function harness.test(name, body)
  local ok, trace = xpcall(body, debug.traceback)
  if ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(("FAILED %s\n%s\n"):format(name, tostring(trace)))
  end
end

function harness.finish()
  for _, folder in ipairs(folders) do run("remove", folder) end
  print(("%d passed, %d failed"):format(passed, failed))
  if failed > 0 or passed == 0 then error("the suite failed", 0) end
end

return harness
