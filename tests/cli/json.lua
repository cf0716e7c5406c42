-- A strict reader of the JSON that the tool prints. A null is read as `json.null`.
local json = {null = "<null>"}

local ESCAPES = {b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\"}
local WORDS = {["true"] = true, ["false"] = false, null = json.null}

local function read_string(text, at)
  local parts = {}
  while true do
    local plain, mark, after = text:match('^([^%c"\\]*)(["\\])()', at)
    parts[#parts + 1] = assert(plain, "a broken string")
    if mark == '"' then return table.concat(parts), after end
    local code = text:match("^u00(%x%x)", after)
    local escaped = code and string.char(tonumber(code, 16)) or ESCAPES[text:sub(after, after)]
    parts[#parts + 1] = assert(escaped, "an unknown escape")
    at = after + (code and 5 or 1)
  end
end

local read_value

local function read_members(text, at, closing)
  local members = {}
  local empty = text:match("^%s*%" .. closing .. "()", at)
  if empty then return members, empty end
  while true do
    local key, mark = #members + 1
    if closing == "}" then
      key, at = read_string(text, assert(text:match('^%s*"()', at), "no key"))
      at = assert(text:match("^%s*:()", at), "no colon")
    end
    members[key], at = read_value(text, at)
    mark, at = text:match("^%s*(.)()", at)
    if mark == closing then return members, at end
    assert(mark == ",", "no comma")
  end
end

function read_value(text, at)
  local mark, after = text:match("^%s*(.)()", at)
  if mark == '"' then return read_string(text, after) end
  if mark == "{" then return read_members(text, after, "}") end
  if mark == "[" then return read_members(text, after, "]") end
  local word, rest = text:match("^%s*([%w.+-]+)()", at)
  if WORDS[word] ~= nil then return WORDS[word], rest end
  return assert(tonumber(word or ""), "no value in " .. text), rest
end

function json.decode(text)
  local value, after = read_value(text, 1)
  assert(text:match("^%s*$", after), "text after the value")
  return value
end

return json
